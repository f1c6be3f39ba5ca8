#!/usr/bin/env python3
"""Start-up, and how time and memory grow with the input.

    python benchmarks/scale.py start-up entries large pairs memory
    python benchmarks/scale.py reading --pages PAGES    # a folder of record-bearing pages, as HOST/path

Times of a crawl are given less those of the same crawl of one empty page.
"""

import argparse
import csv
import socket
import sys
import time
from collections.abc import Iterable
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from harness import DEMO_SITES, measure, saved_pages, scratch, serving, start, tadoru, write_warc
from parsel import Selector
from w3lib.encoding import html_to_unicode

BARE_SPIDER = """
import scrapy
class Bare(scrapy.Spider):
    name = "bare"
    start_urls = [{url!r}]
    custom_settings = {{"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}}
"""
TOWNS = ("宮城県仙台市青葉区本町", "東京都新宿区西新宿", "大阪府大阪市北区梅田", "愛知県名古屋市中区栄")


def shop(number: int) -> tuple[str, str]:
    block, lot = divmod(number // len(TOWNS), 500)
    return f"あおば書房 第{number}店", f"{TOWNS[number % len(TOWNS)]}{block % 3 + 1}-{block // 3 + 1}-{lot + 1}"


def listing(numbers: Iterable[int]) -> bytes:
    cards = "".join("<li><h3>{}</h3><p>{}</p><p>年中無休です</p></li>".format(*shop(number)) for number in numbers)
    return f"<html><title>店舗一覧</title><h1>店舗一覧</h1><ul>{cards}</ul>".encode()


def programme(size: int) -> bytes:
    cards = []
    for number in range(size):
        day, venue = date.today() + timedelta(1 + number % 300), f"あおば市民会館 第{number % 40 + 1}ホール"
        when = f"{day.year}年{day.month}月{day.day}日 {10 + number % 9}:00"
        cards.append(
            f"<li><h3>第{number}回 星空観察会</h3><p>日時：{when}</p><p>会場：{venue}</p><p>参加費：500円</p></li>"
        )
    return f"<html><title>イベント情報</title><h1>イベント情報</h1><ul>{''.join(cards)}</ul>".encode()


def shop_table(size: int) -> bytes:
    return "\n".join(["名称,住所", *(",".join(shop(number)) for number in range(size))]).encode()


def reading_time(pages: Iterable[tuple[str, bytes]], *arguments: str, rounds: int = 3) -> float:
    with scratch() as work:
        warcs = write_warc(pages, work / "full.warc.gz"), write_warc([("http://a.example/", b"<p>")], work / "e.warc")
        full, empty = (median(_saved(warc, arguments) for _ in range(rounds)) for warc in warcs)
    return full - empty


def _saved(warc: Path, arguments: tuple[str, ...]) -> float:
    with scratch() as folder:
        return measure(tadoru("crawl", "saved", "-a", f"source={warc}", "-O", "out.jsonl", *arguments), folder).seconds


def start_up(_: argparse.Namespace) -> None:
    def first_request(command_for, folder: Path) -> float:
        with socket.create_server(("127.0.0.1", 0)) as server:
            command = command_for(f"http://127.0.0.1:{server.getsockname()[1]}/", folder)
            server.settimeout(60)
            began = time.perf_counter()
            with start(command, folder) as process, server.accept()[0]:
                seconds = time.perf_counter() - began
                process.kill()
        return seconds

    def bare(url: str, folder: Path) -> list[str]:
        (folder / "bare.py").write_text(BARE_SPIDER.format(url=url))
        return [sys.executable, "-m", "scrapy", "runspider", "bare.py"]

    def ours(url: str, _: Path) -> list[str]:
        return tadoru("crawl", "focused", "-a", f"sites={url}")

    rounds = []
    for _ in range(7):
        with scratch() as folder:
            rounds.append([first_request(command, folder) for command in (bare, ours, ours)])
    theirs, new, used = map(median, zip(*rounds, strict=True))
    print(f"first request: bare Scrapy {theirs:.2f} s; Tadoru {used - theirs:+.2f} s, new store {new - theirs:+.2f} s")


def reading(args: argparse.Namespace) -> None:
    pages = list(saved_pages(args.pages))
    texts = [html_to_unicode(None, body)[1] for _, body in pages]

    def parse() -> float:
        began = time.perf_counter()
        for text in texts:
            Selector(text=text)
        return time.perf_counter() - began

    bare, ours = median(parse() for _ in range(5)), reading_time(pages)
    print(f"{len(pages)} pages: parsel's parse {bare:.2f} s, crawl saved {ours:.2f} s: {ours / bare:.1f}x")


def entries(_: argparse.Namespace) -> None:
    small, big = (reading_time([("http://a.example/", listing(range(size)))]) for size in (2000, 20_000))
    print(f"one page: 2,000 entries {small:.2f} s, 20,000 entries {big:.2f} s: {big / small:.1f}x")


def large(_: argparse.Namespace) -> None:
    """Whole commands, start-up included."""
    for name, body in (("events.html", programme(24_000)), ("places.csv", shop_table(100_000))):
        with scratch() as folder:
            (site := folder / "pages/a.example").mkdir(parents=True)
            (site / name).write_bytes(body)
            _, cpu_seconds, peak_mb = measure(tadoru("crawl", "saved", "-a", "source=pages", "-O", "out.jsonl"), folder)
            records = len((folder / "out.jsonl").read_bytes().splitlines())
        print(f"{name}: {len(body) / 1e6:.1f} MB, {records:,} records, {cpu_seconds:.1f} CPU s, peak {peak_mb:.0f} MB")


def pairs(_: argparse.Namespace) -> None:
    # The same 1,000 pairs match in both lists, so that only the list's size differs.
    pages = [(f"http://s{n % 20}.example/{n}", listing(range(n * 10, n * 10 + 10))) for n in range(1000)]
    seconds = []
    for size in (1000, 1_000_000):
        with scratch() as folder:
            with (folder / "pairs.csv").open("w", encoding="utf-8", newline="") as file:
                numbers = [*range(0, 10_000, 10), *range(10_000, 9000 + size)]
                csv.writer(file).writerows([("name", "address"), *map(shop, numbers)])

            def crawl(pages: Iterable[tuple[str, bytes]], folder: Path = folder) -> float:
                source = write_warc(pages, folder / "pages.warc.gz")
                return measure(
                    tadoru("crawl", "saved", "-a", f"source={source}", "-a", "pairs=pairs.csv"), folder
                ).seconds

            load, again = (crawl([("http://a.example/", b"<p>")]) for _ in range(2))
            seconds.append(crawl(pages) - again)
        print(f"{size:>9,} pairs: first start {load:.1f} s, next start {again:.1f} s, {seconds[-1]:.2f} ms a page")
    print(f"per page: {seconds[1] / seconds[0]:.2f}x")


def memory(args: argparse.Namespace) -> None:
    prose = "<p>季節のたよりをお届けします。町の図書館では、秋の読書週間に合わせて本の展示が始まりました。</p>" * 60
    with scratch() as folder:
        for site in range(args.sites):
            (root := folder / f"sites/{site:04}").mkdir(parents=True)
            menu = "".join(f"<a href='/page{page}.html'>その{page}</a>" for page in range(99))
            (root / "index.html").write_text(f"<html>{menu}", "utf-8")
            for page in range(99):
                first = site * 100 + page
                body = listing(range(first, first + 10)) if page % 10 == 0 else f"<h1>{first}</h1>{prose}".encode()
                (root / f"page{page}.html").write_bytes(body + menu[:800].encode())
        with serving(folder / "sites") as server:
            process, samples = (
                start(tadoru("crawl", "focused", "-a", f"sites={server.seeds}", "-O", "out.jsonl"), folder),
                [],
            )
            while process.poll() is None:
                status = dict(line.split(":") for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
                samples.append(int(status.get("VmHWM", "0 kB").split()[0]) // 1024)
                time.sleep(0.2)
        records = len((folder / "out.jsonl").read_bytes().splitlines())
    tenths = [max(samples[: len(samples) * tenth // 10 + 1]) for tenth in range(1, 11)]
    print(f"{server.served['200']:,} pages, {records:,} records, {len(samples) / 5:.0f} s; peak MB by tenth: {tenths}")


if __name__ == "__main__":
    measures = {each.__name__.replace("_", "-"): each for each in (start_up, reading, entries, large, pairs, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measures", nargs="+", choices=measures)
    parser.add_argument("--pages", type=Path, default=DEMO_SITES, help="for `reading`")
    parser.add_argument("--sites", type=int, default=1000, help="for `memory`, of 100 pages each")
    args = parser.parse_args()
    for name in args.measures:
        measures[name](args)
