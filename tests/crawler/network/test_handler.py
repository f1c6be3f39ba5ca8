import gzip
import time
import tracemalloc

import brotli
import pytest
from scrapy import Request
from scrapy.http import HtmlResponse

from tests.support.downloads import download, notes_for, outcomes, raw_server, stub_resolver, with_engine
from tests.support.web import Reply

DIRECT = {"ROBOTSTXT_OBEY": False, "RETRY_ENABLED": False}
MEGABYTE = 1024 * 1024
PAGE = b"<!DOCTYPE html><html><body>ok</body></html>"


def test_the_user_agent_is_honest(serve):
    site = serve({"/": "ok"})
    download(site.url)
    assert [hit.headers["user-agent"].partition("/")[0] for hit in site.hits] == ["Tadoru", "Tadoru"]


def test_a_url_is_sent_as_it_is_written(serve):
    site = serve({"*": "ok"})
    path = "/%93%8C%8B%9E/a%2Fb?q=%82%A0&x=a+b"
    download(site.url + path[1:] + "#part", **DIRECT)
    assert site.fetched == [path]


def test_a_request_from_outside_any_visit_is_its_own_seed(serve):
    site = serve({"/": "ok"})
    assert with_engine(lambda engine: engine.download_async(Request(site.url))).text == "ok"


def test_only_http_is_spoken(tmp_path):
    (tmp_path / "page.html").write_text("secret")
    urls = ((tmp_path / "page.html").as_uri(), "data:text/html,secret")
    results = outcomes(*urls, notes=notes_for("http://shop.test/"), **DIRECT)
    assert [result.partition(" '")[0] for result in results] == ["Unsupported URL scheme"] * 2


@pytest.mark.parametrize(
    ("content_type", "body", "is_page"),
    [
        ("TEXT/HTML;charset=Shift_JIS", b"ok", True),
        ("application/xhtml+xml", PAGE, True),
        ("text/xml", b'<?xml version="1.0"?>' + PAGE, True),
        ("", PAGE, True),
        ("text/plain", b"notes", False),
        ("application/xml", b"<rss></rss>", False),
        ("application/pdf", PAGE, False),
        ("text/html", b"%PDF-1.7", False),
    ],
)
def test_what_is_a_page(serve, content_type, body, is_page):
    (result,) = download(serve({"/": Reply(body, headers={"Content-Type": content_type})}).url, **DIRECT)
    assert (isinstance(result, HtmlResponse) and result.body == body) if is_page else result.reason == "not a page"


def test_a_sitemap_need_not_be_a_page(serve):
    body = gzip.compress(b"<urlset/>")
    site = serve({"/": Reply(body, headers={"Content-Type": "application/gzip"})})
    assert download(Request(site.url, meta={"sitemap": True}), **DIRECT)[0].body == body


@pytest.mark.parametrize(
    ("head", "outcome"),
    [
        (b"200 OK\r\nContent-Type: video/mp4", "not a page"),
        (b"200 OK\r\nContent-Type: application/octet-stream", "not a page"),
        (b"200 OK\r\nContent-Type: text/html", "too large"),
        (b"200 OK\r\nContent-Type: text/html\r\nContent-Length: 999999999", "too large"),
        (b"404 Not Found", 404),
    ],
)
def test_a_huge_body_is_not_downloaded_whole(head, outcome):
    sent = []

    def pour(connection, _):
        connection.sendall(b"HTTP/1.1 " + head + b"\r\n\r\n")
        while len(sent) < 200:
            connection.sendall(b"x" * MEGABYTE)
            sent.append(1)

    with raw_server(pour) as url:
        assert outcomes(url, DOWNLOAD_MAXSIZE=MEGABYTE, **DIRECT) == [outcome]
    assert len(sent) < 50


@pytest.mark.parametrize(
    ("encoding", "compress"), [("gzip", gzip.compress), ("br", lambda body: brotli.compress(body, quality=1))]
)
def test_the_limit_counts_decompressed_bytes(serve, encoding, compress):
    bodies = {"/": PAGE, "/bomb": b" " * (100 * MEGABYTE)}
    site = serve({path: Reply(compress(body), headers={"Content-Encoding": encoding}) for path, body in bodies.items()})
    assert download(site.url, **DIRECT)[0].body == PAGE
    tracemalloc.start()
    try:
        assert outcomes(site.url + "bomb", DOWNLOAD_MAXSIZE=MEGABYTE, **DIRECT) == ["too large"]
        assert tracemalloc.get_traced_memory()[1] < 30 * MEGABYTE
    finally:
        tracemalloc.stop()


def test_a_body_of_exactly_the_limit_is_taken(serve):
    site = serve({"/": "x" * 5000, "/more": "x" * 5001})
    assert outcomes(site.url, site.url + "more", DOWNLOAD_MAXSIZE=5000, **DIRECT) == [200, "too large"]


def test_a_drip_is_skipped_and_not_asked_for_again():
    asked = []

    def drip(connection, head):
        asked.append(head)
        connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
        for _ in range(600):
            connection.sendall(b"x")
            time.sleep(0.05)

    with raw_server(drip) as url:
        assert outcomes(url, DOWNLOAD_TIMEOUT=1, ROBOTSTXT_OBEY=False) == ["too slow"]
    assert len(asked) == 1


def test_silence_is_a_failure(serve):
    assert outcomes(serve({"/": Reply(delay=3)}).url, DOWNLOAD_TIMEOUT=0.2, **DIRECT) == ["no answer in 0.2 s"]


def test_a_body_that_is_cut_short_is_asked_for_again():
    bodies = iter([b"half", b"complete"])

    def answer(connection, _):
        connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 8\r\n\r\n" + next(bodies))

    with raw_server(answer) as url:
        assert download(url, ROBOTSTXT_OBEY=False)[0].body == b"complete"


@pytest.mark.parametrize(
    "head",
    [
        b"HTTP/1.0 200 OK\nContent-Type: text/html\n\n",
        b"HTTP/1.1 200\r\nContent-Type: text/html\r\nX-Name: \x93\x8c\x8b\x9e\r\nSet-Cookie: \x93=\x8c; ;=\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Security-Policy: " + b"a" * 30000 + b"\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Type: text/html\r\nContent-Encoding: UTF-8\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nSet-Cookie: name=\x93\x8c\r\n" + b"X-A: b\r\n" * 200 + b"\r\n",
        b"HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n",
    ],
    ids=range(6),
)
def test_untidy_servers_are_understood(head):
    with raw_server(lambda connection, _: connection.sendall(head + PAGE)) as url:
        assert [getattr(result, "body", result) for result in download(url, url, **DIRECT)] == [PAGE, PAGE]


def test_an_unknown_name_is_reported(monkeypatch):
    stub_resolver(monkeypatch, {})
    assert outcomes("http://nowhere.test/", **DIRECT) == ["no address found for nowhere.test"]


def test_cookies_stay_within_their_visit(serve):
    site = serve({"/": Reply("ok", headers={"Set-Cookie": "visit=a/1=; Path=/"}), "*": "ok"})
    download(site.url, site.url + "next", Request(site.url + "other", meta={"notes": notes_for(site.url)}), **DIRECT)
    assert [hit.headers.get("cookie") for hit in site.hits] == [None, "visit=a/1=", None]
