"""Fits the weights of the link order, and judges them on each site with that site left out of the fitting.

python benchmarks/fit_links.py SITES [--write]     (a folder with one folder of saved pages for each site)

One real crawl shows which pages bear records. The frontier then runs over the saved pages, with no server.
"""

import argparse
import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import numpy as np
from focus import SHARE, crawl, print_ratios
from harness import HERE, serving
from scrapy.settings import Settings
from serve import load

from crawler.frontier.link import Link, Role
from crawler.frontier.navigator import Navigator
from crawler.frontier.options import Options
from crawler.frontier.responses import Fetched
from crawler.frontier.words import LinkWords
from crawler.network.notes import SiteNotes
from pipelines.errors import UnreadablePageError
from pipelines.page.page import Page
from pipelines.page_item import Capture
from pipelines.page_types.definition import load_page_types
from pipelines.sites import Seed, Site, group_into_sites
from pipelines.sources.read import read_page

WEIGHTS = HERE.parent / "crawler/frontier/weights.toml"
KEPT = {"places", "job", "event"}
BEARING_WEIGHT, OTHER_WEIGHT = 6, 50  # the most pages that one site counts for, so that no large one decides
VARIANCE, SITE_VARIANCE = 0.3, 3  # before the evidence: of a weight, and of a site's own base odds
BASE = -3

Example = tuple[dict[str, float], bool]


@dataclass(eq=False)
class SavedSite:
    seed: str
    responses: dict[str, tuple[bytes, bytes]]
    results: dict[str, dict[str, Any]]  # by URL, as `export pages` gives them

    def bears(self, url: str) -> bool:
        return bool(self.results.get(url, {}).get("records"))

    @cache  # noqa: B019
    def page(self, url: str) -> Page | None:
        path = unquote(urlsplit(url).path)
        _, response = self.responses.get(path + "index.html" * path.endswith("/"), (b"", b""))
        head, _, body = response.partition(b"\r\n\r\n")
        try:
            content_type = "text/html; charset=utf-8" if b"charset" in head else "text/html"
            return read_page(url, content_type, body, datetime.now(UTC)) if head else None
        except UnreadablePageError:
            return None

    def navigator(self, link_order: str) -> Navigator:
        settings = Settings()
        settings.setmodule("crawler.settings")
        settings.setdict({"LINK_ORDER": link_order, "SITE_MAX_PAGES": 0})
        words = LinkWords(kind for name, kind in load_page_types().items() if name in KEPT)
        return Navigator(SiteNotes(group_into_sites([Seed(self.seed)])[0]), {}, words, Options(settings), {})

    def walk(self, navigator: Navigator) -> Iterator[str]:
        """The pages that a crawl would fetch, in its order."""
        while link := navigator.next_link(is_waiting=False, has_patience=True):
            if link.role is not Role.SITEMAP:
                yield link.url
                capture, result = Capture(link.url, 200, datetime.now(UTC)), self.results.get(link.url, {})
                item = Fetched(Site(""), capture, link=link, when_noted=navigator.learn, as_served=self.page(link.url))
                if item.as_served:
                    item.subject, item.rules = item.as_served.title, item.as_served.links.robots
                item.records, item.copy_key = result.get("records", 0), link.url
                item.is_candidate = not KEPT.isdisjoint(result.get("types", ()))
                navigator.learn(item)

    def survey(self) -> tuple[list[str], list[Example]]:
        """The pages in breadth-first order, and the features that their links had."""
        navigator, seen = self.navigator("breadth"), {}
        features = navigator.ranking.features

        def remembering(link: Link, **context: bool) -> dict[str, float]:
            seen[link.url] = features(link, **context)
            return seen[link.url]

        navigator.ranking.features = remembering
        urls = list(self.walk(navigator))
        return urls, [(seen[url], self.bears(url)) for url in urls if url in seen]

    def fetches(self, urls: Iterator[str], wanted: int) -> int:
        for position, url in enumerate(urls, 1):
            if not (wanted := wanted - self.bears(url)):
                return position
        raise SystemExit(f"{self.seed}: the order lost pages that bear records")


def fit(sites: list[list[Example]]) -> dict[str, float]:
    """Logistic regression by Newton's method, so nothing is random. Each site has base odds of its own."""
    names = [name for name in sites[0][0][0] if name != "base"]
    rows, truths, counts = [], [], []
    for own, examples in zip(np.eye(len(sites)), sites, strict=True):
        bearing = sum(bears for _, bears in examples)
        for features, bears in examples:
            rows.append([*map(features.get, names), *own])
            truths.append(bears)
            counts.append(min(1, BEARING_WEIGHT / bearing if bears else OTHER_WEIGHT / (len(examples) - bearing)))
    x, y, count = (np.array(values, float) for values in (rows, truths, counts))
    start = np.array([0.0] * len(names) + [BASE] * len(sites))
    pull, weights = 1 / np.array([VARIANCE] * len(names) + [SITE_VARIANCE] * len(sites)), start.copy()
    for _ in range(30):
        chance = 1 / (1 + np.exp(-x @ weights))
        slope = x.T @ (count * (chance - y)) + pull * (weights - start)
        step = np.linalg.solve((x.T * count * chance * (1 - chance)) @ x + np.diag(pull), slope)
        weights -= step / max(1, np.abs(step).max())
    fitted = {"base": weights[len(names) :].mean(), **dict(zip(names, weights, strict=False))}
    return {name: round(float(weight), 2) for name, weight in fitted.items()}


def judge(sites: dict[str, SavedSite]) -> dict[str, float]:
    """Print the figures, and give the weights fitted on every site."""
    surveys = {name: site.survey() for name, site in sites.items() if any(map(site.bears, site.results))}
    rows = {}
    for name, (urls, _) in surveys.items():
        site, navigator = sites[name], sites[name].navigator("learned")
        navigator.ranking.weights = fit([examples for other, (_, examples) in surveys.items() if other != name])
        bearing = sum(map(site.bears, urls))
        orders = (iter(urls), site.walk(navigator))
        rows[name] = (len(urls), bearing, *(site.fetches(order, math.ceil(SHARE * bearing)) for order in orders))
    print_ratios(rows)
    return fit([examples for _, examples in surveys.values()])


def crawled(root: Path) -> dict[str, SavedSite]:
    with serving(root) as server:
        seeds, pages = server.seeds.read_text().split()[1:], crawl(server.seeds, LINK_ORDER="breadth").pages
    folders = sorted(folder for folder in root.iterdir() if folder.is_dir())
    results = [{page["url"]: page for page in pages[seed.split("/")[2]]} for seed in seeds]
    return {
        folder.name: SavedSite(seed, load(folder), own)
        for folder, seed, own in zip(folders, seeds, results, strict=True)
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sites", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the crawler's weights")
    arguments = parser.parse_args()
    lines = [f"{name} = {weight}" for name, weight in judge(crawled(arguments.sites)).items()]
    print(*lines, sep="\n")
    if arguments.write:
        WEIGHTS.write_text(
            "\n".join(["# Log-odds for a link's features. Written by benchmarks/fit_links.py.", *lines, ""])
        )
