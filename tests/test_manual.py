"""The manual says what the code does."""

import re

import pytest
from scrapy.settings import default_settings

from crawler import settings
from crawler.fitting.corpus import read_corpus
from crawler.tadoru import extract
from pipelines.items import COMMON_FIELDS, KIND_FIELDS
from tests.support.operator import PROJECT

PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted(PROJECT.glob("docs/*.md"))]
REFERENCE = (PROJECT / "docs/reference.md").read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (PROJECT / page).read_text("utf-8"), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_reference_names_every_field_and_every_setting_of_ours():
    ours = {name for name in vars(settings) if name.isupper() and not hasattr(default_settings, name)}
    fields = {*COMMON_FIELDS, *(name for names in KIND_FIELDS.values() for name in names)}
    assert {name for name in ours | fields if f"`{name}`" not in REFERENCE} == set()


def test_the_reference_gives_the_true_defaults():
    stated = re.findall(r"`([A-Z_]+)` \(([\d.]+|on|off|`[^`]+`)(?: s)?\)", REFERENCE)
    assert len(stated) > 15
    for name, default in stated:
        value = getattr(settings, name, getattr(default_settings, name, None))
        written = ("off", "on")[value] if isinstance(value, bool) else str(value).removesuffix(".0")
        assert name == "DATABASE_URL" or default.strip("`") == written, name


def test_the_readmes_page_gives_its_table():
    (html,) = blocks("README.md", "html")
    header, *rows = (
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in re.findall(r"^\| (?:name|あおば).*", (PROJECT / "README.md").read_text("utf-8"), re.MULTILINE)
    )
    places = extract(html, "https://www.example.jp/shops/", keep="places")
    assert sorted([place[name] or "" for name in header] for place in places) == sorted(rows)


def test_the_type_files_give_their_fields(tmp_path):
    grant, _trait, place = blocks("docs/extending.md", "toml")
    (tmp_path / "grant.toml").write_text(grant, "utf-8")
    (tmp_path / "place.toml").write_text(place, "utf-8")

    def only_record(html, keep):
        (record,) = extract(html, "https://www.example.jp/", keep=keep, page_type_folders=[str(tmp_path)])
        return record

    assert only_record("<h1>助成金</h1><p>制度名：地域活動助成</p><p>助成額：30万円</p>", "grant").amount == "30万円"
    shop = "<h1>店舗一覧</h1><h2>あおば書房 本町店</h2><p>住所：仙台市青葉区本町3-8-1</p><p>駐車場：3台</p>"
    assert only_record(shop, "places").parking == "3台"


def test_the_labels_can_be_read(tmp_path):
    page, labels = tmp_path / "pages/example.jp/shops/index.html", tmp_path / "gold/example.jp.json"
    for file, (text,) in {page: blocks("README.md", "html"), labels: blocks("docs/extending.md", "json")}.items():
        file.parent.mkdir(parents=True)
        file.write_text(text, "utf-8")
    (site,) = read_corpus(tmp_path)
    assert site.pages[0].records[0]["name"] in site.pages[0].page.text
