"""Downloads through the project's real downloader, in the test's own process, with no frontier or store."""

import asyncio
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings

from crawler.network.notes import SiteNotes
from pipelines.sites import Seed, group_into_sites

_ALONE = {
    "TWISTED_REACTOR_ENABLED": False,
    "SCHEDULER": "scrapy.core.scheduler.Scheduler",
    "ITEM_PIPELINES": {},
    "SPIDER_MIDDLEWARES": {},
    "EXTENSIONS": {},
    "SPIDER_MODULES": [],
    "DOWNLOAD_DELAY": 0,
    "AUTOTHROTTLE_ENABLED": False,
}


def notes_for(*seeds):
    return SiteNotes(group_into_sites(Seed(url) for url in seeds)[0])


def with_engine(work, **overrides):
    """The result of `await work(engine)`."""
    results = []

    class Probe(Spider):
        name = "probe"

        async def start(self):
            results.extend(await asyncio.gather(work(self.crawler.engine), return_exceptions=True))
            return
            yield

    async def crawl():
        await AsyncCrawlerRunner(settings).crawl(Probe)

    settings = Settings()
    settings.setmodule("crawler.settings")
    settings.update(_ALONE | overrides)
    asyncio.run(crawl())
    if isinstance(results[0], BaseException):
        raise results[0]
    return results[0]


def download(*wanted, notes=None, together=False, **settings):
    """A response or an exception for each URL or Request. The first is the site's seed."""
    requests = [Request(each) if isinstance(each, str) else each for each in wanted]
    notes = notes or notes_for(requests[0].url)
    for request in requests:
        request.meta.setdefault("notes", notes)

    async def work(engine):
        results = []
        for batch in [requests] if together else [[request] for request in requests]:
            results += await asyncio.gather(*map(engine.download_async, batch), return_exceptions=True)
        return results

    return with_engine(work, **settings)


def outcomes(*wanted, **choices):
    """A status, or the words of a failure, for each."""
    return [getattr(result, "status", None) or str(result) for result in download(*wanted, **choices)]


def stub_resolver(monkeypatch, names):
    """Only `names` resolve, each to a list of addresses or to what a function returns."""

    def getaddrinfo(host, port, *_, **__):
        if host not in names:
            raise socket.gaierror(socket.EAI_NONAME, "not in the stub")
        addresses = names[host]() if callable(names[host]) else names[host]
        return [
            (socket.AF_INET6 if ":" in a else socket.AF_INET, socket.SOCK_STREAM, 6, "", (a, port)) for a in addresses
        ]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)


@contextmanager
def raw_server(talk):
    """The URL of a loopback server that calls `talk(socket, request_head)` for each connection."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                talk(self.request, self.request.recv(65536))

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/"
        finally:
            server.shutdown()
