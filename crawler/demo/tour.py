"""The demo, from serving its sites to writing its report."""

from collections.abc import Iterable
from contextlib import closing
from datetime import date
from importlib.resources import files
from pathlib import Path

from scrapy.settings import Settings

from crawler.console.crawling import Crawl
from crawler.console.listing import print_table, say
from crawler.console.screen import open_screen
from crawler.demo.server import serving
from crawler.report.write import write_report
from pipelines.store.records import Record, RecordFilter, select_records

FOLDER = Path("tadoru-demo")
_STORE = FOLDER / "demo.db"
_COLUMNS = {
    "place": ("name", "address", "phone"),
    "job": ("title", "location", "salary"),
    "event": ("name", "start", "venue"),
}
_ROWS_SHOWN = 6
# The sites are our own, so there is nobody to wait for and no proxy to ask.
_NO_WAITING = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False, "HTTPPROXY_ENABLED": False}


def run_demo(settings: Settings) -> None:
    FOLDER.mkdir(exist_ok=True)
    for suffix in ("", "-wal", "-shm"):  # the sites have new ports each time, so an earlier store is of no use
        Path(f"{_STORE}{suffix}").unlink(missing_ok=True)
    feeds = {str(FOLDER / "records.csv"): {"format": "csv", "mode": "overwrite"}}
    settings.setdict(_NO_WAITING | {"FEEDS": feeds}, "spider")
    settings.set("DATABASE_URL", f"sqlite:///{_STORE}", "cmdline")  # never the operator's own store

    sites, pairs = FOLDER / "sites.csv", FOLDER / "pairs.csv"
    pairs.write_bytes((files("crawler.demo") / "pairs.csv").read_bytes())
    with serving(date.today()) as urls:
        sites.write_text("\n".join(["url", *urls, ""]))
        crawl = Crawl("focused", settings, open_screen(settings))
        crawl.run({"sites": str(sites), "pairs": str(pairs)}, announce=True)
    with closing(crawl.harvest.store) as store:
        with store.reading() as connection:
            _show(select_records(connection, RecordFilter()))
        crawl.conclude()
        say(f"Open the report: {write_report(store, FOLDER / 'report').home_page.resolve().as_uri()}")
    print("Then try a site of your own: tadoru crawl focused -a sites=URL -O records.csv")


def _show(found: Iterable[Record]) -> None:
    records = sorted(found, key=lambda record: record["url"].split("/", 3)[-1])
    for kind, columns in _COLUMNS.items():
        rows = [[record[name] for name in columns] for record in records if record["kind"] == kind]
        if shown := rows[:: max(1, len(rows) // _ROWS_SHOWN)][:_ROWS_SHOWN]:  # spread over the sites
            print_table([f"{kind}s ({len(shown)} of {len(rows)})", *columns[1:]], shown)
            print(flush=True)
