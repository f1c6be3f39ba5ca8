"""How many fetches it takes to reach a site's records, `learned` against `breadth`, on a first visit.

python benchmarks/focus.py SITES     (a folder with one folder of saved pages for each site)
"""

import argparse
import json
import math
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

from harness import DEMO_SITES, measure, scratch, serving, tadoru

from crawler import settings as defaults

SHARE = 0.8  # of a site's record-bearing pages
SPARSE = 0.2  # a site counts toward the ratio if less than this share of its pages bear records


class Crawl(NamedTuple):
    pages: dict[str, list[dict[str, Any]]]  # by site, in the order of fetching
    records: set[str]


def crawl(seeds: Path, **settings: object) -> Crawl:
    """One request at a time for each site, as by default, into a new store."""
    with scratch() as folder:
        words = ("crawl", "focused", "-a", f"sites={seeds}")
        measure(tadoru(*words, CONCURRENT_REQUESTS_PER_DOMAIN=1, **settings), folder)
        measure(tadoru("export", "pages", "-o", "pages.jsonl"), folder)
        measure(tadoru("export", "records", "--all", "-o", "records.jsonl"), folder)
        pages = defaultdict(list)
        for page in sorted(rows(folder / "pages.jsonl"), key=lambda page: page["position"]):
            pages[page["site"]].append(page)
        return Crawl(pages, {identify(record) for record in rows(folder / "records.jsonl")})


def rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def identify(record: dict[str, Any]) -> str:
    return str([record.get(name) for name in ("kind", "name", "title", "employer", "normalized_address", "start")])


def fetches_needed(pages: list[dict[str, Any]], bearing: set[str]) -> int:
    positions = [page["position"] for page in pages if page["url"] in bearing]
    return positions[math.ceil(SHARE * len(bearing)) - 1]


def print_ratios(sites: dict[str, tuple[int, int, int, int]]) -> None:
    """Each site has its pages, those that bear records, and the fetches by breadth and by learning."""
    print(f"Fetches to reach {SHARE:.0%} of the pages that bear records")
    for name, row in {"site": ("pages", "bearing", "breadth", "learned"), **sites}.items():
        print(f"{name:<16}", *(f"{cell:>8}" for cell in row))
    if sparse := [needed for pages, bearing, *needed in sites.values() if 0 < bearing < SPARSE * pages]:
        by_breadth, by_learning = map(sum, zip(*sparse, strict=True))
        print(f"{len(sparse)} sparse sites: {by_breadth} against {by_learning}, {by_breadth / by_learning:.2f}x fewer")
        print(f"Geometric mean over them: {geometric_mean(breadth / learned for breadth, learned in sparse):.2f}x")


def main(sites: Path) -> None:
    with serving(sites) as server:
        keys = [url.split("/")[2] for url in server.seeds.read_text().split()[1:]]
        breadth = crawl(server.seeds, LINK_ORDER="breadth")
        learned = crawl(server.seeds)
        default = crawl(server.seeds, SITE_MAX_PAGES=defaults.SITE_MAX_PAGES, SITE_PATIENCE=defaults.SITE_PATIENCE)
    table = {}
    for name, key in zip(sorted(site.name for site in sites.iterdir() if site.is_dir()), keys, strict=True):
        bearing = {page["url"] for page in breadth.pages[key] if page["records"]}
        needed = [fetches_needed(order.pages[key], bearing) if bearing else 0 for order in (breadth, learned)]
        table[name] = (len(breadth.pages[key]), len(bearing), *needed)
    print_ratios(table)
    print(f"Default settings find {len(default.records & breadth.records)} of {len(breadth.records)} records")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sites", type=Path, nargs="?", default=DEMO_SITES)
    main(parser.parse_args().sites)
