"""Waits are checked only from below, which a busy machine cannot break."""

import asyncio
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy import Request
from scrapy.http import Response

from crawler.network.downloader import retry_after
from crawler.network.subrequests import download_for
from pipelines.sites import StopReason
from tests.support.downloads import download, notes_for, outcomes, stub_resolver, with_engine
from tests.support.web import Reply


def in_turn(*replies):
    """Each reply once, and the last one from then on."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def span(*sites):
    """From the first request, which was answered before the next was sent, to the last."""
    times = [hit.time for site in sites for hit in site.hits]
    return max(times) - min(times)


def test_neither_autothrottle_nor_jitter_lowers_a_crawl_delay(serve):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 0.3", "*": "ok"})
    eager = {"AUTOTHROTTLE_ENABLED": True, "AUTOTHROTTLE_START_DELAY": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 8}
    assert outcomes(*(f"{site.url}{n}" for n in range(4)), together=True, **eager) == [200] * 4
    assert span(site) > 3.5 * 0.3


def test_autothrottle_slows_down_for_a_slow_host(serve):
    site = serve({"*": Reply("ok", delay=0.3)})

    async def delay_after_one_page(engine):
        await engine.download_async(Request(site.url, meta={"notes": notes_for(site.url)}))
        return engine.downloader.slots[site.host].delay

    assert with_engine(delay_after_one_page, AUTOTHROTTLE_ENABLED=True, AUTOTHROTTLE_START_DELAY=0) >= 0.3


def test_ports_and_the_www_twin_share_one_delay(serve, monkeypatch):
    one = serve({"*": "ok"})
    two = serve({"*": "ok"}, host=one.host)
    names = {"shop.test": [one.host], "www.shop.test": [one.host]}
    stub_resolver(monkeypatch, names)
    urls = [site.url.replace(one.host, name) for site in (one, two) for name in names]
    steady = {"DOWNLOAD_DELAY": 0.3, "DOWNLOAD_DELAY_JITTER": 0, "ROBOTSTXT_OBEY": False}
    assert outcomes(*urls, together=True, PRIVATE_HOSTS=list(names), **steady) == [200] * 4
    assert span(one, two) > 2.5 * 0.3


def test_a_host_gets_no_more_requests_at_once_than_the_setting(serve):
    site = serve({"*": Reply("ok", delay=0.2)})
    download(
        *(f"{site.url}{n}" for n in range(6)), together=True, ROBOTSTXT_OBEY=False, CONCURRENT_REQUESTS_PER_DOMAIN=2
    )
    assert span(site) >= 0.4


def test_retry_after_holds_the_requests_already_in_line(serve):
    site = serve({"*": in_turn(Reply(status=429, headers={"Retry-After": 2}), "ok")})
    assert outcomes(site.url, site.url + "next", together=True, ROBOTSTXT_OBEY=False) == [200, 200]
    assert site.hits[1].time - site.hits[0].time >= 2


def test_each_503_doubles_the_wait_until_the_host_is_left(serve):
    site = serve({"*": Reply(status=503)})
    first, second = download(site.url, site.url + "next", ROBOTSTXT_OBEY=False, HOST_MAX_WAIT=3)
    times = [hit.time for hit in site.hits]
    assert len(times) == 3
    assert times[1] - times[0] >= 1
    assert times[2] - times[1] >= 2
    assert (first.status, second.verdict, second.final) == (503, StopReason.BLOCKED, True)


def test_a_wait_that_is_too_long_is_not_cut_short_and_spares_other_hosts(serve):
    busy, other = serve({"*": Reply(status=503, headers={"Retry-After": 86400})}), serve({"*": "ok"})
    refusal, response = download(busy.url, other.url, ROBOTSTXT_OBEY=False, PRIVATE_HOSTS=other.host)
    assert (refusal.verdict, busy.fetched, response.status) == (StopReason.BLOCKED, ["/"], 200)


def test_subrequests_in_line_at_one_host_leave_room_for_other_hosts(serve):
    site = serve({"*": "ok"})

    async def is_full_with_subrequests(engine):
        page = Request(site.url, meta={"notes": notes_for(site.url)})
        subrequests = [asyncio.ensure_future(download_for(engine, Request(f"{site.url}{n}"), page)) for n in range(3)]
        await asyncio.sleep(0)
        is_full = engine.downloader.needs_backout()
        await asyncio.gather(*subrequests)
        return is_full

    assert not with_engine(is_full_with_subrequests, CONCURRENT_REQUESTS=2)


def test_a_fast_stop_drops_a_request_that_is_waiting(serve):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 100"})

    async def stop_while_waiting(engine):
        waiting = asyncio.ensure_future(engine.download_async(Request(site.url, meta={"notes": notes_for(site.url)})))
        started = time.monotonic()
        while not site.hits and time.monotonic() - started < 20:
            await asyncio.sleep(0.05)
        await engine.downloader.stop()
        await asyncio.wait([waiting], timeout=20)
        return waiting.cancelled()

    assert with_engine(stop_while_waiting)
    assert site.fetched == ["/robots.txt"]


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("120", 120), ("Thu, 01 Oct 2020 10:01:30 GMT", 90), ("Thu, 01 Oct 2020 09:00:00 GMT", 0), ("-5", 0), ("soon", 0)],
)
def test_retry_after(value, seconds):
    headers = {"Retry-After": value, "Date": "Thu, 01 Oct 2020 10:00:00 GMT"}
    assert retry_after(Response("http://shop.test/", headers=headers)) == seconds


@settings(derandomize=True, deadline=None)
@given(st.binary() | st.from_regex(rb"Thu, \d{1,3} Oct \d{1,12} \d\d:\d\d:\d\d [+-]\d{1,12}", fullmatch=True))
def test_any_retry_after_is_a_wait(value):
    assert retry_after(Response("http://shop.test/", headers={"Retry-After": value})) >= 0
