#!/usr/bin/env python3
"""What a second crawl of unchanged sites costs, and whether it gives the same feed.

python benchmarks/revisit.py [SITES]
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from harness import DEMO_SITES, measure, scratch, serving, tadoru


def crawl_repeatedly(sites: Path, crawls: int) -> tuple[int, list[float], list[list[dict[str, object]]]]:
    """The bytes served in all, and each crawl's time and feed."""
    seconds, feeds = [], []
    with scratch() as folder, serving(sites) as server:
        for _ in range(crawls):
            command = tadoru("crawl", "focused", "-a", f"sites={server.seeds}", "-O", "out.jsonl")
            seconds.append(measure(command, folder).seconds)
            feeds.append([json.loads(line) for line in (folder / "out.jsonl").read_bytes().splitlines()])
    return server.served["bytes"], seconds, feeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sites", type=Path, nargs="?", default=DEMO_SITES)
    sites = parser.parse_args().sites
    # The server tells its totals only when it stops, so one crawl is subtracted from two.
    once, _, _ = crawl_repeatedly(sites, 1)
    twice, seconds, feeds = crawl_repeatedly(sites, 2)
    first, second = ([row | {"change": None, "last_seen": None} for row in feed] for feed in feeds)
    print(f"first crawl   {once:>12,} bytes  {seconds[0]:.1f} s  {len(first)} records")
    print(f"second crawl  {twice - once:>12,} bytes  {seconds[1]:.1f} s  {(twice - once) / once:.1%} of the bytes")
    print(f"same feed: {first == second}; changes: {dict(Counter(row['change'] for row in feeds[1]))}")


if __name__ == "__main__":
    main()
