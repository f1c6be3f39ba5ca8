"""Only loopback is ever connected to here. Other ranges are tested as pure functions."""

import asyncio
from ipaddress import IPv4Address

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy import Request

from crawler.network.addresses import PrivateAddress, Resolver, is_plainly_private, is_public, private_hosts_of
from pipelines.sites import StopReason
from tests.support.downloads import download, notes_for, outcomes, stub_resolver
from tests.support.web import Reply

NOT_PUBLIC = """
    127.0.0.1 127.8.9.1 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 0.1.2.3
    192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fd12::1 fec0::1
    ff02::1 ff0e::1 ::ffff:127.0.0.1 ::ffff:a01:203 ::127.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1
    127.1 2130706433 0177.0.0.1 127.0.0.1.
""".split()


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_an_address_that_is_not_public(address):
    assert not is_public(address)
    assert is_plainly_private(address)


@pytest.mark.parametrize("address", ["93.184.215.14", "172.32.0.1", "2606:2800::1", "64:ff9b::93.184.215.14"])
def test_a_public_address(address):
    assert is_public(address)
    assert not is_plainly_private(address)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 2**32 - 1))
def test_an_ipv6_wrapping_changes_nothing(number):
    address = IPv4Address(number)
    wrapped = [f"::ffff:{address}", f"64:ff9b::{address}", f"2002:{number >> 16:x}:{number & 0xFFFF:x}::1"]
    assert {is_public(form) for form in wrapped} == {is_public(str(address))}


@pytest.mark.parametrize(
    ("seed", "hosts"),
    [
        ("http://shop.example/", set()),
        ("http://localhost.shop.example/", set()),
        ("http://10.0.0.5:8000/", {"10.0.0.5"}),
        ("http://[fd00::5]/", {"fd00::5"}),
        ("http://shop.localhost/", {"shop.localhost"}),
        ("http://localhost:8000/", {"localhost", "127.0.0.1", "::1"}),
    ],
)
def test_the_private_hosts_that_a_seed_opens(seed, hosts):
    assert private_hosts_of(notes_for(seed).site) == hosts


def test_every_answer_of_the_resolver_is_checked(monkeypatch):
    answers = iter([["93.184.215.14"], ["127.0.0.1"], ["93.184.215.14", "10.0.0.1"], ["::ffff:127.0.0.1"]])
    stub_resolver(monkeypatch, {"rebinding.test": lambda: next(answers)})

    async def look_up_four_times():
        resolver = Resolver(public_only=True)
        return [(await asyncio.gather(resolver.resolve("rebinding.test"), return_exceptions=True))[0] for _ in range(4)]

    first, *later = asyncio.run(look_up_four_times())
    assert [found["host"] for found in first] == ["93.184.215.14"]
    assert [type(result) for result in later] == [PrivateAddress] * 3


def test_a_seed_opens_its_own_host_and_no_other(serve):
    site, inner = serve({"/": "ok"}), serve({"*": "secret"})
    other_port = serve({"/": "ok"}, host=site.host)
    assert outcomes(site.url, other_port.url, inner.url) == [200, 200, "private address"]
    assert inner.hits == []


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "127.1", "2130706433", "inner.test"])
def test_no_spelling_reaches_loopback_from_a_public_site(serve, monkeypatch, host):
    inner = serve({"*": "secret"}, host="127.0.0.1")
    stub_resolver(monkeypatch, {"inner.test": ["127.0.0.1"]})
    (refusal,) = download(inner.url.replace("127.0.0.1", host), notes=notes_for("http://shop.test/"))
    assert (refusal.reason, refusal.verdict) == ("private address", StopReason.BLOCKED)
    assert inner.hits == []


def test_a_seed_whose_name_resolves_to_loopback_needs_the_setting(serve, monkeypatch):
    site = serve({"/": "ok"})
    stub_resolver(monkeypatch, {"intranet.test": [site.host]})
    url = site.url.replace(site.host, "intranet.test")
    assert outcomes(url) == ["private address"]
    assert site.hits == []
    assert outcomes(url, PRIVATE_HOSTS="intranet.test") == [200]


def test_an_open_connection_is_not_lent_to_another_site(serve):
    site = serve({"*": "ok"})
    intruder = Request(site.url + "other", meta={"notes": notes_for("http://shop.test/")})
    assert outcomes(site.url, intruder, ROBOTSTXT_OBEY=False) == [200, "private address"]
    assert site.fetched == ["/"]


def test_robots_txt_cannot_redirect_inward(serve):
    inner = serve({"*": "secret"})
    site = serve({"/robots.txt": Reply(status=302, headers={"Location": inner.url})})
    assert outcomes(site.url) == ["private address"]
    assert inner.hits == []


def test_the_rule_holds_through_a_proxy(serve, monkeypatch):
    proxy = serve({"*": "ok"})
    stub_resolver(monkeypatch, {"inner.test": ["127.0.0.1"]})
    monkeypatch.setenv("http_proxy", proxy.url.replace("//", "//me:secret@"))
    urls = ("http://shop.test/", "http://inner.test/", f"http://{proxy.key}/inner")
    assert outcomes(*urls) == [200, "private address", "private address"]
    assert proxy.fetched == ["http://shop.test/robots.txt", "http://shop.test/"]
    assert proxy.hits[1].headers["proxy-authorization"] == "Basic bWU6c2VjcmV0"
