"""An address that most of a site's pages repeat is its own, and no place."""

from tests.support.pages import read_site, records_of

FOOTER = "<div>つばめ商店\n<p>〒980-0811 宮城県仙台市青葉区一番町2-3-4</p>\n</div>"
SHOPS = """<h3>つばめ商店 長町店</h3>
<p>宮城県仙台市太白区長町5-1-2</p>
<h3>つばめ商店 泉店</h3>
<p>宮城県仙台市泉区泉中央1-7-8</p>
"""


def page(title, body="<p>季節の品が入りました。</p>"):
    return f"<title>{title}</title><h1>{title}</h1>\n{body}\n{FOOTER}"


SITE = {f"/{number}.html": page(f"お便り その{number}") for number in range(6)} | {
    "/shops.html": page("店舗一覧", SHOPS)
}


def test_a_page_with_only_the_frame_is_not_searched_for_places():
    assert [path for path, reading in read_site(SITE).items() if "places" in reading.sought] == ["/shops.html"]


def test_a_list_in_that_frame_gives_only_its_own_places():
    assert [record["name"] for record in records_of(SITE, "place")] == ["つばめ商店 長町店", "つばめ商店 泉店"]
