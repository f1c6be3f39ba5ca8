import signal
from datetime import date, timedelta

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


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


MENU = links("/", "/about", "/news")
LOGIN = '<form method="post"><input name="id"><input type="password" name="pw"></form>'
STAND_INS = {
    "maintenance": page("<h1>ただいまメンテナンス中です</h1>"),
    "framed-notice": page(MENU, article(1) * 40, "<p>This page is down for maintenance.</p>"),
    "blocked": "<title>Access Denied</title>",
    "blank": "",
    "blank-main": page(MENU, "<main> </main>"),
    "placeholder": page(MENU, "<p>このページは準備中です</p>"),
    "php-error": "<br /><b>Fatal error</b>: Uncaught PDOException in <b>/var/www/shops.php</b>",
    "no-answer": page(MENU, "<p>サーバーからの応答がありません。</p>"),
    "not-now": page(MENU, "<p>現在このページはご覧いただくことができません。</p>"),
    "parked": "<title>site.example</title><p>このドメインは有効期限が終了しました。",
    "login": page(MENU, LOGIN),
    "unknown-challenge": "<title>Einen Augenblick</title><p>Bitte lösen Sie die Aufgabe",
    "cut-short": page(shops(90))[:200],
    "accepted": Reply(page(article(2)), status=202),
    "failing": Reply(status=500),
    "forbidden": Reply(status=403),
    "sent-to-a-notice": redirect("/notice"),
    "sent-to-it-too": redirect("/notice"),
    "sent-to-a-login": redirect("/members"),
    "sent-to-the-front": redirect("/", 301),
    "refreshed-to-the-front": page(MENU, head='<meta http-equiv="refresh" content="0;url=/">'),
}
REAL_ENDS = {
    "missing": Reply(status=404),
    "emptied": page(article(0)),
    "retitled": f"<title>お知らせ</title>{MENU}{article(3)}</html>",
    "closed": "<!doctype html><title>お知らせ</title><p>この店舗は閉店しました",
    "redirected": redirect("/about", 301),
    "noindex": page(shops(91), head='<meta name="robots" content="noindex">'),
}


def test_only_the_real_page_retires_its_records(serve, operator):
    fates = STAND_INS | REAL_ENDS
    site = serve({f"/{name}": page(MENU, shops(number)) for number, name in enumerate(fates)})
    site.pages |= {"/": page(links(*fates)), "/about": page(article(4))}
    operator.crawl(site)
    site.pages |= {f"/{name}": reply for name, reply in fates.items()}
    site.pages |= {"/notice": page("現在メンテナンスを行っております"), "/members": page(LOGIN)}
    operator.crawl(site)
    operator.crawl(site)
    assert statuses(operator) == sorted((name, "current" if name in STAND_INS else "gone") for name in fates)


def test_a_list_retires_nothing_for_as_long_as_one_of_its_pages_fails(serve, operator):
    site = serve({"/": page(links("/1", "/other")), "/other": page(shops(7)), "/3": page(shops(2))})
    site.pages |= {f"/{n}": page(shops(n - 1), link(f"/{n + 1}", "次へ")) for n in (1, 2)}
    operator.crawl(site)
    site.pages |= {"/1": page(shops(5), link("/2", "次へ")), "/3": Reply(status=500), "/other": Reply(status=404)}
    for _ in range(2):
        assert len(operator.crawl(site)) == 4 * 3
    site.pages["/3"] = page(shops(2))
    assert len(operator.crawl(site)) == 3 * 3


def test_a_night_costs_no_more_than_the_last(serve, operator):
    def event(name, days):
        day = date.today() + timedelta(days)
        return f"<title>{name}</title><h1>{name}</h1><dl><dt>開催日<dd>{day:%Y年%m月%d日}<dt>会場<dd>こもれび会館</dl>"

    past = {f"/event/{n}": event(f"第{n}回 朗読会", -30 * n) for n in (1, 2)}
    site = serve({"/": lambda hit: page(links(f"/shops?t={hit.time}", *listed)), "*": page(shops()), **past})
    listed, costs = list(past), []
    for _ in range(3):
        site.hits.clear()
        assert len({row["url"] for row in operator.crawl(site) if row["kind"] == "place"}) == 1
        listed = []
        costs.append(len(pages_fetched(site)))
    assert costs == [4, 3, 3]
    assert {len(row["sources"]) for row in operator.export("records", "--all")} == {1}


def test_new_pages_come_before_fresh_spellings_of_stored_ones(serve, operator):
    def front(hit):
        return page(*(link(f"/{n}?t={hit.time:.6f}", "店舗一覧") for n in listed))

    site, listed = serve({"/": front, "/sitemap.xml": Reply(status=404)}), [0, 1]
    site.pages |= {"/robots.txt": "", "*": lambda hit: page(shops(int(hit.path[1])))}
    operator.crawl(site)
    listed.append(2)
    assert len(operator.crawl(site, settings={"SITE_MAX_PAGES": 4})) == 3 * 3


def test_a_list_that_gains_a_notice_is_still_read(serve, operator):
    site = serve({"/": page(shops(0, 4))})
    operator.crawl(site)
    site.pages["/"] = page("<p>駐車場はメンテナンス中のため使えません</p>", shops(0, 5))
    assert len(operator.crawl(site)) == 5


def test_pages_that_deny_now_excludes_end(serve, operator):
    site = serve({"/": page(shops(0), link("/old")), "/old": page(shops(1))})
    for deny, records in (("", 6), ("old", 3)):
        (operator.folder / "seeds.csv").write_text(f"url,deny\n{site.url},{deny}\n")
        assert len(operator.crawl(sites="seeds.csv")) == records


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
