import base64
import gzip

from tests.support.markup import link, links, page, pages_fetched, shops
from tests.support.scrapyd import wait_for
from tests.support.web import Reply

HURRIED = ("-sDOWNLOAD_DELAY=0", "-sAUTOTHROTTLE_ENABLED=0", "-sHOST_MAX_WAIT=1")


def redirect(location, status=302, **headers):
    return Reply(status=status, headers={"Location": location, **headers})


def sitemap(*urls, root="urlset"):
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    return Reply(f'<?xml version="1.0"?><{root}>{entries}</{root}>', headers={"Content-Type": "application/xml"})


def test_nothing_leads_out_of_the_site(serve, operator):
    site = serve({})
    other = serve({"*": page(shops(1))}, host=site.host)
    site.pages |= {
        "/": page(
            links(other.url, "/out", "/refresh", "/kept", "/guide.pdf", "mailto:a@site.example"),
            f'<iframe src="{other.url}frame"></iframe>',
        ),
        "/robots.txt": f"Sitemap: {other.url}sitemap.xml",
        "/sitemap.xml": sitemap(f"{other.url}listed"),
        "/out": redirect(f"{other.url}redirected"),
        "/refresh": page(head=f'<meta http-equiv="refresh" content="0;url={other.url}refreshed">'),
        "/kept": page(shops()),
    }
    assert len(operator.crawl(site)) == 3
    assert other.fetched == []
    assert sorted(pages_fetched(site)) == ["/", "/kept", "/out", "/refresh"]


def test_a_seed_stays_below_its_folder_and_its_columns_widen_and_narrow_that(serve, operator):
    hrefs = ("a.html", "old/b.html", "/city/hall.html", "/townhall.html", "/%E5%BA%97/c.html", "/town/../up.html")
    site = serve({"/town/": page(links(*hrefs), link("/list.html", "店舗一覧")), "*": page()})
    (operator.folder / "seeds.csv").write_text(f"url,allow,deny\n{site.url}town/,/店/,/old/\n")
    operator.crawl(sites="seeds.csv")
    assert sorted(pages_fetched(site)) == ["/%E5%BA%97/c.html", "/town/", "/town/a.html"]
    [row] = operator.export("sites")
    assert f"{site.url}list.html" in row["detail"]


def test_frames_sitemaps_and_redirects_within_the_site_are_followed(serve, operator):
    site = serve({})
    site.pages |= {
        "/": '<frameset><frame src="menu.html"><frame src="main.html"></frameset>',
        "/menu.html": page(links("/old", "/jump"), '<iframe src="inner.html"></iframe>'),
        "/main.html": page(shops(0)),
        "/inner.html": page(shops(1)),
        "/old": redirect("/new", 301),
        "/new": page(shops(2)),
        "/jump": page(head='<meta http-equiv="refresh" content="0;url=landed">'),
        "/landed": page(shops(3)),
        "/robots.txt": f"Sitemap: {site.url}index.xml",
        "/index.xml": sitemap(f"{site.url}part.xml.gz", root="sitemapindex"),
        "/part.xml.gz": gzip.compress(sitemap(f"{site.url}orphan?a=1&amp;b=2").body.encode()),
        "/orphan?a=1&b=2": page(shops(4)),
    }
    found_on = {row["url"].removeprefix(site.url) for row in operator.crawl(site)}
    assert found_on == {"main.html", "inner.html", "new", "landed", "orphan?a=1&b=2"}
    assert len(site.fetched) == len(set(site.fetched))


def test_robots_tags_are_obeyed(serve, operator):
    site = serve(
        {
            "/": page(links("/noindex", "/nofollow", "/header"), '<a rel="nofollow" href="/unendorsed">店舗</a>'),
            "/noindex": page(shops(0), link("/behind-noindex"), head='<meta name="ROBOTS" content="noindex">'),
            "/nofollow": page(shops(1), link("/behind-nofollow"), head='<meta name="robots" content="nofollow">'),
            "/header": Reply(page(shops(2), link("/behind-header")), headers={"X-Robots-Tag": "none"}),
            "*": page(),
        }
    )
    assert {row["url"] for row in operator.crawl(site)} == {f"{site.url}nofollow"}
    assert sorted(pages_fetched(site)) == ["/", "/behind-noindex", "/header", "/nofollow", "/noindex"]


