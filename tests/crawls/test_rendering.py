"""Whole crawls with real Chromium."""

import json
import os
import shutil
import signal
import subprocess
import threading

import pytest

from tests.support.markup import page, pages_fetched, shops
from tests.support.operator import read_rows
from tests.support.web import Reply

with_chromium = pytest.mark.skipif(
    not shutil.which("chromium") and not os.environ.get("CI"), reason="chromium is not on PATH"
)

AUTO = {"RENDER": "auto"}
SHOPS = {
    "こもれび珈琲 一番町店": "宮城県仙台市青葉区一番町3-7-12",
    "こもれび珈琲 長町店": "宮城県仙台市太白区長町5-2-8",
    "こもれび珈琲 泉中央店": "宮城県仙台市泉区泉中央1-14-3",
}
PROSE = "<p>" + "港のそばで、毎朝少しずつ豆を焙煎しています。" * 10
SHELL = '<title>店舗一覧</title><h1>店舗一覧</h1><div id="app"></div><script src="/app.js"></script>'
BUILD = """fetch('/shops.json').then(answer => answer.json()).then(shops => {
    app.innerHTML = Object.entries(shops).map(([name, at]) => `<div><h3>${name}</h3><p>住所 ${at}</p></div>`).join('')
})"""
DRAW = """.then(answer => answer.json()).then(shops => {
    app.innerHTML = shops.map(({name, address}) => `<div><h3>${name}</h3><p>住所 ${address}</p></div>`).join('')
})"""


def script(code):
    return Reply(code, headers={"Content-Type": "text/javascript"})


def data(value):
    return Reply(json.dumps(value), headers={"Content-Type": "application/json"})


def store_list(shell=SHELL):
    """Its JSON is no table, so only the browser can read it."""
    return {"/": shell, "/app.js": script(BUILD), "/shops.json": json.dumps(SHOPS)}


def places(rows):
    return {row["name"]: row["address"] for row in rows if row["status"] == "current"}


def descendants(pid):
    """The pid and command line of every process below one."""
    listing = subprocess.run(["ps", "-ww", "-eo", "pid=,ppid=,args="], capture_output=True, text=True, check=True)
    rows = [line.split(None, 2) for line in listing.stdout.splitlines()]
    found, parents = {}, {pid}
    while children := {int(child): command for child, parent, command in rows if int(parent) in parents}:
        found |= children
        parents = set(children)
    return found


@with_chromium
def test_a_mixed_crawl_renders_only_what_needs_it_and_sees_its_data_change(operator, serve):
    telltale = '<script src="/telltale.js"></script>'
    site = serve(store_list(), etags=True)
    site.pages |= {
        "/": f'{PROSE}<a href="/story">こだわり</a><a href="/shops">店舗一覧</a><a href="/beans">豆</a>',
        "/story": PROSE + telltale,
        "/beans": PROSE + telltale,
        "/shops": SHELL,
    }
    assert places(operator.crawl(site, settings=AUTO)) == SHOPS
    assert "/telltale.js" not in site.fetched

    site.hits.clear()
    more = SHOPS | {"こもれび珈琲 荒井店": "宮城県仙台市若林区荒井2-9-4"}
    site.pages["/shops.json"] = json.dumps(more)
    assert places(operator.crawl(site, settings=AUTO)) == more
    assert site.fetched.count("/shops") == 1

    site.pages["/shops.json"] = Reply(status=500)
    for trouble in ({}, {"CHROMIUM_PATH": "missing"}):
        operator.crawl(site, settings=AUTO | trouble)
        assert places(operator.export()) == more


@with_chromium
def test_the_json_that_a_page_loaded_is_fetched_alone_until_it_goes(operator, serve):
    rows = [{"name": name, "address": address} for name, address in SHOPS.items()]
    shell = "<title>店舗一覧</title><div id=app></div><script src=/vendor.js></script>"
    site = serve({"/": shell, "/vendor.js": script(f"fetch('/api/' + 1){DRAW}"), "/api/1": data(rows[:2])})
    assert len(places(operator.crawl(site, settings=AUTO))) == 2

    site.pages["/api/1"] = data(rows[1:])
    site.hits.clear()
    assert set(places(operator.crawl(site, settings=AUTO))) == {row["name"] for row in rows[1:]}
    assert pages_fetched(site) == ["/", "/api/1"]

    site.pages |= {"/vendor.js": script("fetch('/api/' + 2)"), "/api/1": Reply(status=404), "/api/2": data(rows)}
    assert places(operator.crawl(site, settings=AUTO)) == SHOPS


