"""The same command, night after night, against a site that changes."""

from datetime import date, timedelta

import pytest

from tests.support.listings import announcement, document, index, posting, shop, shop_list
from tests.support.operator import Operator
from tests.support.web import Reply

ONLY_CHANGES = {"FEED_ONLY_CHANGES": 1}
NO_RETRIES = {"RETRY_TIMES": 0}


def by_name(rows):
    named = {row.get("name") or row["title"]: row for row in rows}
    assert len(named) == len(rows)
    return named


def changes(rows):
    return {name: row["change"] for name, row in by_name(rows).items()}


def test_a_week_of_changes(serve, tmp_path, database_url):
    operator, shops = Operator(tmp_path, database_url), [shop(number) for number in range(1, 7)]
    names = [name for name, _, _ in shops]
    pages = {
        "/": index("/shops", "/job", "/event", "/past", "/copy"),
        "/shops": shop_list(shops),
        "/job": posting(),
        "/event": announcement(),
        "/copy": announcement(),
        "/past": announcement("春の朗読会", days_ahead=-3),
    }
    site = serve(pages, etags=True)

    first = by_name(operator.crawl(site))
    assert changes(first.values()) == dict.fromkeys([*names, "法人営業", "星空観察会"], "new")
    assert first["星空観察会"]["sources"] == [f"{site.url}copy", f"{site.url}event"]
    assert by_name(operator.export("records", "--all"))["春の朗読会"]["status"] == "expired"

    site.hits.clear()
    assert changes(operator.crawl(site)) == dict.fromkeys(first, "unchanged")
    assert {hit.status for hit in site.hits if hit.path in pages} == {304}

    # Corrections, one of them on a page that is no longer linked.
    pages |= {"/": index("/shops", "/event", "/copy"), "/job": posting(salary="月給22万円")}
    pages |= dict.fromkeys(("/event", "/copy"), announcement(days_ahead=31))
    pages["/shops"] = shop_list([shop(1, phone="022-200-9999"), *shops[1:]])
    corrected = by_name(operator.crawl(site, settings=ONLY_CHANGES))
    assert changes(corrected.values()) == dict.fromkeys([names[0], "法人営業", "星空観察会"], "changed")
    assert all(row["id"] == first[name]["id"] for name, row in corrected.items())
    assert corrected["法人営業"]["salary_min"] == 220000
    assert corrected["星空観察会"]["start"] == str(date.today() + timedelta(31))

    # A shop and the posting go; the event keeps one source.
    pages |= {"/shops": shop_list([shop(1, phone="022-200-9999"), *shops[1:5]]), "/job": Reply(status=410)}
    del pages["/copy"]
    assert changes(operator.crawl(site, settings=ONLY_CHANGES)) == {names[5]: "gone", "法人営業": "gone"}

    pages["/job"] = posting(salary="月給22万円")
    pages["/"] = index("/shops", "/event", "/job")
    (returned,) = operator.crawl(site, settings=ONLY_CHANGES)
    assert (returned["id"], returned["status"]) == (first["法人営業"]["id"], "current")

    # Most records vanish at once: held for one run, with a warning.
    pages["/shops"] = document("店舗一覧", "<p>店舗の一覧は、こちらのアプリでご覧ください。</p>")
    held = operator.run(*operator.crawl_words(site, settings=ONLY_CHANGES))
    assert "5 records are missing" in held.stdout + held.stderr
    assert len(operator.export("records")) == 7
    assert changes(operator.crawl(site, settings=ONLY_CHANGES)) == dict.fromkeys(names[:5], "gone")


@pytest.mark.parametrize(
    ("answer", "settings"),
    [
        (Reply(status=500), NO_RETRIES),
        (Reply(status=403), NO_RETRIES),
        (Reply("late", delay=3), NO_RETRIES | {"DOWNLOAD_TIMEOUT": 1}),
        (document("メンテナンス中", "<p>ただいまメンテナンス中です。しばらくお待ちください。</p>"), {}),
        (Reply(status=404), {"SITE_MAX_PAGES": 1}),
    ],
    ids=["server error", "block", "timeout", "maintenance page", "spent budget"],
)
def test_a_bad_night_retires_nothing(serve, operator, answer, settings):
    pages = {"/": index("/shops", "/job"), "/shops": shop_list(map(shop, range(1, 5))), "/job": posting()}
    site = serve(pages)
    assert len(operator.crawl(site)) == 5
    pages["/job"] = answer
    operator.run(*operator.crawl_words(site, settings=settings), check=False)
    assert [row["status"] for row in operator.export("records", "--all")] == ["current"] * 5


def test_an_unchanged_page_is_read_again_when_keep_changes_and_other_kinds_stay(serve, operator):
    site = serve({"/": index("/shops", "/job"), "/shops": shop_list([shop(1), shop(2)]), "/job": posting()}, etags=True)
    assert [row["kind"] for row in operator.crawl(site, keep="job")] == ["job"]
    assert [row["kind"] for row in operator.crawl(site, keep="place")] == ["place"] * 2
    assert len(operator.export("records")) == 3
