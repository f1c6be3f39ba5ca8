"""Which pages a mixed crawl renders, under each value of RENDER.

    python benchmarks/rendering.py

Three invented sites are served on loopback: one written out, one with a store list that a script builds, and one
built by scripts throughout. Every page has a script that reports to the server when it runs.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import measure, scratch, tadoru

PROSE = "<p>" + "港のそばの小さな工房で、毎朝少しずつ焼いています。" * 12 + "</p>"
REPORTER = "<script>fetch('/ran' + location.pathname)</script>"
TOWNS = ("青葉区一番町", "太白区長町", "泉区泉中央", "若林区荒井", "宮城野区榴岡")
STORIES = 20


def shop_list(brand: str, block: int) -> str:
    entries = (
        f"<div><h3>{brand} {town.partition('区')[2]}店</h3><p>住所 宮城県仙台市{town}{block}-{number}-3</p></div>"
        for number, town in enumerate(TOWNS, 1)
    )
    return f"<title>店舗一覧</title><h1>店舗一覧</h1>{''.join(entries)}"


def written_site(brand: str, block: int) -> dict[str, str]:
    stories = {f"/story/{number}": f"<h1>第{number}話</h1>{PROSE}" for number in range(STORIES)}
    links = "".join(f'<a href="{path}">読みもの</a>' for path in stories)
    return {"/": f'{PROSE}<a href="/shops">店舗一覧</a>{links}', "/shops": shop_list(brand, block), **stories}


class Site(ThreadingHTTPServer):
    """The pages in `built` are served as shells that fetch their content."""

    def __init__(self, pages: dict[str, str], built: set[str]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.built = pages, built
        self.rendered: set[str] = set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, path: str) -> str | None:
        if path.startswith("/ran/"):
            self.rendered.add(path.removeprefix("/ran"))
            return ""
        if path.startswith("/content/"):
            return self.pages.get(path.removeprefix("/content"))
        if path in self.built:
            fill = "fetch('/content' + location.pathname).then(got => got.text()).then(html => app.innerHTML = html)"
            return f'<div id="app"></div><script>{fill}</script>{REPORTER}'
        return self.pages[path] + REPORTER if path in self.pages else None


class Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        page = self.server.answer(self.path)
        self.send_response(404 if page is None else 200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write((page or "").encode())

    def log_message(self, *_: object) -> None:
        pass


def crawl(sites: list[Site], mode: str, folder: Path) -> str:
    for site in sites:
        site.rendered.clear()
    (folder / "sites.csv").write_text("\n".join(f"http://127.0.0.1:{site.server_port}/" for site in sites))
    words = ("crawl", "focused", "-a", "sites=sites.csv", "-O", "feed.jsonl")
    seconds = measure(tadoru(*words, RENDER=mode, DATABASE_URL=f"sqlite:///{mode}.db"), folder).seconds
    records = sum(json.loads(line)["status"] == "current" for line in (folder / "feed.jsonl").read_bytes().splitlines())
    needed = sum(len(site.rendered & site.built) for site in sites)
    needless = sum(len(site.rendered - site.built) for site in sites)
    return f"{records:>8}{needed:>18}{needless:>22}{seconds:>9.1f}"


def main() -> None:
    application = {"/": f'{PROSE}<a href="/shops">店舗一覧</a><a href="/about">想い</a>', "/about": PROSE}
    application["/shops"] = shop_list("しおさい書房", 3)
    sites = [
        Site(written_site("こむぎ堂", 1), built=set()),
        Site(written_site("こもれび珈琲", 2), built={"/shops"}),
        Site(application, built=set(application)),
    ]
    pages, built = sum(len(site.pages) for site in sites), sum(len(site.built) for site in sites)
    print(f"{pages} pages, {built} of them built by scripts; {len(sites) * len(TOWNS)} places")
    print(f"{'RENDER':<14}{'records':>8}{'rendered, built':>18}{'rendered, written':>22}{'seconds':>9}")
    with scratch() as folder:
        for label in ("never", "auto", "auto, again", "always"):
            print(f"{label:<14}{crawl(sites, label.partition(',')[0], folder)}", flush=True)


if __name__ == "__main__":
    main()
