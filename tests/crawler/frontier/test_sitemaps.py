import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.frontier.sitemaps import read_sitemap

XML = b"""<?xml version="1.0"?><urlset><url><loc> http://a.example/?x=1&amp;y=2 </loc>
<image:image><image:loc>http://a.example/photo</image:loc></image:image></url>
<url><sm:loc><![CDATA[http://a.example/?x=1&copy=2]]></sm:loc></url><url><lo"""
URLS = ["http://a.example/?x=1&y=2", "http://a.example/?x=1&copy=2"]


def hrefs(body):
    return list(read_sitemap(body)[0])


@pytest.mark.parametrize(
    "body",
    [
        XML,
        b"  \r\n" * 500 + XML,
        XML.replace(b"&amp;", b"&"),
        XML.replace(b"<url>", b"<!-- <url><loc>http://a.example/old</loc></url> --><url>"),
        XML.replace(b"<loc>", b'<loc xml:space="default"><!-- generated -->'),
        XML.decode().encode("utf-16"),
        gzip.compress(XML),
        gzip.compress(XML)[:-6],
        gzip.compress(XML) + b"<!-- 0.02 s -->",
        gzip.compress(XML[:100]) + gzip.compress(XML[100:]),
    ],
    ids=lambda _: "",
)
def test_an_untidy_or_cut_file_gives_its_pages(body):
    assert hrefs(body) == URLS


def test_a_declared_encoding_is_used():
    xml = '<?xml version="1.0" encoding="Shift_JIS"?><urlset><url><loc>/店舗 一覧/</loc></url></urlset>'
    assert hrefs(xml.encode("cp932")) == ["/店舗 一覧/"]


def test_plain_text_and_indexes():
    assert hrefs("\ufeffhttp://a.example/1\r\n http://a.example/2\r\n".encode())[1] == "http://a.example/2"
    assert read_sitemap(b"\n" * 3000 + b"<sitemapindex><sitemap><loc>1.xml</loc>") == ({"1.xml": ""}, True)


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><link>/</link><item><title><![CDATA[朗読会]]></title><link>/e?a=1&amp;b=2</link></item>",
        '<rdf:RDF><items/><item rdf:about="x"><title>朗読会</title><link>/e?a=1&amp;b=2</link></item>',
        '<feed><entry><title type="text">朗読会</title><link rel="edit" href="/x"/><link href="/e?a=1&amp;b=2"/>',
    ],
)
def test_a_feed_gives_its_entries_with_their_titles(feed):
    assert read_sitemap(feed.encode()) == ({"/e?a=1&b=2": "朗読会"}, False)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([b"", b"\x1f\x8b", b"<loc>", b"<item><link "]), st.binary())
def test_any_bytes_are_read(start, rest):
    assert all(hrefs(start + rest))
