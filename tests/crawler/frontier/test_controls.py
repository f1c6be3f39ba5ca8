import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.frontier.controls import choices, data_hrefs, more_buttons
from crawler.frontier.words import stated_total
from tests.support.pages import make_page

REGIONS = '<select name="p"><option value="">選択<option value="4">宮城県 (12)<option value="6">山形県</select>'
BOXES = "<label><input type=radio name=p value=4>青葉区</label><input type=radio name=p value=6 id=b><label for=b>泉区"


def offered(markup, encoding="utf-8"):
    found = choices(markup, encoding)
    return None if found is None else list(found)


@pytest.mark.parametrize(
    ("markup", "hrefs"),
    [
        ('<select><option value="">-<option value="/a/">A<option value="b.html">B</select>', ["/a/", "b.html"]),
        (REGIONS.replace('name="p"', "onchange=\"location.href='/r/'+this.value+'/'\""), ["/r/4/", "/r/6/"]),
        (REGIONS, []),
        (f'<form action="/s?old=1">{REGIONS}</form>', ["/s?p=4", "/s?p=6"]),
        (f"<form>{BOXES}</form>", ["?p=4", "?p=6"]),
        (
            f"<form>{REGIONS}<input type=hidden name=t value=shop><input name=q><input type=checkbox name=c>"
            "<select name=n><option>10<option selected>50</select><button>検索</button></form>",
            ["?p=4&t=shop&q=&n=50", "?p=6&t=shop&q=&n=50"],
        ),
        (f'<form method="POST">{REGIONS}<button>検索</button></form>', None),
    ],
)
def test_menus_and_search_forms(markup, hrefs):
    assert offered(markup) == hrefs


def test_a_form_is_sent_in_its_pages_encoding():
    form = "<form><select name=p><option>宮城県<option>山形県</select></form>"
    assert offered(form, "cp932")[0] == "?p=%8B%7B%8F%E9%8C%A7"


@pytest.mark.parametrize(
    "rest",
    [
        "<textarea name=m></textarea>",
        "<input name=email><button>検索</button>",
        "<input type=password name=pw>",
        "<input name=who><button>OK</button>",
        "<input type=submit value=資料請求>",
        "<button>Subscribe</button>",
    ],
)
def test_no_other_form_is_sent(rest):
    assert offered(f"<form>{REGIONS}{rest}</form>") == []


@pytest.mark.parametrize(
    ("markup", "hrefs"),
    [
        ('<button data-id="7" data-next-page="/more?p=2">もっと見る ▼</button>', ["/more?p=2"]),
        ('<a href="#" hx-get="?page=2">Load more</a>', ["?page=2"]),
        ("<div onclick=\"load('list.php?from=20')\">さらに表示（残り80件）</div>", ["list.php?from=20"]),
        ('<button onclick="more()">もっと見る</button>', [""]),
        ('<button data-url="/cart/add">購入</button><a href="/news">もっと見る</a>', []),
    ],
)
def test_more_buttons(markup, hrefs):
    assert more_buttons(make_page(markup)) == hrefs


@pytest.mark.parametrize(
    ("script", "hrefs"),
    [
        ("fetch(`/api/shops`).then(draw)", {"/api/shops"}),
        ("$.ajax({url: 'shops.php?all=1', dataType: 'json'})", {"shops.php?all=1"}),
        ('request.open("GET", "/list", true)', {"/list"}),
        ('const source = "data\\/shops.geojson?v=3";', {"data/shops.geojson?v=3"}),
        ("fetch('/api/' + id); fetch(`/api/${id}.json`)", set()),
        ("fetch('/send.json', {method: 'POST'}); $.ajax({type: 'POST', url: '/send'})", set()),
    ],
)
def test_the_literal_urls_that_a_script_reads(script, hrefs):
    assert set(data_hrefs(script)) == hrefs


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("全120件中 1～20件を表示", 120),
        ("１，２００件中 1-20件", 1200),
        ("検索結果：\n 85 件", 85),
        ("120件中 1件目から20件目", 120),
        ("1 - 20 / 120件", 120),
        ("Showing 1–20 of 120", 120),
        ("全国に120店舗、1件あたり500円", 0),
    ],
)
def test_stated_totals(text, total):
    assert stated_total(text) == total


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    st.lists(st.sampled_from([REGIONS, BOXES, "<select>", "<input name type=radio>", "<option value>", "<label for>"]))
)
def test_any_form_is_read(parts):
    assert all(href.startswith("?") for href in choices(f"<form>{''.join(parts)}</form>", "utf-8"))


def test_a_long_attribute_that_is_nearly_a_url_is_none():
    button = f'<button data-state="{"a.php?" * 200_000} x" data-url="/more.php?p=2">もっと見る</button>'
    assert more_buttons(make_page(button)) == ["/more.php?p=2"]
