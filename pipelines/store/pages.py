"""Fetched pages, their bodies, and the results of reading them."""

import sys
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from pipelines.page.page import Page
from pipelines.store.queries import among, chunks, upsert
from pipelines.store.schema import AnyRow, bodies, pages
from pipelines.text import digest

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Values = dict[str, Any]

_COMPRESSOR = zstd.ZstdCompressor(level=1)  # setting one up costs as much as a page


@dataclass
class PageBatch:
    """One site's pending writes, by page id."""

    fetched: dict[str, Values] = field(default_factory=dict)  # whole rows
    bodies: dict[str, bytes | None] = field(default_factory=dict)
    skipped: dict[str, Values] = field(default_factory=dict)
    confirmed: dict[str, Values] = field(default_factory=dict)
    reread: dict[str, Values] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.fetched or self.skipped or self.confirmed or self.reread)


def page_id(url: str) -> str:
    return digest(url)


def pack(html: str) -> bytes:
    return _COMPRESSOR.compress(html.encode(errors="replace"), _COMPRESSOR.FLUSH_FRAME)


def pack_values(values: Iterable[Values]) -> bytes | None:
    """A few hundred to a line, so that a long list is never held whole as text."""
    return b"".join(pack(orjson.dumps(some, default=list).decode() + "\n") for some in chunks(values)) or None


def unpack_values(packed: bytes | None) -> Iterator[Values]:
    for line in zstd.ZstdFile(BytesIO(packed)) if packed else ():
        yield from orjson.loads(line)


def save_pages(connection: Connection, batches: Collection[PageBatch]) -> None:
    upsert(connection, pages, [row for batch in batches for row in batch.fetched.values()])
    upsert(connection, bodies, [{"id": id_, "html": html} for batch in batches for id_, html in batch.bodies.items()])
    # What a skipped page held before still stands.
    skipped = [row for batch in batches for row in batch.skipped.values()]
    upsert(connection, pages, skipped, replace=("skipped", "position", "checked_in"))
    for changes in ([batch.confirmed for batch in batches], [batch.reread for batch in batches]):
        if rows := [{"page_id": id_, **row} for some in changes for id_, row in some.items()]:
            connection.execute(pages.update().where(pages.c.id == bindparam("page_id")), rows)


def delete_pages(connection: Connection, condition: ColumnElement[bool]) -> None:
    connection.execute(bodies.delete().where(bodies.c.id.in_(select(pages.c.id).where(condition))))
    connection.execute(pages.delete().where(condition))


def forget_pages(connection: Connection, site: str, urls: Collection[str]) -> None:
    delete_pages(connection, (pages.c.site == site) & among(pages.c.id, map(page_id, urls)))


def forget_unchecked_pages(connection: Connection, site: str, run_id: str, now: float, before: float) -> None:
    """Note the pages that gave this run no true answer, and delete those that have given none since `before`."""
    of_site, missed = pages.c.site == site, pages.c.checked_in.is_distinct_from(run_id) | pages.c.skipped.is_not(None)
    is_first = pages.c.missed_since.is_(None) | (pages.c.missed_since > now)  # or the clock was ahead then
    connection.execute(pages.update().where(of_site, missed, is_first).values(missed_since=now))
    connection.execute(pages.update().where(of_site, ~missed, pages.c.missed_since > 0).values(missed_since=None))
    delete_pages(connection, of_site & (pages.c.missed_since < before) & (func.coalesce(pages.c.seen, 0) < before))


def urls_without_body(connection: Connection, site: str) -> set[str]:
    has_body = select(bodies.c.id).where(bodies.c.id == pages.c.id).exists()
    return set(connection.scalars(select(pages.c.url).where(pages.c.site == site, ~has_body)))


def site_pages(connection: Connection, site: str, *columns: str) -> list[AnyRow]:
    return list(connection.execute(select(*pages.c[columns]).where(pages.c.site == site).order_by(pages.c.id)))


def load_bodies(connection: Connection, urls: Collection[str]) -> list[AnyRow]:
    """Rows for `unpack`. A page that was never read, or has gone, has none."""
    stored = select(*pages.c["url", "captured", "encoding"], bodies.c.html).where(bodies.c.id == pages.c.id)
    return list(connection.execute(stored.where(bodies.c.html.is_not(None), among(pages.c.id, map(page_id, urls)))))


def unpack(row: AnyRow) -> Page:
    html = zstd.decompress(row.html).decode()
    return Page(row.url, html, datetime.fromtimestamp(row.captured, UTC), row.encoding)