@with_chromium
def test_more_is_pressed_and_lists_are_scrolled_but_no_form_is_sent(operator, serve):
    add = "fetch('/part/' + ++part).then(answer => answer.text()).then(html => list.innerHTML += html)"
    button = f'<button onclick="{add}">もっと見る</button><form action="/send"><button>もっと見る</button></form>'
    scroll = f"<p style='height: 3000px'><script>onscroll = () => part < 2 && {add}</script>"
    sites = []
    for first, control in ((0, button), (3, scroll)):
        start = page(f"<div id=list>{shops(first)}</div><script>var part = 0</script>", control)
        parts = {f"/part/{n}": shops(first + n) for n in (1, 2)}
        sites.append(serve({"/": start, "/part/3": "", **parts}))
    assert len(operator.crawl(*sites, settings=AUTO)) == 2 * 9
    assert pages_fetched(sites[0]) == ["/", "/", "/part/1", "/part/2", "/part/3"]


@with_chromium
def test_a_list_that_outlasts_the_browsers_limit_is_named(operator, serve):
    button = "<button onclick=\"list.append('つづき')\">もっと見る</button><script></script>"
    site = serve({"/": page(f"<div id=list>{shops()}</div>", button)})
    done = operator.run(*operator.crawl_words(site, settings=AUTO | {"RENDER_TIMEOUT": 10}))
    assert "still growing" in " ".join((done.stdout + done.stderr).split())


@with_chromium
def test_a_rendered_page_writes_its_links_queries_in_its_own_encoding(operator, serve):
    shell = "<meta charset=shift_jis><body><script>document.write('<a href=/find?area=仙台>店舗</a>')</script>"
    site = serve({"/": shell.encode("cp932"), "/find?area=%90%E5%91%E4": page(shops())})
    assert len(operator.crawl(site, settings=AUTO)) == 3


@with_chromium
def test_the_column_overrides_the_setting(operator, serve):
    always, never = serve(store_list(PROSE + SHELL.replace("></div>", f">{PROSE}</div>"))), serve(store_list())
    (operator.folder / "list.csv").write_text(f"url,render\n{always.url},always\n{never.url},never\n")
    assert places(operator.crawl(sites="list.csv", settings=AUTO)) == SHOPS
    assert {row["url"] for row in operator.export("pages") if row["rendered"]} == {always.url}


@with_chromium
def test_links_and_redirects_made_by_scripts_are_followed_within_the_site(operator, serve):
    site = serve(store_list())
    outside = serve({"*": "elsewhere"})
    site.pages |= {
        "/": "<script>location.replace('/menu')</script>",
        "/menu": """<body><script>document.write('<a href="/shops">店舗</a><a href="/away">他</a>')</script>""",
        "/away": f"<script>location.href = '{outside.url}'</script>",
        "/shops": SHELL,
    }
    assert places(operator.crawl(site, settings=AUTO | {"PRIVATE_HOSTS": outside.host})) == SHOPS
    assert outside.hits == []


