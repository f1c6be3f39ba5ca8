"""Archives and folders as people have them."""

import gzip
from email.message import EmailMessage

import brotli
import pytest

from crawler.archives import read_archive
from crawler.archives.warc import zstd
from tests.support.files import warc_record, zip_of

URL, PAGE = "http://shop.example/list/", "<!doctype html>\n<p>店舗の一覧です。".encode()
RECORDS = [warc_record(URL + str(number), PAGE) for number in range(3)]
PAGES = [(URL + str(number), PAGE) for number in range(3)]


def pages_in(source, files):
    for name, content in files.items():
        (source.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (source.parent / name).write_bytes(content)
    return [(saved.capture.url, saved.fault or saved.capture.body) for saved in read_archive(source, 1000)]


def with_dictionary(records):
    dictionary = zstd.train_dict([warc_record(URL + str(number), PAGE * number) for number in range(99)], 1024)
    packed = zstd.compress(dictionary.dict_content)
    frames = b"".join(zstd.compress(record, zstd_dict=dictionary) for record in records)
    return b"\x5d\x2a\x4d\x18" + len(packed).to_bytes(4, "little") + packed + frames


@pytest.mark.parametrize(
    "pack",
    [
        lambda records: gzip.compress(b"".join(records)),
        lambda records: b"".join(map(gzip.compress, records)),
        lambda records: zstd.compress(b"".join(records)),
        with_dictionary,
        lambda records: zip_of({"archive/a.warc.gz": gzip.compress(records[0]), "b.warc": b"".join(records[1:])}),
    ],
)
def test_a_packed_warc(tmp_path, pack):
    assert pages_in(tmp_path / "pages", {"pages": pack(RECORDS)}) == PAGES


def test_a_download_that_was_cut_keeps_its_whole_records(tmp_path, caplog):
    cut = b"".join(map(gzip.compress, RECORDS))[:-30]
    assert pages_in(tmp_path / "a.warc.gz", {"a.warc.gz": cut})[:2] == PAGES[:2]
    assert "damaged" in caplog.text


@pytest.mark.parametrize(("method", "pack"), [("br", brotli.compress), ("zstd", zstd.compress)])
def test_packed_bodies(tmp_path, method, pack):
    bodies = (pack(PAGE), PAGE, pack(PAGE * 100_000))
    records = b"".join(warc_record(URL, body, head=f"Content-Encoding: {method}") for body in bodies)
    assert pages_in(tmp_path / "a.warc", {"a.warc": records}) == [(URL, PAGE), (URL, PAGE), (URL, "too large")]


def test_a_revisit_has_the_body_of_the_record_that_it_repeats(tmp_path):
    digest = "WARC-Payload-Digest: sha1:A\r\n"
    records = warc_record(URL, PAGE, more=digest) + warc_record(URL + "copy", b"", kind="revisit", more=digest)
    assert pages_in(tmp_path / "a.warc", {"a.warc": records}) == [(URL, PAGE), (URL + "copy", PAGE)]


def single_file():
    message = EmailMessage()
    message.add_related(PAGE, "text", "html", headers=[f"Content-Location: {URL}"])
    return message.as_bytes()


@pytest.mark.parametrize(
    ("files", "url"),
    [
        ({"hts-log.txt": b"", "index.html": PAGE, "shop.example/list/index.html": PAGE}, URL + "index.html"),
        ({"shop.example/a1b2.html": PAGE + b"<!-- Mirrored from shop.example/a?p=2 by HTTrack -->"}, "http://shop.example/a?p=2"),
        ({"10月/a.html": f"<!-- saved from url=(0025){URL} -->".encode(), "10月/a_files/ad.html": PAGE}, URL),
        ({"a.html": f'<link href="{URL}" rel="canonical">'.encode()}, URL),
        ({"shop.example/a.html": b"<!-- saved from url=(0021)http://other.example/ -->"}, "http://shop.example/a.html"),
        ({"a.mhtml": single_file()}, URL),
        ({"a.csv": b"a,b", "a.js": b"run()", "a.css": b"p {}"}, "http://file.invalid/a.csv"),
        ({"old/a.warc": RECORDS[0]}, URL + "0"),
    ],
)  # fmt: skip
def test_the_url_of_a_saved_file(tmp_path, files, url):
    found = pages_in(tmp_path / "saved", {f"saved/{name}": content for name, content in files.items()})
    assert [address for address, _ in found] == [url]
