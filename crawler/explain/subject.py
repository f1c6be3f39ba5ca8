"""The page to explain: a file, a stored copy, or a download."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from crawler.archives.files import saved_file, url_of
from crawler.seeds.urls import parse_url
from pipelines.errors import TadoruError, UnreadablePageError
from pipelines.page.page import Page
from pipelines.page.urls import normalize
from pipelines.sites import site_key
from pipelines.sources.read import read_page
from pipelines.store.database import Store
from pipelines.store.pages import load_bodies, site_pages, unpack
from pipelines.store.sites import stored_sites

_FILE_NAME = re.compile(
    r"[./~].*|[^.:/]*(?:/.*)?|[^/]*\.(?:[smx]?html?|php|aspx?|jsp|txt|[ct]sv|xlsx?|pdf|(?:geo)?json|km[lz]|ics)",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Subject:
    page: Page
    origin: str  # where it came from, in words
    is_rendered: bool = False
    is_indexable: bool = True  # False where a live crawl would obey its noindex


def names_a_file(target: str) -> bool:
    """True also for a file that is missing, so that a slip in its name is not fetched as a host."""
    if "://" in target or target.partition("/")[0] == "localhost":
        return False
    return bool(_FILE_NAME.fullmatch(target)) or os.path.exists(target)  # noqa: PTH110 (it never raises)


def web_address(text: str) -> str:
    """As a crawl would store it."""
    try:
        url = parse_url(text)
    except ValueError as error:
        raise TadoruError(str(error)) from None
    return normalize(url) or url


def from_file(file: Path, url: str | None, store: Store | None, max_size: float) -> Subject:
    """As in a `saved` crawl, the page's date is the file's."""
    if not file.exists() or file.is_dir():
        raise TadoruError(f"there is no file at {file}" + (": name one page in that folder" if file.is_dir() else ""))
    if not (saved := saved_file(file, file, int(max_size))):
        raise TadoruError(f"{file} is not a web page; for one in an archive, run `crawl saved`, then explain --stored")
    if saved.fault:
        raise TadoruError(f"{file} is larger than DOWNLOAD_MAXSIZE, so a crawl would skip it")
    capture = saved.capture
    address = web_address(url) if url else _url_in_a_site(file.resolve(), store) or capture.url
    try:
        return Subject(read_page(address, capture.content_type, capture.body, capture.captured), f"the file {file}")
    except UnreadablePageError as error:
        raise TadoruError(f"a crawl would skip {file}: {error.reason}") from None


def from_store(url: str, store: Store | None) -> Subject:
    if not store:
        raise TadoruError("there is no store yet: leave out --stored to fetch the page, or set DATABASE_URL")
    fetched = store.read(site_pages, site_key(url), "url", "status", "skipped", "rendered")
    known = next((row for row in fetched if row.url == url), None)
    if not known:
        raise TadoruError(f"no crawl has fetched {url}: leave out --stored, or see `scrapy export pages`")
    bodies = store.read(load_bodies, [url])
    if not bodies:
        cause = known.skipped or ("it was not to be indexed" if known.status == 200 else f"it answered {known.status}")
        raise TadoruError(f"the crawl kept no copy of {url}: {cause}")
    return Subject(unpack(bodies[0]), "the stored copy" + ", rendered in the browser" * known.rendered, known.rendered)


def _url_in_a_site(file: Path, store: Store | None) -> str | None:
    """A file below a folder that is named for a stored site is a page of that site."""
    sites = {site.key for site in store.read(stored_sites)} if store else set()
    for folder in file.parents:
        url = url_of(folder.name, file.relative_to(folder).as_posix())
        if url and site_key(url) in sites:
            return url
    return None
