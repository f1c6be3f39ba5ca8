import signal

import pytest

from tests.support.markup import article, link, links, page, pages_fetched, shops
from tests.support.scrapyd import wait_for
from tests.support.web import Reply


def statuses(operator):
    return sorted({(row["url"].split("/")[-1], row["status"]) for row in operator.export("records", "--all")})


def test_unchanged_pages_are_not_sent_again_and_their_links_are_followed(serve, operator):
    site = serve({"/": page(link("/hub")), "/hub": page(links("/a", "/b")), "/a": page(shops(0))}, etags=True)
    operator.crawl(site)
    site.pages["/b"] = page(shops(1))
    site.hits.clear()
    changes = {(row["url"][-2:], row["change"]) for row in operator.crawl(site)}
    assert changes == {("/a", "unchanged"), ("/b", "new")}
    assert {hit.path: hit.status for hit in site.hits if hit.path in site.pages} == {
        "/": 304,
        "/hub": 304,
        "/a": 304,
        "/b": 200,
    }


def test_last_modified_is_a_validator_too(serve, operator):
    stamp = "Tue, 01 Sep 2026 00:00:00 GMT"

    def answer(hit):
        unchanged = hit.headers.get("if-modified-since") == stamp
        return Reply(status=304) if unchanged else Reply(page(shops()), headers={"Last-Modified": stamp})

    site = serve({"/": answer})
    operator.crawl(site)
    operator.crawl(site)
    assert [row["change"] for row in operator.crawl(site)] == ["unchanged"] * 3
    assert [hit.status for hit in site.hits if hit.path == "/"] == [200, 304, 304]


def test_sources_are_requested_first_linked_or_not(serve, operator):
    site = serve({"/": page(link("/a")), "/a": page(shops()), "/new": page(article(0))})
    operator.crawl(site)
    site.pages["/"] = page(link("/new", "店舗一覧"))
    site.hits.clear()
    assert len(operator.crawl(site)) == 3
    assert pages_fetched(site) == ["/", "/a", "/new"]


def test_only_a_page_that_truly_holds_nothing_retires_its_records(serve, operator):
    away = Reply(status=302, headers={"Location": "/notice"})
    fates = {
        "missing": (Reply(status=404), "gone"),
        "emptied": (page(article(0)), "gone"),
        "redirected": (Reply(status=301, headers={"Location": "/"}), "gone"),
        "noindex": (page(shops(3), head='<meta name="robots" content="noindex">'), "gone"),
        "maintenance": (page("<h1>ただいまメンテナンス中です</h1>"), "current"),
        "framed-notice": (page(article(1) * 40, "<p>This page is down for maintenance.</p>"), "current"),
        "blocked": ("<title>Access Denied</title>", "current"),
        "blank": ("", "current"),
        "failing": (Reply(status=500), "current"),
        "forbidden": (Reply(status=403), "current"),
        "sent-to-a-notice": (away, "current"),
        "sent-to-it-too": (away, "current"),
    }
    site = serve({f"/{name}": page(shops(number)) for number, name in enumerate(fates)})
    site.pages["/"] = page(links(*fates))
    operator.crawl(site)
    site.pages |= {f"/{name}": reply for name, (reply, _) in fates.items()}
    site.pages["/notice"] = page("現在メンテナンスを行っております")
    operator.crawl(site)
    assert statuses(operator) == sorted((name, status) for name, (_, status) in fates.items())


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_an_unfinished_site_starts_again_from_its_stored_pages(serve, operator, stop):
    site = serve({f"/{n}": page(shops(n), link(f"/{n + 1}")) for n in range(6)})
    site.pages |= {"/": page(link("/0")), "/6": Reply(page(), delay=30)}
    with operator.start(*operator.crawl_words(site)) as crawl:
        wait_for(lambda: "/6" in site.fetched and len(operator.export("pages")) == 7)
        crawl.send_signal(stop)
        crawl.communicate(timeout=20)
    site.pages["/6"] = page(shops(6))
    site.hits.clear()
    assert len(operator.crawl(site)) == 7 * 3
    assert pages_fetched(site) == ["/6"]


def test_sigterm_does_not_wait_out_a_delay(serve, operator):
    site = serve({"/": page(shops(), link("/next")), "/robots.txt": "User-agent: *\nCrawl-delay: 100"})
    with operator.start(*operator.crawl_words(site)) as crawl:
        wait_for(lambda: site.hits)
        crawl.terminate()
        crawl.communicate(timeout=30)
    assert "/next" not in site.fetched


def test_a_source_that_moved_is_not_retired_before_its_new_page_has_been_read(serve, operator):
    site = serve({"/": page(links("/a", "/b")), "/a": page(shops(0)), "/b": page(shops(1))})
    operator.crawl(site)
    site.pages |= {"/": page(link("/new")), "/a": Reply(status=301, headers={"Location": "/new"})}
    site.pages["/new"] = page(shops(0))
    operator.crawl(site, settings={"SITE_MAX_PAGES": 2})
    assert "/new" not in site.fetched
    assert statuses(operator) == [("a", "current"), ("b", "current")]
    operator.crawl(site)
    assert statuses(operator) == [("b", "current"), ("new", "current")]
