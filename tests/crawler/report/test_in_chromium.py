import os
import shutil
from contextlib import closing
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

from crawler.report.write import write_report
from pipelines.store.database import Store
from tests.support.operator import Operator
from tests.support.stores import fill, record, run, visit

MARKUP = "</script><img src=x onerror=alert(1)><b id=injected>\"'{{7*7}}"
SOON, FAR = (date.today() + timedelta(days) for days in (2, 100))


def fill_store(url):
    night = run(MARKUP, 1000)
    shops = [
        record("place", name=f"あおば書房 {n:04}", address=f"本町3-{n}", region="宮城県", municipality="仙台市青葉区")
        for n in range(2100)
    ]
    records = [
        *shops,
        record(
            "place",
            name="カフェ松島",
            region="宮城県",
            municipality="宮城郡松島町",
            sources=["https://a.example/1", "https://b.example/2"],
        ),
        record("place", name="Corner Diner", region="IL", municipality="Springfield"),
        record("place", name="Maple Books", region="ON"),
        record("place", name="どこかの店"),
        record(
            "place", name=MARKUP, address=MARKUP, region=MARKUP, municipality=MARKUP, sources=["javascript:alert(1)"]
        ),
        record("job", title="法人営業", regions=["宮城県", "東京都"], category="sales", deadline=SOON.isoformat()),
        record("job", title="経理", regions=["東京都"], category="clerical", deadline=FAR.isoformat()),
        record("event", name="春祭り", start="2099-04-20", month="2099-04", region="沖縄県"),
        record("event", name="花見", start="2099-04-02", month="2099-04"),
        record("event", name="去年の祭り", start="2001-04-02", month="2001-04", row={"expires_at": 1}),
        record("giveaway", prize="新米", deadline=SOON.isoformat()),
    ]
    path = {"site": "a.example", "kind": "place", "hierarchy": MARKUP, "path": "td↑ tr↑ td↓", "method": "known"}
    visits = [visit(night, "a.example", "moved", moved_to=MARKUP, detail=MARKUP, records=1)]
    fill(url, records=records, runs=[night], visits=visits, paths=[path | {"hits": 3, "misses": 0, "pages": 1}])


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("報告 #1")
    fill_store(url := f"sqlite:///{tmp_path_factory.mktemp('store')}/tadoru.db")
    with closing(Store(url)) as store:
        write_report(store, folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")) and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=chromium)) as browser:
        yield browser


@pytest.fixture
def page(browser, report):
    """Fails the test on any error, dialog or request that leaves the disk."""
    faults = []
    with closing(browser.new_context(offline=True)) as context:
        page = context.new_page()
        for event in ("pageerror", "dialog", "console"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda request: request.url.startswith("file:") or faults.append(request))
        page.goto((report / "index.html").as_uri())
        yield page
    assert not faults


def go(page, name):
    page.locator("nav").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_have_text(name)


def expect_list(page, titles, tally=None):
    expect(page.locator("#tally")).to_have_text(
        tally or f"{len(titles)} record{'s' * (len(titles) > 1)}", timeout=30_000
    )
    expect(page.locator("#entries h2")).to_have_text(titles)


def search(page, words):
    page.get_by_role("searchbox").fill(words)
    page.keyboard.press("Enter")


def test_the_map_leads_to_a_long_list_in_pages(page):
    expect(page.locator(".lead")).to_contain_text("1 expired or gone record is left out")
    page.locator("[data-kind=place] svg a", has_text="宮城県: 2,101").click()
    expect_list(page, [f"あおば書房 {n:04}" for n in range(50)], "2,101 records")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#entries h2")).to_have_count(100)
    search(page, "書房 ２０９９")
    expect_list(page, ["あおば書房 2099"])
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()


def test_a_municipality_leads_to_every_source(page):
    go(page, "Places")
    page.get_by_role("link", name="宮城郡松島町").click()
    expect_list(page, ["カフェ松島"])
    page.get_by_text("1 more source").click()
    expect(page.locator("#entries a")).to_have_count(2)
    assert [link.get_attribute("href") for link in page.locator("#entries a").all()] == [
        "https://a.example/1",
        "https://b.example/2",
    ]


def test_states_other_regions_and_no_region(page):
    go(page, "Places")
    for link, title in [
        (page.locator("svg a", has_text="Illinois: 1"), "Corner Diner"),
        (page.locator(".ranking").get_by_role("link", name="Ontario"), "Maple Books"),
        (page.get_by_role("link", name="No region"), "どこかの店"),
    ]:
        link.click()
        expect_list(page, [title])
        page.go_back()


def test_jobs_by_region_and_category(page):
    go(page, "Jobs")
    tokyo = page.locator(".matrix tr", has_text="東京都").locator("td")
    expect(tokyo).to_have_text(["1", "·", "1", "·", "·", "·", "2"])
    expect(page.locator(".matrix tfoot td").last).to_have_text("2")
    tokyo.nth(2).click()
    expect_list(page, ["経理"])


def test_events_by_month_in_order_of_date(page):
    go(page, "Events")
    page.locator(".year a", has_text="Apr").click()
    expect_list(page, ["花見", "春祭り"])


def test_deadlines_by_day_and_by_month(page):
    go(page, "Deadlines")
    page.locator(".days a").click()
    expect_list(page, ["新米", "法人営業"])
    page.go_back()
    page.get_by_role("link", name=f"{FAR:%B %Y}").click()
    expect_list(page, ["経理"])


def test_search_ignores_width_case_and_kana(page):
    search(page, "かふぇ")
    expect_list(page, ["カフェ松島"])
    search(page, "ＤＩＮＥＲ illinois")
    expect_list(page, ["Corner Diner"])
    search(page, "nowhere")
    expect_list(page, [], "Nothing matches")


def test_crawled_text_stays_text(page):
    search(page, MARKUP)
    expect_list(page, [MARKUP])
    expect(page.locator("#entries a, #injected, img")).to_have_count(0)
    for name in ("Places", "Sites"):
        go(page, name)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("#injected, img")).to_have_count(0)
    expect(page.locator("code")).to_have_text("td↑ tr↑ td↓")


def test_no_page_is_wider_than_a_phone(page, report):
    page.set_viewport_size({"width": 360, "height": 700})
    for file in report.glob("*.html"):
        page.goto(file.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360, file.name


def test_the_command(tmp_path, database_url):
    operator = Operator(tmp_path, database_url)
    fill(database_url)
    assert "0 records" in operator.run("report").stdout
    fill_store(database_url)
    assert "2,110 records" in operator.run("report").stdout
    assert "3 records" in operator.run("report", "--public", "--all", "--kind", "event").stdout
    pages = {file.stem for file in (tmp_path / "report").glob("*.html")}
    assert pages == {"index", "kind-event", "deadlines", "list"}
