import gc
import weakref

import pytest
from scrapy import Request

from crawler.middlewares import robots
from pipelines.sites import StopReason
from tests.support.downloads import download, notes_for, outcomes, with_engine
from tests.support.web import Reply

DISALLOWED = "disallowed by robots.txt"
RULES = "User-agent: *\nDisallow: /private"


def moved(location):
    return Reply(status=301, headers={"Location": location})


@pytest.mark.parametrize(
    ("rules", "allowed", "disallowed"),
    [
        ("User-agent: *\nDisallow: /\n\nUser-agent: tadoru\nDisallow: /private", "open", "private"),
        ("User-agent: crawler\nUser-agent: Tadorubot\nDisallow: /\n\n" + RULES, "open", "private"),
        ("User-agent: Tadoru/0.2\nDisallow: /private", "open", "private"),
        ("User-agent: Tadoru\nDisallow: /a\n\nUser-agent: Tadoru\nDisallow: /b", "c", "a"),
        ("User-agent: *\nDisallow: /a/\nAllow: /a/open", "a/open", "a/other"),
        ("User-agent: *\nDisallow: /a\nAllow: /a\nDisallow: /b", "a", "b"),
        ("User-agent: *\nDisallow: /*.php$", "a.php?x", "a.php"),
        ("User-agent: *\nDisallow: /会員", "店舗", "会員/1"),
        ("\ufeffUser-agent: *\rDisallow: /private", "open", "private"),
        ("# 店".encode("cp932") + b"\n" + RULES.encode(), "open", "private"),
    ],
)
def test_rules(serve, rules, allowed, disallowed):
    site = serve({"/robots.txt": rules, "*": "ok"})
    assert outcomes(site.url + allowed, site.url + disallowed, together=True) == [200, DISALLOWED]
    assert len(site.hits) == 2


@pytest.mark.parametrize("status", [400, 401, 403, 404, 410])
def test_an_unavailable_file_allows_everything(serve, status):
    site = serve({"/robots.txt": Reply("User-agent: *\nDisallow: /", status), "*": "ok"})
    assert outcomes(site.url) == [200]


@pytest.mark.parametrize("status", [429, 500, 501, 503])
def test_a_server_error_means_not_now(serve, status):
    site = serve({"/robots.txt": Reply(status=status), "*": "ok"})
    (refusal,) = download(site.url, RETRY_ENABLED=False)
    assert (refusal.reason, refusal.verdict) == (f"robots.txt answered {status}", StopReason.ROBOTS)
    assert refusal.final
    assert site.fetched == ["/robots.txt"]


def test_a_passing_error_is_retried(serve):
    replies = iter([Reply(status=500), RULES])
    site = serve({"/robots.txt": lambda _: next(replies), "*": "ok"})
    assert outcomes(site.url, site.url + "private") == [200, DISALLOWED]


def test_an_unreachable_file_means_not_now(serve):
    site = serve({"/robots.txt": Reply(delay=3), "*": "ok"})
    (refusal,) = download(site.url, DOWNLOAD_TIMEOUT=0.3, RETRY_ENABLED=False)
    assert (refusal.verdict, refusal.final) == (StopReason.UNREACHABLE, True)
    assert "/" not in site.fetched


def test_each_origin_has_its_own_file_and_one_that_fails_does_not_end_the_site(serve):
    site = serve({"*": "ok"})
    twin = serve({"/robots.txt": Reply(status=500), "*": "ok"}, host=site.host)
    response, refusal = download(site.url, twin.url)
    assert (response.status, refusal.final) == (200, False)


def test_five_redirects_are_followed_even_to_another_host(serve):
    elsewhere = serve({"/rules": RULES})
    hops = {"/robots.txt": moved("/1"), **{f"/{n}": moved(f"/{n + 1}") for n in range(1, 4)}}
    site = serve(hops | {"/4": moved(elsewhere.url + "rules"), "*": "ok"})
    request = Request(site.url + "private", headers={"Authorization": "Basic bWU6c2VjcmV0"})
    assert outcomes(request, PRIVATE_HOSTS=elsewhere.host) == [DISALLOWED]
    assert all("authorization" in hit.headers for hit in site.hits)
    assert "authorization" not in elsewhere.hits[0].headers


@pytest.mark.parametrize("location", ["/robots.txt", "file:///robots.txt", "http://[broken", ""])
def test_a_redirect_that_leads_nowhere_is_no_file(serve, location):
    assert outcomes(serve({"/robots.txt": moved(location), "*": "ok"}).url) == [200]


def test_the_first_500_kib_of_a_huge_file_count(serve):
    padding = "# " + "x" * 1021 + "\n"
    site = serve({"/robots.txt": padding * 500 + RULES + "\n" + padding * 20_000, "*": "ok"})
    assert outcomes(site.url, site.url + "private") == [200, DISALLOWED]


def test_a_crawl_delay_that_cannot_be_honoured_leaves_the_site_alone(serve):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 600", "*": "ok"})
    assert outcomes(site.url) == ["a Crawl-delay of 600 s is over HOST_MAX_WAIT"]


def test_sitemaps_are_handed_to_the_visit(serve):
    site = serve({"/robots.txt": "Sitemap: http://shop.test/map.xml\n" + RULES, "*": "ok"})
    download(site.url, notes=(notes := notes_for(site.url)))
    assert notes.sitemaps == ["http://shop.test/map.xml"]


def test_an_old_file_is_fetched_again(serve, monkeypatch):
    monkeypatch.setattr(robots, "_LIFETIME", -1)
    replies = iter(["", RULES])
    site = serve({"/robots.txt": lambda _: next(replies), "*": "ok"})
    assert outcomes(site.url + "private", site.url + "private") == [200, DISALLOWED]


def test_nothing_of_a_site_is_kept_after_its_visit(serve):
    first, second = serve({"/robots.txt": RULES, "*": Reply("ok", headers={"Set-Cookie": "a=1"})}), serve({})

    async def visit_both(engine):
        visits = []
        for site in (first, second):
            visits.append(weakref.ref(notes := notes_for(site.url)))
            await engine.download_async(Request(site.url, meta={"notes": notes}))
        gc.collect()
        return visits[0]()

    assert with_engine(visit_both) is None
