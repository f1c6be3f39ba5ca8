"""The fields that a posting states."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin

from pipelines.extractors.jobs.trimming import trim
from pipelines.locales.date import DateContext, page_context

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from pipelines.extractors.jobs.postings import Posting
    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line, Span

_LINES_BY_TITLE = 5
_MAX_TAG_LINE = 100
_MAX_COMPANY = 40
_MAX_NOTES = 6
_MAX_ADDRESSES = 10
_MAX_DUTY_TITLE = 30
_PLACE_CLASS = re.compile("location|place|area|city", re.IGNORECASE)
_LEADING_SYMBOLS = re.compile(r"[^\w(（【$£€¥￥]+")
_TAG = re.compile(r"[^·•|｜\s][^·•|｜]*?(?=\s*(?:[·•|｜]|$))")
_WRITTEN = ("title", "duties", "location", "requirements", "salary", "employment_type")


class Fields:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._words = sheet.words

    def of(self, posting: Posting) -> dict[str, str | None]:
        return {
            "title": self._title(posting),
            "employer": self._employer(posting),
            "location": self._location(posting),
            "requirements": _text(self._spans(posting, "requirements") or self._spans(posting, "profile")),
            "salary": self._salary(posting),
            "employment_type": self._employment_type(posting),
            "deadline": self._deadline(posting),
        }

    def duties(self, posting: Posting) -> str:
        return _text(self._spans(posting, "duties")) or ""

    def link(self, posting: Posting) -> str | None:
        """The page that its title leads to."""
        if not posting.title or posting.title.line.index < 0:
            return None
        anchor = next((node for node in posting.title.spans[0].node.lineage() if node.tag == "a"), None)
        try:
            url = urldefrag(urljoin(self._sheet.page.url, anchor.get("href").strip())).url if anchor else ""
        except ValueError:
            return None
        return url if url.startswith("http") and url != self._sheet.page.url else None

    def _value(self, posting: Posting, name: str) -> Labelled | None:
        """The first value, but a plain label's before that of a compound, a rate or a detail inside another."""

        def vagueness(value: Labelled) -> tuple[bool, ...]:
            is_compound = sum(field.startswith("job.") for field in value.fields) > 1
            return "job.rate" in value.fields, value.parent is not None and value.form != "row", is_compound

        return min(posting.values.get(name, ()), key=vagueness, default=None)

    def _spans(self, posting: Posting, name: str) -> list[Span]:
        """A field's value, up to where another of the posting's fields or the next posting starts."""
        value = self._value(posting, name)
        if not value:
            return []
        stop = value.stop
        if value.form not in ("row", "column") and value.label.line.block.tag != "dt":
            others = (self._value(posting, other) for other in _WRITTEN if other != name)
            starts = [posting.stop, *(other.first for other in others if other)]
            stop = min([stop, *(start for start in starts if start > value.spans[0].line.index)])
        spans = [span for span in value.spans if span.line.index < stop]
        # The value of 雇用形態／賃金 has a part for each, and only pay can be told by its look.
        if {"job.salary", "job.employment_type"} <= value.fields:
            return [span for span in spans if self._has_pay(span) == (name == "salary")] or spans
        return spans

    def _title(self, posting: Posting) -> str | None:
        """Brief duties stand in for a missing title, and for a doubtful one if they name an occupation."""
        title = posting.title
        duties = self._spans(posting, "duties")
        span = trim(duties[0], self._words) if duties else None
        if span and len(span.text) <= _MAX_DUTY_TITLE and not self._words.find("prose", span.folded):
            is_doubtful = title and not title.is_sure and not self._words.is_occupation(title.spans[0].folded)
            if not title or (is_doubtful and self._words.is_occupation(span.folded)):
                return span.text
        return title.text if title else None

    def _location(self, posting: Posting) -> str | None:
        if spans := self._spans(posting, "location"):
            rest = spans[1:] if self._words.locations_have_notes else takewhile(self._is_place, spans[1:])
            return _text([spans[0], *rest])
        if span := next(filter(self._is_place, self._tags(posting)), None):
            return _unadorned(span).text
        return self._facility_address if self._sheet.is_board else None

    @cached_property
    def _facility_address(self) -> str | None:
        """A board's page for one workplace gives its address once, apart from the postings."""
        find = self._sheet.locale.addresses.find_addresses
        spans = [value.spans[0] for value in self._sheet.labels.of("places.address")[:_MAX_ADDRESSES]]
        addresses = {span.text for span in spans if find(span.folded)}
        return addresses.pop() if len(addresses) == 1 else None

    def _is_place(self, span: Span) -> bool:
        words, text = self._words, span.folded
        if len(text) > words.longest_place or words.find("prose", text) or self._has_pay(span):
            return False
        if words.find("organisations", text) or words.is_occupation(text):
            return False
        is_classed = _PLACE_CLASS.search(f"{span.line.block.get('class')} {span.node.get('class')}")
        return bool(is_classed or words.find("anywhere", text) or self._sheet.locale.addresses.find_areas(text))

    def _tags(self, posting: Posting, before: int = 0) -> Iterator[Span]:
        """The short unlabelled texts by its title, such as the place and the hours on a card."""
        title, sheet = posting.title, self._sheet
        if not title or title.line.index < 0 or posting.own.is_entry:
            return
        start = title.line.index
        for line in sheet.lines[max(start - before, 0) : min(start + 1 + _LINES_BY_TITLE, posting.stop)]:
            is_free = not sheet.is_label(line) and not sheet.value_at(line)
            if is_free and len(line.text) <= _MAX_TAG_LINE:
                yield from (
                    tag for tag in _pieces(line) if line is not title.line or tag.start >= title.spans[0].end or before
                )

    def _salary(self, posting: Posting) -> str | None:
        spans = self._spans(posting, "salary")
        value = self._value(posting, "salary")
        if value and spans and "job.rate" in value.fields:
            spans = _with_label(value.label, spans) if value.label.text else self._own_pay(spans, posting)
        for rate in posting.values.get("salary", ()):
            if spans and "job.rate" in rate.fields and rate.first == spans[-1].line.index + 1:
                spans += _with_label(rate.label, rate.spans)
        text = _text(spans)
        if text and len(text) <= self._words.longest_salary:
            return text
        extent = range(0) if posting.own.is_entry else range(max(posting.first, posting.start), posting.stop)
        return self._pay_in(span.line.index for span in spans) or self._pay_in(extent)

    def _own_pay(self, spans: list[Span], posting: Posting) -> list[Span]:
        """Unlabelled pay, without the title or the tags that share its line."""
        first, title = spans[0], posting.title
        if title and title.line is first.line and title.spans[0].end < first.end:
            return [_unadorned(first._replace(start=title.spans[0].end)), *spans[1:]]
        if len(pieces := _pieces(first.line)) > 1 and (paid := next(filter(self._has_pay, pieces), None)):
            is_tag = any(
                self._is_place(tag) or self._words.find("employment_types", tag.folded) for tag in pieces if tag != paid
            )
            return [_unadorned(paid)] if is_tag else spans
        return spans

    def _pay_in(self, indexes: Iterable[int]) -> str | None:
        """The first line of pay; of a sentence, only the figures and the word before them that names their period."""
        pay_lines = self._sheet.pay_lines
        index = next((index for index in indexes if index in pay_lines), None)
        if index is None:
            return None
        salary, line = pay_lines[index], self._sheet.lines[index]
        if len(line.text) <= min(self._words.longest_salary, _MAX_TAG_LINE) and not self._words.find(
            "prose", line.folded
        ):
            notes = takewhile(
                lambda note: note.folded.startswith("※"), self._sheet.lines[index + 1 : index + _MAX_NOTES]
            )
            return _text(each.span() for each in (line, *notes))
        is_named = not salary.term.isascii() and line.folded[: salary.start].rstrip(" :").endswith(salary.term)
        return line.text[line.folded.rfind(salary.term, 0, salary.start) if is_named else salary.start : salary.end]

    def _has_pay(self, span: Span) -> bool:
        return bool(self._words.find("money", span.folded) and self._sheet.locale.salaries.find_salaries(span.folded))

    def _employment_type(self, posting: Posting) -> str | None:
        stated = [value.spans[0] for value in posting.values.get("employment_type", ())]
        named = next((span for span in stated if self._words.find("employment_types", span.folded)), None)
        if span := named or next(iter(self._spans(posting, "employment_type")), None):
            return span.text.rstrip("/／")
        title = posting.title.spans if posting.title else []
        for span in (*title, *filter(None, [posting.own.heading]), *self._tags(posting, before=1)):
            found = self._words.find("employment_types", span.folded)
            if found and not self._words.find("prose", span.folded):
                return span.text[found.start() : found.end()]
        return None

    def _employer(self, posting: Posting) -> str | None:
        """On a job board the name often stands by the title with no label."""
        for span in self._spans(posting, "employer")[:1]:
            if len(span.text) <= 2 * _MAX_COMPANY and not self._words.is_generic(span.folded):
                return span.text
        if not self._sheet.is_board:
            return None
        return next((tag.text for tag in self._tags(posting, before=2) if self._is_company(tag.folded)), None)

    def _is_company(self, text: str) -> bool:
        is_name = (
            len(text) <= _MAX_COMPANY
            and not self._words.find("prose", text)
            and not self._words.find("recruiting", text)
        )
        return is_name and bool(self._words.find("organisations", text))

    def _deadline(self, posting: Posting) -> str | None:
        for span in self._spans(posting, "deadline"):
            if dates := self._sheet.locale.dates.find_dates(span.folded, self._date_context):
                is_open_ended = not dates[0].last and span.folded[dates[0].end :].lstrip().startswith("~")
                return None if is_open_ended else (dates[0].last or dates[0].first).isoformat()
        return None

    @cached_property
    def _date_context(self) -> DateContext:
        return page_context(self._sheet.page)


def _pieces(line: Line) -> list[Span]:
    """A line's tags: each in an element of its own, or between dots or bars."""
    is_row = len(line.runs) > 1 and all(run.node is not line.block for run in line.runs)
    bounds = [(run.start, run.end) for run in line.runs] if is_row else [(0, len(line.text))]
    return [line.span(*tag.span()) for start, end in bounds for tag in _TAG.finditer(line.text, start, end)]


def _unadorned(span: Span) -> Span:
    symbols = _LEADING_SYMBOLS.match(span.text)
    return span._replace(start=span.start + symbols.end()) if symbols else span


def _with_label(label: Span, spans: list[Span]) -> list[Span]:
    if label.line is spans[0].line:
        return [spans[0]._replace(start=label.start), *spans[1:]]
    return [label, *spans]


def _text(spans: Iterable[Span]) -> str | None:
    return "\n".join(span.text for span in spans) or None
