import pytest

from crawler.frontier.crawl import login_for
from crawler.frontier.scope import Outside, Scope
from crawler.frontier.shapes import without_noise
from pipelines.sites import Seed, group_into_sites


def scope_of(*seeds):
    [site] = group_into_sites(seeds)
    return Scope(site)


@pytest.mark.parametrize(
    ("url", "fault"),
    [
        ("http://town.example/guide/a.html", None),
        ("https://www.town.example/guide/deep/er?x=1.pdf", None),
        ("http://town.example/guide", None),
        ("http://town.example/guidebook/", Outside.FOLDER),
        ("http://town.example:8080/guide/", Outside.SITE),
        ("http://shop.town.example/guide/", Outside.SITE),
        ("http://town.example.other.example/guide/", Outside.SITE),
        ("http://town.example/guide/map.PDF", Outside.FILE),
    ],
)
def test_a_site_is_its_host_and_port_below_the_seeds_folder(url, fault):
    assert scope_of(Seed("http://town.example/guide/index.html")).fault(url) == fault


def test_each_seed_has_its_own_deny():
    scope = scope_of(Seed("http://town.example/a/", deny="old"), Seed("http://town.example/b/"))
    assert scope.fault("http://town.example/a/old") == Outside.DENIED
    assert scope.fault("http://town.example/b/old") is None


def test_a_seeds_redirect_narrows_the_scope_only_where_it_shows_a_folder():
    folder, front_page = scope_of(Seed("http://town.example/guide")), scope_of(Seed("http://town.example/"))
    folder.follow_seed("http://town.example/guide", "http://town.example/guide/")
    front_page.follow_seed("http://town.example/", "https://www.town.example/ja/")
    assert folder.fault("http://town.example/en/") == Outside.FOLDER
    assert front_page.fault("http://town.example/en/") is None
    assert front_page.preferred("http://town.example/en/") == "https://www.town.example/en/"


def test_a_login_is_never_sent_in_the_clear_where_the_seed_says_https():
    [site] = group_into_sites([Seed("https://town.example/", login="a:b")])
    assert login_for(site, "https://www.town.example/x") == "Basic YTpi"
    assert login_for(site, "http://town.example/x") is None


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("/a?id=1&PHPSESSID=0f3a&utm_source=x", "/a?id=1"),
        ("/a.do;jsessionid=0F3A?id=1", "/a.do?id=1"),
        ("/(S(0f3a))/a.aspx", "/a.aspx"),
        ("/talk?session_id=42", "/talk?session_id=42"),
        ("/talk?session_id=A-01", "/talk?session_id=A-01"),
        ("/talk?sessionId=keynote2027", "/talk?sessionId=keynote2027"),
        ("/talk?id=1&session_id=0f3a9c0f3a9c0f3a9c0f3a9c", "/talk?id=1"),
    ],
)
def test_session_and_tracking_parameters_are_dropped(written, clean):
    assert without_noise(f"http://town.example{written}") == f"http://town.example{clean}"