@with_chromium
def test_the_browser_keeps_every_rule(operator, serve):
    inner = serve({"*": "secret"})
    tries = f"""
        fetch('/inward'); fetch('/private/data'); fetch('{inner.url}fetch'); navigator.sendBeacon('{inner.url}beacon');
        new WebSocket('ws://{inner.key}/'); new EventSource('{inner.url}events'); open('{inner.url}popup');
        navigator.serviceWorker.register('/service.js'); new Worker('/worker.js'); new SharedWorker('/worker.js');
        if (self.RTCPeerConnection) fetch('/has-webrtc');
    """
    markup = f"""
        <link rel="prefetch" href="{inner.url}prefetch"><link rel="stylesheet" href="/style.css">
        <style>@font-face {{font-family: own; src: url(/font.woff2)}} body {{font-family: own}}</style>
        <img src="/photo.jpg"><video src="/film.mp4" autoplay></video><iframe src="{inner.url}frame"></iframe>
        <script src="{inner.url}script"></script><script>{tries}</script>
    """
    site = serve(store_list(markup + SHELL))
    site.pages |= {
        "/robots.txt": "User-agent: *\nDisallow: /private\nCrawl-delay: 0.3",
        "/inward": Reply(status=302, headers={"Location": inner.url + "redirected"}),
        "/worker.js": script(f"fetch('{inner.url}worker'); new WebSocket('ws://{inner.key}/worker')"),
        "/app.js": Reply(status=302, headers={"Location": "/built.js"}),
        "/built.js": script(BUILD),
    }
    assert places(operator.crawl(site, settings={"RENDER": "always"})) == SHOPS
    assert inner.hits == []
    assert set(site.fetched) - {"/sitemap.xml"} == set(site.pages)
    assert site.hits[-1].time - site.hits[0].time > 0.3 * (len(site.hits) - 1.5)
    assert all(hit.headers["user-agent"].startswith("Tadoru/") for hit in site.hits)


@with_chromium
def test_an_endless_script_costs_only_its_own_page(operator, serve):
    stuck, site = serve({"/": "<body><script>for (;;);</script>"}), serve(store_list())
    assert places(operator.crawl(stuck, site, settings=AUTO | {"RENDER_TIMEOUT": 12})) == SHOPS


@with_chromium
@pytest.mark.parametrize("victim", ["--remote-debugging-pipe", "run-driver"], ids=["browser", "driver"])
def test_a_dead_browser_or_driver_is_replaced(operator, serve, victim):
    site, killed = serve(store_list()), []

    def kill_once(_):
        if not killed:
            killed.append(next(pid for pid, command in descendants(crawl.pid).items() if victim in command))
            os.kill(killed[0], signal.SIGKILL)
        return script(BUILD)

    site.pages["/app.js"] = kill_once
    with operator.start(*operator.crawl_words(site, settings=AUTO)) as crawl:
        try:
            crawl.communicate(timeout=120)
        finally:
            crawl.kill()
    assert killed
    assert (crawl.returncode, places(read_rows(operator.folder / "feed.jsonl"))) == (0, SHOPS)


@with_chromium
def test_a_stop_does_not_wait_for_the_browser(operator, serve):
    rendering = threading.Event()
    site = serve({"/": SHELL, "/app.js": lambda _: rendering.set() or script("for (;;);")})
    with operator.start(*operator.crawl_words(site, settings=AUTO | {"RENDER_TIMEOUT": 600})) as crawl:
        try:
            assert rendering.wait(120)
            crawl.terminate()
            assert "Traceback" not in "".join(crawl.communicate(timeout=60))
        finally:
            crawl.kill()


@with_chromium
def test_a_shell_that_has_not_changed_is_rendered_once_there_is_a_browser(operator, serve):
    site = serve(store_list(), etags=True)
    assert operator.crawl(site) == []
    assert places(operator.crawl(site, settings=AUTO)) == SHOPS


@pytest.mark.parametrize("mode", ["auto", "always"])
def test_with_no_browser_the_crawl_goes_on_and_says_so(operator, serve, monkeypatch, tmp_path, mode):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    written = "".join(f"<div><h3>{name}</h3><p>住所 {address}</p></div>" for name, address in SHOPS.items())
    built, plain = serve(store_list()), serve({"/": f"<title>店舗一覧</title>{written}"})
    result = operator.run(*operator.crawl_words(built, plain, settings={"RENDER": mode}))
    assert places(read_rows(operator.folder / "feed.jsonl")) == SHOPS
    assert "playwright install chromium" in result.stdout + result.stderr
    assert "needs a browser" in next(row for row in operator.export("sites") if built.key in row.values()).values()


def test_nothing_of_the_browser_is_loaded_for_plain_pages(operator, serve, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imports = operator.run(*operator.crawl_words(serve({"/": PROSE}), settings=AUTO)).stderr
    assert "crawler.render.policy" in imports
    assert "playwright" not in imports
