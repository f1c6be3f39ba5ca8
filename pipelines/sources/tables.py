"""Rows of cells as HTML: the text above a header, and then the table in parts that each repeat both."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain, groupby, islice, takewhile, zip_longest
from operator import itemgetter
from typing import NamedTuple
from unicodedata import normalize

from pipelines.errors import UnreadablePageError
from pipelines.locales import locale_of
from pipelines.sources.columns import Columns, field_of, fields_in
from pipelines.sources.formats import MAX_ROWS
from pipelines.text import tidy

HEADER_WITHIN = 30  # rows
ROWS_IN_PART = 250

_MAX_COLUMNS = 200
_LONGEST_CELL = 2000
_DITTO = frozenset(("〃", "同上", "々"))
_NO_RECORD = re.compile(r"$|\W?(?:[合小総]?\s?計|(?i:total)|(?:記入)?例)\W?\t|[\d/月日-]+\t\W?[月火水木金土日]\W?$")
_DIGIT = re.compile(r"\d")
_SPECIMEN = re.compile("(?:記入|記載|入力|作成)例")

Row = list[str]


class Sheet(NamedTuple):
    title: str
    rows: Iterable[Row]


def document(heading: str, context: str, language: str, body: str) -> str:
    """`context` is what led to the file. It is the heading of one that has none."""
    title = " | ".join(dict.fromkeys(filter(None, (heading, context))))
    body = normalize("NFC", body) if "\u3099" in body or "\u309a" in body else body  # macOS writes が as か and a mark
    start = f"<title>{escape(tidy(title))}</title><body><h1>{escape(tidy(heading or context))}</h1>"
    return f'<!doctype html><html lang="{language}">{start}\n{body}</body></html>'


def documents(sheets: Iterable[Sheet], context: str) -> Iterator[str]:
    room = iter(range(MAX_ROWS))
    for sheet in (sheet for sheet in sheets if not _SPECIMEN.search(sheet.title)):
        rows = _filled(sheet.rows, room)
        opening = list(islice(rows, HEADER_WITHIN))
        language = locale_of("".join(chain(*opening))).language
        is_form = len(fields_in(next(filter(None, row), "") for row in opening)) > 2  # its labels run down the side
        above, header, below = ([], [], opening) if is_form else _split_at_header(opening)
        header, body_rows = _unstacked(header, chain(below, rows))
        lines = [_line(row) or " ".join(row) for row in above]
        heading = lines[0] if lines and sheet.title in lines[0] else " ".join([*lines[:1], sheet.title]).strip()
        notes = "".join(_plain(tidy(line)) for line in lines[1:])
        for columns, run in groupby(_under(header, body_rows, language, is_form), itemgetter(0)):
            while part := [row for _, row in islice(run, ROWS_IN_PART)]:
                body = _table(columns.labels, part) if columns else "".join(map(_plain, part))
                yield document(heading, context, language, notes + body.replace("</table><table>", ""))


def _under(
    header: list[Row], rows: Iterable[Row], language: str, is_form: bool
) -> Iterator[tuple[Columns | None, Row | str]]:
    """Each row with the columns that it stands under. A row with one text is a line: a heading, a note or prose."""
    columns = Columns(header, language) if header else None
    for row in rows:
        if line := _line(row):
            yield columns, tidy(line)
        elif row in header:
            continue  # as on each page of a PDF
        elif not is_form and _may_be_header(row) and len(fields_in(row)) > 1:
            columns = Columns(header := [row], language)
        elif columns:
            yield from ((columns, cells) for cells in columns.records(row))
        else:
            yield None, [tidy(text) for text in row]


def _filled(rows: Iterable[Row], room: Iterator[int]) -> Iterator[Row]:
    """The rows, with ditto marks written out. Empty ones go, as do totals, specimens and days with nothing on."""
    above: Row = []
    for row in rows:
        if _NO_RECORD.match("\t".join(filter(str.strip, row))):
            continue
        if next(room, None) is None:
            raise UnreadablePageError("too many rows")
        row = [text[:_LONGEST_CELL].strip() for text in row[:_MAX_COLUMNS]]
        if not _DITTO.isdisjoint(row):
            row = [over if text in _DITTO else text for text, over in zip_longest(row, above, fillvalue="")]
        yield (above := row)


def _split_at_header(rows: list[Row]) -> tuple[list[Row], list[Row], list[Row]]:
    """The rows above the header, its own, and those below. It begins at the first that names fields or is full."""
    start = next((index for index, row in enumerate(rows) if len(fields_in(row)) > 1), None)
    if start is None:
        widest = max((len(set(row) - {""}) for row in rows), default=0)
        start = next((index for index, row in enumerate(rows) if len(set(row) - {""}) == widest), 0)
        if widest < 3 or any(map(_DIGIT.search, rows[start])):
            return [], [], rows
    end = start + 1 + len(list(takewhile(fields_in, takewhile(_may_be_header, rows[start + 1 : start + 3]))))
    named, above = [text for text, _ in groupby(rows[start]) if field_of(text)], rows[start - 1]
    if start and len(set(named)) < len(named) and _may_be_header(above):  # which then tells them apart
        start -= 1
    return rows[:start], rows[start:end], rows[end:]


def _may_be_header(row: Row) -> bool:
    return not (_line(row) or any(map(_DIGIT.search, row)))


def _unstacked(header: list[Row], rows: Iterable[Row]) -> tuple[list[Row], Iterable[Row]]:
    """Where a column holds one field above another, each record takes two rows. They are set side by side."""
    tiers = list(zip_longest(*header, fillvalue="")) if len(header) == 2 else []
    lower = [at for at, (top, low) in enumerate(tiers) if low not in ("", top)]
    in_group = {at - 1 for at in lower if at and tiers[at][0] in ("", tiers[at - 1][0])}
    is_stacked = any(len(fields_in(tiers[at])) > 1 for at in lower if in_group.isdisjoint((at - 1, at)))
    if not is_stacked or len(lower) == len(tiers):  # the latter is a translation
        return header, rows

    def paired() -> Iterator[Row]:
        first: Row = []
        for row in chain(header, rows, [[]]):
            row = (row + [""] * len(tiers))[: len(tiers)]
            if first and all(text in ("", first[at]) for at, text in enumerate(row) if at not in lower):
                yield first + [row[at] for at in lower]
                row = []
            elif first:
                yield first
            first = row

    return [next(joined := paired())], joined


def _line(row: Row) -> str | None:
    texts = set(row) - {""}
    return texts.pop() if len(texts) == 1 else None


def _table(labels: Row, rows: list[Row | str]) -> str:
    records = (row for row in rows if isinstance(row, list))
    used = [index for index, column in enumerate(zip(*records, strict=True)) if any(column)]
    lines = (
        _tr("td", [row[index] for index in used])
        if isinstance(row, list)
        else f'<tr><td colspan="{len(used)}">{escape(row)}</td></tr>\n'
        for row in rows
    )
    return f"<table>{_tr('th', [labels[index] for index in used])}{''.join(lines)}</table>"


def _plain(row: Row | str) -> str:
    return f"<p>{escape(row)}</p>\n" if isinstance(row, str) else f"<table>{_tr('td', row)}</table>"


def _tr(tag: str, cells: Row) -> str:
    return f"<tr><{tag}>" + f"</{tag}><{tag}>".join(escape(text, quote=False) for text in cells) + f"</{tag}></tr>\n"
