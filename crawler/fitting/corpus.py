"""Labelled sites: a folder of `gold/SITE.json` and `pages/SITE/`, or TOML files of small written pages."""

import json
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from pipelines.errors import TadoruError
from pipelines.page.page import Page
from pipelines.sources.read import html_page, read_page

FOLDS = 5

Label = dict[str, Any]  # a record; each field has a text, a list of acceptable texts, or null if it is not scored


class LabelledPage(NamedTuple):
    page: Page
    records: list[Label]
    types: list[str] | None  # None where only the records are labelled
    optional_types: list[str]


@dataclass(eq=False)
class LabelledSite:
    name: str
    owner: str  # sites with one owner share a style, and so a fold
    language: str
    pages: list[LabelledPage]
    is_written: bool = False  # it is fitted on, and never measured on

    def fold(self, seed: int) -> int:
        return crc32(self.owner.lower().encode(), seed) % FOLDS


def read_corpus(source: Path) -> list[LabelledSite]:
    try:
        sites = [_saved_site(source, file) for file in sorted(source.glob("gold/*.json"))]
        sites += [
            site
            for file in ([source] if source.is_file() else sorted(source.glob("*.toml")))
            for site in _written_sites(file)
        ]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise TadoruError(f"{source}: cannot read the labels ({type(error).__name__}: {error})") from None
    if not sites:
        raise TadoruError(f"{source} holds no gold/*.json and no .toml file of labelled pages")
    return sites


def _saved_site(source: Path, file: Path) -> LabelledSite:
    labels = json.loads(file.read_bytes())
    name, captured = labels["site"], datetime.fromisoformat(labels["captured"]).replace(tzinfo=UTC)
    pages = [
        LabelledPage(
            read_page(
                f"http://{name}/{page['path']}",
                "text/html",
                (source / "pages" / name / page["path"]).read_bytes(),
                captured,
            ),
            page["records"],
            page.get("types"),
            page.get("optional_types", []),
        )
        for page in labels["pages"]
    ]
    owner = labels.get("owner") or labels.get("source", {}).get("repo", name).partition("/")[0]
    return LabelledSite(name, owner, labels["lang"], pages)


def _written_sites(file: Path) -> Iterator[LabelledSite]:
    """A case lists the records of all its pages together."""
    for case in tomllib.loads(file.read_text("utf-8"))["case"]:
        captured = datetime.fromisoformat(str(case["captured"])).replace(tzinfo=UTC)
        texts = case.get("pages") or {"page.html": case["html"]}
        pages = [html_page(f"http://site.example/{path.lstrip('/')}", html, captured) for path, html in texts.items()]
        labelled = [LabelledPage(page, case["records"], None, []) for page in pages]
        yield LabelledSite(case["id"], case["id"], pages[0].language, labelled, is_written=True)
