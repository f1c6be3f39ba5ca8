#!/usr/bin/env python3
"""Tadoru's whole job against its peers' partial ones, in turn on the same sites.

    python benchmarks/speed.py                  # the demo sites
    python benchmarks/speed.py SITES            # any folder of saved sites, one folder each

Times are wall seconds, start-up included: the median of the rounds. "CPU" is the command's CPU seconds.
Crawlee needs `pip install '.[benchmarks]'`.
"""

import argparse
import json
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from urllib.parse import unquote, urlsplit

from harness import DEMO_SITES, HERE, Cost, measure, saved_pages, scratch, serving, tadoru, write_warc

Contender = Callable[[Path], list[str]]


def stock(seeds: Path) -> list[str]:
    spider = str(HERE / "stock_spider.py")
    return [sys.executable, "-m", "scrapy", "runspider", spider, "-a", f"sites={seeds}", "-O", "out.jsonl"]


def crawlee(seeds: Path) -> list[str]:
    return [sys.executable, str(HERE / "crawlee_spider.py"), str(seeds)]


def focused(seeds: Path) -> list[str]:
    return tadoru("crawl", "focused", "-a", f"sites={seeds}", "-O", "out.jsonl")


def fleet(seeds: Path) -> list[str]:
    return tadoru("fleet", "-j", 2, "-a", f"sites={seeds}", "-O", "out.jsonl", CONCURRENT_REQUESTS=16)


def crawl(contender: Contender, sites: Path) -> tuple[Cost, int]:
    """Its cost, and how many pages the server gave it."""
    with scratch() as folder, serving(sites) as server:
        cost = measure(contender(server.seeds), folder)
    return cost, server.served.get("200", 0)


def archive_what_is_crawled(sites: Path, target: Path) -> int:
    """Write a WARC of the pages that a live crawl reaches, and give their number."""
    with scratch() as folder, serving(sites) as server:
        measure(focused(server.seeds), folder)
        measure(tadoru("export", "pages", "-o", "pages.jsonl"), folder)
        hosts = [urlsplit(url).netloc for url in server.seeds.read_text().split()[1:]]
        pages = map(json.loads, (folder / "pages.jsonl").read_bytes().splitlines())
    names = dict(zip(hosts, sorted(site.name for site in sites.iterdir() if site.is_dir()), strict=True))
    bodies, reached = dict(saved_pages(sites)), []
    for page in pages:
        url = urlsplit(page["url"])
        saved = f"http://{names[url.netloc]}{unquote(url.path)}" + "index.html" * url.path.endswith("/")
        if page["status"] == 200 and saved in bodies:
            reached.append((page["url"], bodies[saved]))
    write_warc(reached, target)
    return len(reached)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sites", type=Path, nargs="?", default=DEMO_SITES)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    results: dict[str, list[tuple[Cost, int]]] = defaultdict(list)
    with scratch() as work:
        doubled, warc = work / "doubled", work / "pages.warc.gz"
        for site in (site for site in args.sites.iterdir() if site.is_dir()):
            for copy in ("a", "b"):
                shutil.copytree(site, doubled / f"{copy}-{site.name}")
        archived = archive_what_is_crawled(args.sites, warc)
        for _ in range(args.rounds):
            results["stock Scrapy spider"].append(crawl(stock, args.sites))
            results["crawl focused"].append(crawl(focused, args.sites))
            with scratch() as folder:
                cost = measure(tadoru("crawl", "saved", "-a", f"source={warc}", "-O", "out.jsonl"), folder)
            results["crawl saved"].append((cost, archived))
            if find_spec("crawlee"):
                results["Crawlee, two copies"].append(crawl(crawlee, doubled))
            results["fleet -j 2, two copies"].append(crawl(fleet, doubled))
    report(results)


def report(results: dict[str, list[tuple[Cost, int]]]) -> None:
    seconds = {name: median(cost.seconds for cost, _ in rounds) for name, rounds in results.items()}
    print(f"{'':26}{'seconds':>8}{'CPU':>8}{'pages':>8}   rounds")
    for name, rounds in results.items():
        cpu, times = median(cost.cpu_seconds for cost, _ in rounds), (f"{cost.seconds:.2f}" for cost, _ in rounds)
        print(f"{name:26}{seconds[name]:8.2f}{cpu:8.2f}{rounds[0][1]:8}   {' '.join(times)}")
    print()
    for ours, theirs in (
        ("crawl focused", "stock Scrapy spider"),
        ("fleet -j 2, two copies", "Crawlee, two copies"),
        ("crawl saved", "crawl focused"),
    ):
        ratio = f"{seconds[theirs] / seconds[ours]:.2f}x" if theirs in seconds else "not measured: it is not installed"
        print(f"{ours} against {theirs}: {ratio}")


if __name__ == "__main__":
    main()
