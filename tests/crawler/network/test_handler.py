import gzip
import socket
import time
import tracemalloc
import zlib

import brotli
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy import Request, signals
from scrapy.http import HtmlResponse

from crawler.network.reading import mended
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
        ("image/png", PAGE, False),
        ("text/html", b"GIF89a", False),
    ],
)
def test_what_is_a_page(serve, content_type, body, is_page):
    (result,) = download(serve({"/": Reply(body, headers={"Content-Type": content_type})}).url, **DIRECT)
    assert (isinstance(result, HtmlResponse) and result.body == body) if is_page else result.reason == "not a page"


def test_a_data_file_may_be_larger_than_a_page(serve):
    rows = b"name,address\n" * 1000
    plain = {"Content-Type": "text/csv"}
    site = serve(
        {
            "/a.csv": Reply(rows, headers=plain),
            "/packed.csv": Reply(gzip.compress(rows), headers=plain | {"Content-Encoding": "gzip"}),
            "/huge.csv": Reply(rows * 2, headers=plain),
            "/a.html": Reply(rows),
        }
    )
    results = outcomes(*(site.url + path[1:] for path in site.pages), DOWNLOAD_MAXSIZE=5000, **DIRECT)
    assert results == [200, 200, "too large", "too large"]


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


def reply(*lines, body=PAGE, status=b"HTTP/1.1 200 OK"):
    return b"\r\n".join([status, b"Content-Type: text/html", *lines, b"", body])


def packed(encoding, body):
    return reply(b"Content-Encoding: " + encoding, b"Content-Length: %d" % len(body), body=body)


LENGTH = b"Content-Length: %d" % len(PAGE)
CHUNKED, CHUNKS = b"Transfer-Encoding: chunked", b"%x\r\n%b\r\n0\r\n\r\n" % (len(PAGE), PAGE)
UNTIDY = {
    "bare line feeds": b"HTTP/1.0 200 OK\nContent-Type: text/html\n\n" + PAGE,
    "no reason": reply(status=b"HTTP/1.1 200"),
    "odd status line": reply(status=b"\r\nhttp/1.1  200 \x90\xb3\x8f\xed"),
    "early hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + reply(),
    "bytes in values": reply(b"X-Name: \x93\x8c\x01\x00", b"Set-Cookie: \x93=\x8c; ;=", b"Set-Cookie: name=\x93\x8c"),
    "long header": reply(b"Content-Security-Policy: " + b"a" * 100_000),
    "many headers": reply(*[b"X-A: b"] * 500),
    "two types": reply(b"Content-Type: text/html"),
    "no colon": reply(b"no-cache", LENGTH),
    "bad names": reply(b"Last Modified: today", b": nameless", b"\x93\x8c: a", b"Pragma : no-cache", LENGTH),
    "folded": reply(b"X-A: b", b"\tc", LENGTH),
    "length twice": reply(LENGTH, LENGTH.lower()),
    "length as a list": reply(LENGTH + b", %d" % len(PAGE)),
    "length is no number": reply(b"Content-Length: unknown"),
    "bytes after the body": reply(LENGTH, body=PAGE + b"<!-- 0.02 s -->"),
    "length and chunks": reply(b"Content-Length: 5", CHUNKED, body=CHUNKS),
    "chunked twice": reply(CHUNKED, CHUNKED, body=CHUNKS),
    "bytes after the chunks": reply(CHUNKED, body=CHUNKS + b"<!-- 0.02 s -->"),
    "chunk extension and trailer": reply(CHUNKED, body=b"%x;a=b\r\n%b\r\n0\r\nX-A: b\r\n\r\n" % (len(PAGE), PAGE)),
    "identity transfer": reply(b"Transfer-Encoding: identity", LENGTH),
    "charset as encoding": packed(b"UTF-8", PAGE),
    "x-gzip": packed(b"X-GZIP", gzip.compress(PAGE)),
    "bytes after gzip": packed(b"gzip", gzip.compress(PAGE) + b"<!-- 0.02 s -->"),
    "gzip in two members": packed(b"gzip", gzip.compress(PAGE[:9]) + gzip.compress(PAGE[9:])),
    "gzip without its checksum": packed(b"gzip", gzip.compress(PAGE)[:-8]),
    "deflate": packed(b"deflate", zlib.compress(PAGE)),
    "raw deflate": packed(b"deflate", zlib.compress(PAGE, wbits=-15)),
}


