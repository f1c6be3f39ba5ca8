import gzip

from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.frontier.sitemaps import read_sitemap

XML = b"""<?xml version="1.0"?><urlset><url><loc> http://a.example/?x=1&amp;y=2 </loc>
<image:image><image:loc>http://a.example/photo</image:loc></image:image></url>
<url><sm:loc><![CDATA[http://a.example/?x=1&copy=2]]></sm:loc></url><url><lo"""
URLS = ["http://a.example/?x=1&y=2", "http://a.example/?x=1&copy=2"]


def test_a_cut_file_gives_the_pages_before_the_cut():
    assert read_sitemap(XML) == read_sitemap(gzip.compress(XML)) == (URLS, False)


def test_plain_text_and_indexes():
    assert read_sitemap("\ufeffhttp://a.example/1\r\nhttp://a.example/2\r\n".encode()).urls[1] == "http://a.example/2"
    assert read_sitemap(b"<sitemapindex><sitemap><loc>http://a.example/1.xml</loc>").is_index


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([b"", b"\x1f\x8b", b"<loc>"]), st.binary())
def test_any_bytes_are_read(start, rest):
    assert all(read_sitemap(start + rest).urls)
