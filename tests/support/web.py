"""Sites on loopback that a test can change while they are served."""

import itertools
import threading
import time
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


@dataclass
class Hit:
    path: str
    headers: dict
    time: float
    status: int = 0


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        hit = Hit(self.path, {name.lower(): value for name, value in self.headers.items()}, time.monotonic())
        site.hits.append(hit)
        reply = site.answer(hit)
        time.sleep(reply.delay)
        is_text = isinstance(reply.body, str)
        body = reply.body.encode() if is_text else reply.body
        headers = {"Content-Type": "text/html; charset=utf-8" if is_text else "text/html"} | reply.headers
        hit.status = reply.status
        if site.etags and reply.status == 200:
            headers["ETag"] = f'"{zlib.crc32(body):x}"'
            if hit.headers.get("if-none-match") == headers["ETag"]:
                hit.status, body = 304, b""
        self.send_response(hit.status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """A crawler that is killed mid-request is no fault of the site's."""


class Website:
    """`pages` maps a path, with its query, to text, bytes, a Reply, or a function of the Hit that gives one.

    The key "*" answers every other path.
    """

    _numbers = itertools.count()

    def __init__(self, pages, *, etags=False, host=None):
        self.pages, self.etags, self.hits = pages, etags, []
        number = next(self._numbers)
        self.host = host or f"127.1.{number // 250}.{number % 250 + 1}"
        self._server = _Server((self.host, 0), _Handler)
        self._server.site = self
        self.key = f"{self.host}:{self._server.server_port}"
        self.url = f"http://{self.key}/"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def answer(self, hit):
        page = self.pages.get(hit.path, self.pages.get("*", Reply(status=404)))
        page = page(hit) if callable(page) else page
        return page if isinstance(page, Reply) else Reply(page)

    @property
    def fetched(self):
        return [hit.path for hit in self.hits]

    def close(self):
        self._server.shutdown()
        self._server.server_close()
