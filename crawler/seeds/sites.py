"""The seed list: a file, or URLs typed on the command line."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from crawler.seeds.table import Problem, Report, Table
from crawler.seeds.urls import login_of, names_a_file, parse_url, without_logins
from pipelines.locales.regions import find_region
from pipelines.sites import Seed, site_key
from pipelines.text import fold

DEFAULT_SITES = Path("seeds/sites.csv")
COLUMNS = ("url", "keep", "max_pages", "allow", "deny", "render", "region")

_LIST_SUFFIXES = "csv|tsv|txt|tab|lst|list|dat|xlsx?|ods|jsonl?"
_BETWEEN_URLS = re.compile(r"\s+|,(?=https?://|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?:[:/,\s]|$)|[\w.]+:\d|\s|$)")
_WHOLE_NUMBER = re.compile(r"(\d{1,9}|\d{1,3}(?:[, ']\d{3}){1,2})(?:[.,]0{1,2})?")
_SCIENTIFIC = re.compile(r"\d(?:\.\d{1,9})?E\+0\d", re.I)  # as a narrow column of a spreadsheet shows it
_RENDER_WORDS = {
    "auto": ("auto", "自動"),
    "always": ("always", "true", "yes", "on", "1", "はい"),
    "never": ("never", "false", "no", "off", "0", "いいえ"),
}


def read_sites(source: str, page_types: Collection[str]) -> tuple[list[Seed], list[Problem]]:
    """The good seeds and the bad rows of `source`. A source that cannot be used at all raises `TadoruError`."""
    problems: list[Problem] = []
    return [seed for _, seed in numbered_seeds(source, page_types, problems.append)], problems


def numbered_seeds(source: str, page_types: Collection[str], report: Report) -> Iterator[tuple[int | None, Seed]]:
    is_file = names_a_file(source, _LIST_SUFFIXES)
    typed = ((None, {"url": url}) for url in _BETWEEN_URLS.split(source) if url)
    for line, values in _file_rows(Path(source).expanduser(), report) if is_file else typed:
        site = ""
        try:
            site = site_key(url := parse_url(values["url"]))
            yield line, _seed(url, values, page_types)
        except ValueError as fault:
            report(Problem(source if is_file else "sites", line, without_logins(str(fault)), site=site))


def parse_keep(text: str, page_types: Collection[str]) -> tuple[str, ...]:
    """Page type names, singular or plural, or `all`. Raises `ValueError` with the cause."""
    names: list[str] = []
    for word in re.findall(r"[\w-]+", fold(text).lower()):
        matches = [name for name in (word, word + "s", word.removesuffix("s")) if name in page_types][:1]
        if not matches and word != "all":
            raise ValueError(f"'{word}' is not a page type (choose from {', '.join(sorted(page_types))}, all)")
        names += matches or sorted(page_types)
    return tuple(dict.fromkeys(names))


def _file_rows(file: Path, report: Report) -> Iterator[tuple[int, dict[str, str]]]:
    table = Table(file, "sites", ("url",), report)
    for line, cells in table.rows():
        if cells[0].startswith("#") or (_may_be_header(cells) and table.take_header((line, cells))):
            continue
        if table.width <= 1:
            yield line, {"url": _url_among(cells, table, line)}
        elif (values := table.named(line, cells)) and "url" in values:
            yield line, values
        elif values is not None:
            table.report(line, "no url")


def _may_be_header(cells: list[str]) -> bool:
    """A seed's own note may read "homepage", but then its URL is in the row too."""
    return not any("." in cell.strip(".") or "//" in cell for cell in cells)


def _url_among(cells: list[str], table: Table, line: int) -> str:
    """The URL of a row in a bare list, where a comma may be part of the query or stand before a note."""
    if len(cells) == 1 or ("?" in cells[0] and table.delimiter in ",;|" and "//" not in "".join(cells[1:])):
        return table.delimiter.join(cells)
    url = next((cell for cell in cells if "://" in cell), next(filter(None, cells)))
    if sum(map(bool, cells)) > 1:
        table.report(line, "only the URL is read, as the other cells have no header", is_warning=True)
    return url


def _seed(url: str, values: dict[str, str], page_types: Collection[str]) -> Seed:
    return Seed(
        url=url,
        keep=parse_keep(values.get("keep", ""), page_types) or None,
        max_pages=_max_pages(values["max_pages"]) if "max_pages" in values else None,
        allow=_pattern("allow", values["allow"]) if "allow" in values else None,
        deny=_pattern("deny", values["deny"]) if "deny" in values else None,
        render=_render(values["render"]) if "render" in values else None,
        region=_region(values["region"]) if "region" in values else None,
        login=login_of(values["url"]),
    )


def _max_pages(text: str) -> int:
    if _SCIENTIFIC.fullmatch(text):
        return round(float(text))
    if not (number := _WHOLE_NUMBER.fullmatch(fold(text))):
        raise ValueError(f"max_pages is '{text}', but should be a whole number such as 500")
    return int(re.sub(r"\D", "", number[1]))


def _pattern(column: str, text: str) -> str:
    try:
        re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{column} is '{text}', which is not a regular expression ({error})") from None
    return text


def _render(text: str) -> str:
    for mode, words in _RENDER_WORDS.items():
        if fold(text).lower() in words:
            return mode
    raise ValueError(f"render is '{text}', but should be auto, always or never")


def _region(text: str) -> str:
    if not (region := find_region(text)):
        raise ValueError(f"region is '{text}', but should be a prefecture or a state, such as 宮城県 or IL")
    return region.code
