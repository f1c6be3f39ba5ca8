"""Each kind of page, for a screen reader, a keyboard and a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.reports import RUNS, invented_records, invented_visits, report_of
from tests.support.stores import record, visit

PAGES = [
    "",
    "view=list",
    "kind=place&view=map",
    "kind=place&view=map&region=宮城県",
    "kind=event&view=calendar&when=week",
    "kind=job&view=table",
    "change=gone",
    "q=nowhere",
    "page=sites",
]
LONG = "Pneumonoultramicroscopic" * 6

CRAMPED = """() => [...document.querySelectorAll("main *, header *, footer *")].filter((element) => {
  const { width, height, left, right } = element.getBoundingClientRect();
  const isControl = element.matches("a, button, input, select, summary");
  const isCutOff = (left < 0 || right > innerWidth) && !element.closest("svg");
  return element.checkVisibility() && (isCutOff || (isControl && Math.min(width, height) < 43.5));
}).map((element) => element.outerHTML.slice(0, 200))"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    long = record(
        "place", name=LONG, address=LONG, region="北海道", municipality=LONG, website=f"https://{LONG}.example"
    )
    down = visit(RUNS[1], f"{LONG}.example", "unreachable", detail=LONG, seeds=[{"url": f"https://{LONG}.example/"}])
    records, visits = [long, *invented_records(24, seed=3)], [down, *invented_visits()]
    return {
        language: report_of(tmp_path_factory.mktemp(language), records, visits=visits, language=language)
        for language in ("ja", "en")
    }


@pytest.mark.parametrize(("language", "width", "colours"), [("en", 1200, "light"), ("ja", 360, "dark")])
def test_axe_finds_nothing(read, reports, language, width, colours):
    reader, axe = read(reports[language], width=width, color_scheme=colours), Axe()
    for state in PAGES:
        findings = axe.run(reader.open(state).page, options={"preload": False, "resultTypes": ["violations"]})
        assert not findings.violations_count, f"{state}: {findings.generate_report()}"


@pytest.mark.parametrize("language", ["ja", "en"])
def test_nothing_is_cut_off_or_too_small_to_tap_on_a_phone(read, reports, language):
    reader = read(reports[language], served=True, width=360, has_touch=True)
    for state in PAGES:
        page = reader.open(state).page
        for opener in page.locator("[aria-expanded=false]").all():
            opener.click()
        assert page.evaluate(CRAMPED) == [], state


def test_a_tap_beside_a_small_region_opens_it(read, reports):
    reader = read(reports["ja"], width=360, has_touch=True).open()
    box = reader.page.locator("[data-kind=place] path", has_text="宮城県").bounding_box()
    reader.page.touchscreen.tap(box["x"] + box["width"] + 8, box["y"] + box["height"] / 2)
    expect(reader.page.locator("h1")).to_have_text("店舗・施設 · 宮城県")


def test_the_keyboard_skips_to_the_list_and_keeps_its_place(read, tmp_path):
    shops = [record("place", name=f"Shop {n:02}", region="IL" if n else "OH") for n in range(71)]
    reader = read(report_of(tmp_path, shops)).open("kind=place")
    page = reader.page
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator(".results")).to_be_focused()

    page.get_by_role("link", name="Illinois 70").press("Enter")
    expect(page.locator(".filters").get_by_role("link", name="Remove Illinois")).to_be_focused()

    more = page.get_by_role("button", name="Show more")
    more.press("Enter")
    expect(page.locator(".records > li")).to_have_count(60)
    expect(more).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".records > li", has_text="Shop 61")).to_be_focused()


def test_both_languages_have_every_word(read, reports):
    page = read(reports["en"]).open().page
    assert page.evaluate("Object.keys(ENGLISH)") == page.evaluate("Object.keys(JAPANESE)")
