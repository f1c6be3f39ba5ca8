import secrets
from datetime import date
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.markup import article, link, links, page, pages_fetched, shops, word
from tests.support.web import Reply


def reasons(operator):
    return {row["site"]: row["stop_reason"] for row in operator.export("sites")}


def articles(count, folder="/notes"):
    return {f"{folder}/{number}.html": page(article(number)) for number in range(count)}


def test_words_lead_to_the_records_and_pagination_is_followed_to_its_end(serve, operator):
    filler = articles(60)
    pages = {f"/k/{n}": page(shops(n), link(f"/k/{n + 1}", "次へ »") if n < 7 else "") for n in range(8)}
    site = serve({"/": page(links(*filler), link("/k/0", "店舗一覧")), **filler, **pages})
    assert len(operator.crawl(site, settings={"SITE_MAX_PAGES": 10})) == 8 * 3
    assert len(pages_fetched(site)) == 10
    assert reasons(operator) == {site.key: "budget"}
    assert sorted(row["position"] for row in operator.export("pages")) == list(range(1, 11))


def test_breadth_takes_links_as_they_are_found(serve, operator):
    filler = articles(5)
    site = serve({"/": page(links(*filler), link("/k", "店舗一覧")), "/k": page(shops()), **filler})
    operator.crawl(site, settings={"LINK_ORDER": "breadth"})
    assert pages_fetched(site) == ["/", *filler, "/k"]


def test_yield_is_learned_where_words_say_nothing_and_remembered(serve, operator):
    filler = articles(40, "/a") | articles(40, "/b") | articles(40, "/c")
    fruitful = {f"/z/{n}.html": page(shops(n)) for n in range(10)}
    site = serve({"/": page(links(*filler, *fruitful)), **filler, **fruitful})
    assert len(operator.crawl(site, settings={"SITE_MAX_PAGES": 30})) == 30

    renumbered = {f"/z/{n}.html": page(shops(n)) for n in range(10, 15)}
    site.pages |= {"/": page(links(*filler, *renumbered)), **renumbered}
    site.hits.clear()
    operator.crawl(site, settings={"SITE_MAX_PAGES": 16})
    assert pages_fetched(site) == ["/", *sorted(fruitful), *renumbered]


def test_every_site_ends_with_its_reason(serve, operator):
    filler = articles(30)
    whole = serve({"/": page(shops(), link("/missing"))})
    barren = serve({"/": page(links(*filler)), **filler})
    limited = serve({"/": page(links(*filler)), **filler})
    closed = serve({"/robots.txt": "User-agent: *\nDisallow: /"})
    forbidding = serve({"/": Reply(status=403)})
    challenging = serve({"/": "<title>Just a moment...</title><p>Checking your browser"})
    turning = serve(
        {"/robots.txt": "", "*": lambda _: Reply(status=403) if len(turning.hits) > 2 else page(links(*filler))}
    )
    members = serve({"/": page(links(*articles(12))), "/robots.txt": "", "*": Reply(status=403)})
    down = serve({})
    down.close()
    rows = [f"{site.url}," for site in (whole, barren, closed, forbidding, challenging, turning, members, down)]
    (operator.folder / "seeds.csv").write_text("\n".join(["url,max_pages", *rows, f"{limited.url},4"]))
    operator.crawl(sites="seeds.csv", settings={"SITE_PATIENCE": 15})
    assert reasons(operator) == {
        whole.key: "exhausted",
        barren.key: "no yield",
        limited.key: "budget",
        closed.key: "robots",
        forbidding.key: "blocked",
        challenging.key: "blocked",
        turning.key: "blocked",
        members.key: "exhausted",
        down.key: "unreachable",
    }
    assert [len(pages_fetched(site)) for site in (barren, limited, closed, turning)] == [15, 4, 0, 12]
    assert {row["status"] for row in operator.export("pages") if row["url"].endswith("/missing")} == {404}


def calendar(hit):
    year, month = map(int, hit.path.split("=")[1].split("-"))
    months = [divmod(year * 12 + month - 1 + step, 12) for step in (-1, 1)]
    return page(
        f"<h1>{year}年{month}月</h1>予定はありません", *(link(f"?ym={y}-{m + 1:02}", "カレンダー") for y, m in months)
    )


