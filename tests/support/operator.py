"""The command line, as an operator runs it in a folder of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[2]
NO_WAITING = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": 0, "RENDER": "never"}


def read_rows(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def options(flag, values):
    return [word for name, value in values.items() for word in (flag, f"{name}={value}")]


class Operator:
    def __init__(self, folder, database_url=None):
        self.folder = folder
        self.database_url = database_url or f"sqlite:///{folder}/tadoru.db"

    def start(self, *words):
        environment = os.environ | {
            "SCRAPY_SETTINGS_MODULE": "crawler.settings",
            "PYTHONPATH": str(PROJECT),
            "DATABASE_URL": self.database_url,
        }
        command = [sys.executable, "-m", "scrapy", *map(str, words)]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, cwd=self.folder, env=environment, stdout=pipe, stderr=pipe, text=True)

    def run(self, *words, check=True):
        with self.start(*words) as process:
            try:
                stdout, stderr = process.communicate(timeout=240)
            finally:
                process.kill()
        assert not check or process.returncode == 0, stdout + stderr
        return subprocess.CompletedProcess(words, process.returncode, stdout, stderr)

    def crawl_words(self, *sites, spider="focused", settings=None, **arguments):
        """A quick crawl of Websites or URLs into feed.jsonl."""
        if sites:
            urls = [getattr(site, "url", site) for site in sites]
            (self.folder / "sites.csv").write_text("\n".join(["url", *urls]))
            arguments["sites"] = "sites.csv"
        settings = NO_WAITING | (settings or {})
        return ["crawl", spider, *options("-a", arguments), *options("-s", settings), "-O", "feed.jsonl"]

    def crawl(self, *sites, **choices):
        """Crawl, and give the feed's rows."""
        self.run(*self.crawl_words(*sites, **choices))
        return read_rows(self.folder / "feed.jsonl")

    def export(self, table="records", *flags):
        self.run("export", table, *flags, "-o", "export.jsonl")
        return read_rows(self.folder / "export.jsonl")