def test_a_seed_that_has_moved_is_followed_and_reported(serve, operator):
    old, refreshing = serve({}), serve({})
    new = serve({"/new/": page(links("list.html", "/elsewhere.html")), "*": page(shops(0))}, host=old.host)
    newer = serve({"/": page(shops(1))}, host=refreshing.host)
    old.pages["/"] = redirect(f"{new.url}new/", 301)
    refreshing.pages["/"] = page("移転しました", head=f'<meta http-equiv="refresh" content="3;url={newer.url}">')
    assert {row["url"] for row in operator.crawl(old, refreshing)} == {f"{new.url}new/list.html"}
    assert "/elsewhere.html" not in new.fetched
    assert newer.fetched == []  # a meta refresh is only reported
    assert {(row["stop_reason"], row["detail"].split()[-1]) for row in operator.export("sites")} == {
        ("moved", f"{new.url}new/"),
        ("moved", newer.url),
    }


def test_a_seed_that_has_moved_onto_another_seed_leaves_the_work_to_it(serve, operator):
    new = serve({"/": page(shops())})
    old = serve({"/": redirect(new.url, 301)}, host=new.host)
    assert len(operator.crawl(old, new)) == 3
    assert pages_fetched(new) == ["/"]


def test_a_page_may_set_a_cookie_and_reload_but_not_loop(serve, operator):
    def gate(hit):
        if "cookie" not in hit.headers:
            return redirect("/", **{"Set-Cookie": "seen=1"})
        return page(shops(), link("/loop"))

    site = serve({"/": gate, "/loop": redirect("/loop")})
    assert len(operator.crawl(site)) == 3
    assert pages_fetched(site) == ["/", "/", "/loop", "/loop"]


def test_a_seeds_login_is_sent_to_its_own_site_alone_and_shown_nowhere(serve, operator):
    expected = "Basic " + base64.b64encode(b"reader:open@sesame").decode()
    contents = {"/": page(link("/list")), "/list": page(shops())}
    site = serve(
        {
            "*": lambda hit: (
                contents.get(hit.path, "") if hit.headers.get("authorization") == expected else Reply(status=401)
            )
        }
    )
    moved = serve({})
    target = serve({"/": page()}, host=moved.host)
    moved.pages["/"] = redirect(target.url)
    seeds = [f"http://reader:open%40sesame@{each.key}/" for each in (site, moved)]
    done = operator.run(*operator.crawl_words(*seeds, settings={"LOG_LEVEL": "DEBUG"}))
    exported = [operator.export(table) for table in ("records", "pages", "sites")]
    assert len(exported[0]) == 3
    assert "sesame" not in done.stdout + done.stderr + str(exported)
    assert target.hits
    assert not any("authorization" in hit.headers for hit in target.hits)


def test_a_page_that_a_sitemap_redirects_to_is_still_crawled(serve, operator):
    site = serve(
        {"/": page(link("/a")), "/a": page(link("/map")), "/map": page(shops()), "/sitemap.xml": redirect("/map")}
    )
    assert len(operator.crawl(site)) == 3


def test_depth_and_url_length_are_limited_also_for_stored_and_listed_pages(serve, operator):
    long = "/" + "a" * 100
    site = serve({"/": page(links("/1", long)), "/1": page(shops(0), link("/2")), "/2": page(shops(1))})
    site.pages["/sitemap.xml"] = sitemap(f"{site.url}listed")
    operator.crawl(site)
    assert sorted(pages_fetched(site)) == ["/", "/1", "/2", long, "/listed"]
    site.hits.clear()
    operator.crawl(site, settings={"DEPTH_LIMIT": 1, "URLLENGTH_LIMIT": 100})
    assert pages_fetched(site) == ["/", "/1"]


def test_a_page_is_asked_for_with_its_referer_on_every_night(serve, operator):
    site = serve({"/": page(link("/hub")), "/hub": page(link("/old")), "/old": redirect("/a"), "/a": page(shops())})
    for settings in ({}, {}, {"REFERRER_POLICY": "origin"}, {"REFERER_ENABLED": 0}):
        operator.crawl(site, settings=settings)
    referers = [hit.headers.get("referer") for hit in site.hits if hit.path == "/a"]
    assert referers == [f"{site.url}hub", f"{site.url}hub", site.url, None]


def test_a_moved_seed_leaves_its_new_host_to_the_worker_that_is_there(serve, operator):
    new = serve({"/": Reply(page(), delay=30), "/shops/": page(shops())})
    old = serve({"/": redirect(f"{new.url}shops/", 301)})
    with operator.start(*operator.crawl_words(new)) as other:
        wait_for(lambda: "/" in new.fetched)
        operator.run("crawl", "focused", "-a", f"sites={old.url}", *HURRIED, f"-sPRIVATE_HOSTS={new.host}", check=False)
        other.kill()
    assert "/" in old.fetched
    assert "/shops/" not in new.fetched
