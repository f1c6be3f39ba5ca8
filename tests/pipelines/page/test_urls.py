import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pipelines.page.urls import Base, _join, normalize

BASE = Base("http://shop.example/a/b/page.html?x=1")


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("c.html", "http://shop.example/a/b/c.html"),
        ("./", "http://shop.example/a/b/"),
        ("../../../../c/", "http://shop.example/c/"),
        ("..", "http://shop.example/a/"),
        (" /c#top\n", "http://shop.example/c"),
        ("#top", "http://shop.example/a/b/page.html?x=1"),
        ("?x=2", "http://shop.example/a/b/page.html?x=2"),
        ("..\\c.html", "http://shop.example/a/c.html"),
        ("店舗/", "http://shop.example/a/b/%E5%BA%97%E8%88%97/"),
        ("//OTHER.example:80", "http://other.example/"),
        ("https://user:secret@shop.example:443/a/../z/%2e%2e/y", "https://shop.example/y"),
        ("http://[::1]:8000/", "http://[::1]:8000/"),
        ("mailto:someone@shop.example", None),
        ("javascript:void(0)", None),
        ("file:///notes.html", None),
        ("http://shop.example:port/", None),
        ("http://[broken/", None),
    ],
)
def test_resolves_as_a_browser_does(href, url):
    assert BASE.resolve(href) == url


def test_a_query_is_in_the_encoding_of_its_page_and_a_path_in_utf8():
    assert Base("http://shop.example/", "cp932").resolve("店?q=店") == "http://shop.example/%E5%BA%97?q=%93X"


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(["..", ".", "a", "b.html", "x@y=1", "/", "/", "-", "~"]), min_size=1).map("".join))
def test_the_short_cut_for_plain_paths_agrees_with_the_parser(href):
    assume(not href.startswith("//"))
    assert BASE.resolve(href) == _join(BASE.url, href, "utf-8")


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.sampled_from(["", "//", "http://", "?"]), st.text(st.sampled_from("a.:/?#@[]%\\ 0店\ud800\0℀")))
def test_any_href_gives_a_settled_url_or_none(start, rest):
    url = BASE.resolve(start + rest)
    assert url is None or (url.isascii() and url.count("/") >= 3 and normalize(url) == url)


@settings(derandomize=True, max_examples=1000, deadline=None)
@given(st.lists(st.sampled_from(["a", "a.example/", ".", "..", "/", "?", "x=1", "&", "-", "@", "+", ","])).map("".join))
def test_the_short_cut_for_plain_urls_agrees_with_the_parser(rest):
    assert normalize(f"http://{rest}") == _join("", f"http://{rest}", "utf-8")
