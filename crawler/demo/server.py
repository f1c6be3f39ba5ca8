"""Serves the demo sites on loopback, one port each."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from importlib.resources.abc import Traversable
from mimetypes import guess_type
from threading import Thread

from crawler.demo.dates import as_of


class _Site(ThreadingHTTPServer):
    def __init__(self, folder: Traversable, today: date) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = {path: as_of(today, text).encode() for path, text in _pages(folder)}


class _Handler(BaseHTTPRequestHandler):
    server: _Site

    def do_GET(self) -> None:
        body = self.server.pages.get(self.path, b"")
        self.send_response(HTTPStatus.OK if body else HTTPStatus.NOT_FOUND)
        self.send_header("Content-Type", f"{guess_type(self.path)[0]}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged: the terminal belongs to the crawl."""


def _pages(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, str]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _pages(entry, f"{prefix}/{entry.name}")
        else:
            yield f"{prefix}/{entry.name}", entry.read_text("utf-8")


@contextmanager
def serving(today: date) -> Iterator[list[str]]:
    """Yield each site's front page."""
    with ExitStack() as stack:
        urls = []
        for folder in sorted((files("crawler.demo") / "sites").iterdir(), key=lambda folder: folder.name):
            site = stack.enter_context(_Site(folder, today))
            Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(site.shutdown)
            urls.append(f"http://127.0.0.1:{site.server_port}/index.html")
        yield urls
