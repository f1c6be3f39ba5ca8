"""Serves the demo sites on loopback, one port each, with their dates moved forward so that coming events never pass."""

import calendar
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date, timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

WRITTEN_ON = date(2027, 1, 1)

_MONTHS = list(calendar.month_name)
_FORMATS = {
    re.compile(r"(?P<year>\d{4})年(?P<month>\d+)月(?P<day>\d+)日"): "{0.year}年{0.month}月{0.day}日",
    re.compile(r"(?<=～)(?P<month>\d+)月(?P<day>\d+)日"): "{0.month}月{0.day}日",
    re.compile(r"(?P<year>\d{4})\.(?P<month>\d\d)\.(?P<day>\d\d)"): "{0:%Y.%m.%d}",
    re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)(?!\d)"): "{0:%Y-%m-%d}",
    re.compile(rf"(?P<month>{'|'.join(_MONTHS[1:])}) (?P<day>\d+), (?P<year>\d{{4}})"): "{0:%B} {0.day}, {0.year}",
}


def as_of(today: date, html: str) -> str:
    # Whole weeks, so that the weekdays beside the dates stay true.
    shift = timedelta(weeks=(today - WRITTEN_ON).days // 7)

    def moved(written: re.Match[str]) -> str:
        year, month = written.groupdict().get("year", WRITTEN_ON.year), written["month"]
        day = date(int(year), int(month) if month.isdigit() else _MONTHS.index(month), int(written["day"]))
        return _FORMATS[written.re].format(day + shift)

    for pattern in _FORMATS:
        html = pattern.sub(moved, html)
    return html


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged: the terminal belongs to the crawl."""


@contextmanager
def serving(today: date) -> Iterator[list[str]]:
    """Yield each site's front page."""
    with TemporaryDirectory() as root, ExitStack() as stack:
        shutil.copytree(Path(__file__).with_name("sites"), root, dirs_exist_ok=True)
        for file in filter(Path.is_file, Path(root).rglob("*")):
            file.write_text(as_of(today, file.read_text("utf-8")), "utf-8")
        urls = []
        for folder in sorted(Path(root).iterdir()):
            site = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)))
            Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(site.shutdown)
            urls.append(f"http://127.0.0.1:{site.server_port}/index.html")
        yield urls