@pytest.mark.parametrize("piece", [MEGABYTE, 7], ids=["whole", "in pieces"])
def test_untidy_servers_are_understood(piece):
    answers = list(UNTIDY.values())

    def talk(connection, head):
        answer = answers[int(head.split()[1][1:])]
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start in range(0, len(answer), piece):
            connection.sendall(answer[start : start + piece])

    with raw_server(talk) as url:
        results = download(*(f"{url}{number}" for number in range(len(answers))), **DIRECT)
    pages = [result.body if isinstance(result, HtmlResponse) else result for result in results]
    assert dict(zip(UNTIDY, pages, strict=True)) == dict.fromkeys(UNTIDY, PAGE)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.binary(max_size=30) | st.sampled_from([LENGTH, CHUNKED, b" folded", b"A : b"])))
def test_a_mended_head_needs_no_more_mending(lines):
    head = mended(reply(*lines, body=b""))
    assert mended(head) == head
    assert head.index(b"\r\n\r\n") == len(head) - 4


@pytest.mark.parametrize(
    "answer", [b"SSH-2.0\r\n\r\n", reply(LENGTH, b"Content-Length: 5"), reply(b"X-A: " + b"a" * MEGABYTE)], ids=range(3)
)
def test_what_cannot_be_understood_is_a_failure(answer):
    with raw_server(lambda connection, _: connection.sendall(answer)) as url:
        assert outcomes(url, **DIRECT)[0].startswith("broken answer")


def test_an_error_keeps_its_status_whatever_its_body():
    answers = iter([b"Content-Encoding: gzip", b"Content-Length: 999"])
    with raw_server(lambda connection, _: connection.sendall(reply(next(answers), status=b"HTTP/1.1 404 No"))) as url:
        assert outcomes(url, url, **DIRECT) == [404, 404]


def test_a_body_that_is_cut_short_can_be_allowed():
    with raw_server(lambda connection, _: connection.sendall(reply(b"Content-Length: 999"))) as url:
        (response,) = download(url, DOWNLOAD_FAIL_ON_DATALOSS=False, **DIRECT)
    assert (response.body, response.flags) == (PAGE, ["dataloss"])


def test_download_settings_are_those_of_scrapy(serve, caplog):
    site = serve({"/": "x" * 100})
    login = {"HTTPAUTH_USER": "me", "HTTPAUTH_PASS": "secret", "HTTPAUTH_DOMAIN": site.key}
    (response,) = download(site.url, DOWNLOAD_WARNSIZE=50, COMPRESSION_ENABLED=False, **login, **DIRECT)
    assert site.hits[0].headers["authorization"] == "Basic bWU6c2VjcmV0"
    assert "accept-encoding" not in site.hits[0].headers
    assert "warn size (50)" in caplog.text
    assert (str(response.ip_address), response.protocol) == (site.host, "HTTP/1.1")


def test_an_extension_hears_the_downloader(serve):
    site, heard = serve({"/": "ok"}), []
    names = ["request_reached_downloader", "headers_received", "bytes_received", "request_left_downloader"]

    def listener_for(name):
        return lambda: heard.append(name)

    listeners = {name: listener_for(name) for name in names}

    async def work(engine):
        for name, listener in listeners.items():
            engine.signals.connect(listener, getattr(signals, name))
        await engine.download_async(Request(site.url))

    with_engine(work, **DIRECT)
    assert heard == names


def test_an_unknown_name_is_reported(monkeypatch):
    stub_resolver(monkeypatch, {})
    assert outcomes("http://nowhere.test/", **DIRECT) == ["no address found for nowhere.test"]


def test_cookies_stay_within_their_visit(serve):
    site = serve({"/": Reply("ok", headers={"Set-Cookie": "visit=a/1=; Path=/"}), "*": "ok"})
    download(site.url, site.url + "next", Request(site.url + "other", meta={"notes": notes_for(site.url)}), **DIRECT)
    assert [hit.headers.get("cookie") for hit in site.hits] == [None, "visit=a/1=", None]


def test_a_users_cookies_join_those_of_the_site(serve):
    site = serve({"/": Reply("ok", headers={"Set-Cookie": 'visit="a b"'}), "*": "ok"})
    download(site.url, Request(site.url + "next", headers={"Cookie": "age=20"}, cookies={"lang": "ja"}), **DIRECT)
    assert site.hits[1].headers["cookie"] == 'visit="a b"; age=20; lang=ja'
