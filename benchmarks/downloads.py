"""The CPU cost of downloading alone: Tadoru's downloader and handler against Scrapy's own.

    python benchmarks/downloads.py SITES

SITES holds one folder of saved pages per site, as for serve.py. Every page is fetched and none is parsed.
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from pathlib import Path
from urllib.parse import quote

from harness import FLAT_OUT, serving
from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from scrapy.settings import Settings, default_settings

from crawler.network.notes import SiteNotes
from pipelines.sites import Seed, group_into_sites

DOWNLOADS_ONLY = FLAT_OUT | {
    "SCHEDULER": default_settings.SCHEDULER,
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
    "LOG_LEVEL": "ERROR",
}
TWISTED = {"DOWNLOAD_HANDLERS": {"http": default_settings.DOWNLOAD_HANDLERS_BASE["http"]}}
SLOTS = {"DOWNLOADER": default_settings.DOWNLOADER}
STOCK_MIDDLEWARES = {
    "DOWNLOADER_MIDDLEWARES_BASE": default_settings.DOWNLOADER_MIDDLEWARES_BASE,
    "COOKIES_ENABLED": False,
}
VARIANTS = {
    "Scrapy's middlewares, downloader and handler": STOCK_MIDDLEWARES | SLOTS | TWISTED,
    "Scrapy's downloader and handler": SLOTS | TWISTED,
    "Scrapy's downloader": SLOTS,
    "Tadoru": {},
}


class Fetcher(Spider):
    name = "fetcher"
    root: Path
    seeds: Path
    pages = 0

    async def start(self) -> AsyncIterator[Request]:
        folders = sorted(folder for folder in self.root.iterdir() if folder.is_dir())
        requests = []
        for folder, seed in zip(folders, self.seeds.read_text().split()[1:], strict=True):
            notes = SiteNotes(group_into_sites([Seed(seed)])[0])
            paths = (quote(file.relative_to(folder).as_posix()) for file in folder.rglob("*.htm*") if file.is_file())
            requests += [
                Request(f"http://{notes.site.key}/{path}", meta={"notes": notes}, dont_filter=True) for path in paths
            ]
        self.started = time.process_time()
        for request in requests:
            self.crawler.engine.crawl(request)
        return
        yield

    def parse(self, response: Response) -> None:
        self.pages += response.status == 200

    def closed(self, reason: str) -> None:
        print(self.pages, 1000 * (time.process_time() - self.started) / self.pages)


def fetch_all(root: Path, seeds: Path, variant: str) -> None:
    settings = Settings()
    settings.setmodule("crawler.settings")
    settings.update(DOWNLOADS_ONLY | VARIANTS[variant] | {"REDIRECT_ENABLED": False, "METAREFRESH_ENABLED": False})
    process = AsyncCrawlerProcess(settings)
    process.crawl(Fetcher, root=root, seeds=seeds)
    process.start()


def compare(root: Path, rounds: int) -> None:
    with serving(root) as server:
        command = [sys.executable, __file__, root, "--seeds", server.seeds, "--variant"]
        runs = [[subprocess.check_output([*command, variant]).split() for variant in VARIANTS] for _ in range(rounds)]
    for variant, results in zip(VARIANTS, zip(*runs, strict=True), strict=True):
        cost = statistics.median(float(milliseconds) for _, milliseconds in results)
        print(f"{variant:<46}{int(results[0][0]):>6} pages {cost:6.2f} ms of CPU a page")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("root", type=Path, metavar="SITES")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seeds", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--variant", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.variant:
        fetch_all(arguments.root, arguments.seeds, arguments.variant)
    else:
        compare(arguments.root, arguments.rounds)