def filtered(hit):
    chosen = dict(parse_qsl(urlsplit(hit.path).query))
    choices = [chosen | {name: value} for name in ("sort", "order", "view", "colour", "size") for value in "abcde"]
    number = int(chosen.get("page", 1))
    following = link("?" + urlencode(chosen | {"page": number + 1}), "次へ") if number < 5 else ""
    return page(shops(number), *(link(f"?{urlencode(choice)}", "店舗一覧") for choice in choices), following)


def with_session(name):
    def answer(hit):
        number = int(dict(parse_qsl(urlsplit(hit.path).query)).get("n", 0))
        token = secrets.token_hex(16)
        return page(shops(10 + number), links(*(f"/item?n={other}&{name}={token}" for other in range(6))))

    return answer


def test_traps_do_not_eat_the_budget_or_hide_records(serve, operator):
    sites = {
        "calendar": serve({"/": page(link(f"/cal?ym={date.today():%Y-%m}", "カレンダー")), "*": calendar}),
        "filters": serve({"*": filtered}),
        "known session id": serve({"*": with_session("PHPSESSID")}),
        "unknown session id": serve({"*": with_session("t")}),
        "path loop": serve({"*": page("ようこそ", links("a/", "b/"))}),
        "endless pages": serve(
            {"*": lambda hit: page("該当なし", link(f"/p/{len(sites['endless pages'].hits)}", "次へ"))}
        ),
    }
    for site in sites.values():
        site.pages |= {"/robots.txt": "", "/sitemap.xml": Reply(status=404)}
    rows = operator.crawl(*sites.values(), settings={"SITE_MAX_PAGES": 400, "SITE_PATIENCE": 0})
    assert set(reasons(operator).values()) == {"exhausted"}
    fetched = {name: len(pages_fetched(site)) for name, site in sites.items()}
    assert fetched["known session id"] == 7
    assert max(fetched.values()) <= 60, fetched
    assert len(rows) == (5 + 6) * 3


def test_a_long_run_of_real_pages_is_no_trap(serve, operator):
    chain = {f"/?id={n}": page(article(n), link(f"/?id={n + 1}")) for n in range(40)}
    hubs = {f"/p/{n}": page(link(f"/{word(n).encode().hex()[:15]}.html"), link(f"/p/{n + 1}", "2")) for n in range(30)}
    site = serve(
        {"/": page(links("/?id=0", "/p/0")), **chain, **hubs, "/?id=40": page(shops(0)), "/p/30": page(shops(1))}
    )
    assert len(operator.crawl(site)) == 6


def test_a_bounded_number_of_sites_is_open_and_a_slow_one_holds_up_nobody(serve, operator):
    filler = articles(8)
    slow = serve({"/": page(links(*filler)), "*": lambda hit: Reply(page(), delay=0 if done() else 1.5)})
    quick = [serve({"/": page(link("/list")), "/list": page(shops(n))}) for n in range(12)]

    def done():
        return all("/list" in site.fetched for site in quick)

    assert len(operator.crawl(slow, *quick, settings={"OPEN_SITES": 3})) == 12 * 3
    spans = [(site.hits[0].time, site.hits[-1].time) for site in (slow, *quick)]
    assert max(end for _, end in spans[1:]) < spans[0][1]
    assert max(sum(start <= moment <= end for start, end in spans) for moment, _ in spans) <= 3


def test_every_choice_of_a_search_is_tried_however_many_are_empty(serve, operator):
    choices = links(*(f"/find?area={number}" for number in range(30)))
    site = serve({"/": page(link("/find")), "/find?area=29": page(shops()), "*": page("該当なし", choices)})
    assert len(operator.crawl(site)) == 3


def test_a_page_that_a_sitemap_lists_takes_the_words_of_its_link(serve, operator):
    filler = articles(30)
    site = serve(
        {"/": page(link("/hub", "店舗案内")), "/hub": page(link("/k", "店舗一覧")), "/k": page(shops()), **filler}
    )
    site.pages["/sitemap.xml"] = "\n".join(site.url + path[1:] for path in (*filler, "/k"))
    assert len(operator.crawl(site, settings={"SITE_MAX_PAGES": 3})) == 3


def test_feeds_that_lead_to_feeds_end_with_the_budget(serve, operator):
    feeds = {f"/f/{n}": f"<rss><item><link>/f/{n + 1}</link></item></rss>" for n in range(30)}
    site = serve({"/": page(links("/f/0")), **feeds})
    operator.crawl(site, settings={"SITE_MAX_PAGES": 5})
    assert len(pages_fetched(site)) == 5
    assert reasons(operator) == {site.key: "budget"}
