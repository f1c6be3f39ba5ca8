"""The fields that a posting states."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin

from pipelines.extractors.jobs.titles import trim
from pipelines.locales.date import DateContext, page_context

if TYPE_CHECKING:
    from collections.abc import Iterable

    from pipelines.extractors.jobs.postings import Posting
    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Line, Span

_LINES_BY_TITLE = 5
_MAX_TAG = 70  # characters in a line that only names a place or a kind of employment
_MAX_DUTY_TITLE = 30
_PLACE_CLASS = re.compile("location|place|area|city", re.IGNORECASE)


class Fields:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._words = sheet.words

    def of(self, posting: Posting) -> dict[str, str | None]:
        return {
            "title": self._title(posting),
            "employer": _text(self._spans(posting, "employer")[:1]),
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
        value = self._value(posting, name)
        if not value:
            return []
        is_bounded = value.form in ("row", "column") or name in posting.shared or value.first >= posting.stop
        spans = [span for span in value.spans if is_bounded or span.line.index < posting.stop]
        # The value of 雇用形態／賃金 has a part for each, and only pay can be told by its look.
        if {"job.salary", "job.employment_type"} <= value.fields:
            return [span for span in spans if self._has_pay(span.folded) == (name == "salary")] or spans
        return spans

    def _title(self, posting: Posting) -> str | None:
        title = posting.title
        duties = self._spans(posting, "duties")
        span = trim(duties[0], self._words) if duties else None
        is_brief = span and len(span.text) <= _MAX_DUTY_TITLE and not self._words.find("prose", span.folded)
        if span and is_brief and (not title or (not title.is_sure and self._words.is_occupation(span.folded))):
            return span.text
        return title.text if title else None

    def _location(self, posting: Posting) -> str | None:
        if spans := self._spans(posting, "location"):
            return _text(spans[:1] if self._words.places_by_title and not self._is_place(spans[-1].line) else spans)
        if self._words.places_by_title or posting.values.keys() <= {"salary"}:
            return next((line.text for line in self._by_title(posting) if self._is_place(line)), None)
        return None

    def _is_place(self, line: Line) -> bool:
        if len(line.text) > _MAX_TAG or self._words.find("prose", line.folded) or self._has_pay(line.folded):
            return False
        if self._words.find("organisations", line.folded):
            return False
        classes = f"{line.block.get('class')} {line.runs[0].node.get('class')}"
        areas = self._sheet.locale.addresses.find_areas
        return bool(_PLACE_CLASS.search(classes) or self._words.find("anywhere", line.folded) or areas(line.folded))

    def _by_title(self, posting: Posting) -> Iterable[Line]:
        """The unlabelled lines that follow its title."""
        if not posting.title or posting.title.line.index < 0:
            return ()
        start, labels = posting.title.line.index + 1, self._sheet.labels
        lines = self._sheet.lines[start : min(start + _LINES_BY_TITLE, posting.stop)]
        return (line for line in lines if not labels.is_label(line) and not labels.at(line))

    def _salary(self, posting: Posting) -> str | None:
        value, spans = self._value(posting, "salary"), self._spans(posting, "salary")
        if value and spans and "job.rate" in value.fields:
            spans = _with_label(value.label, spans)
        text = _text(spans) or ""
        if text and len(text) <= self._words.longest_salary:
            return text
        return self._pay_in(span.line.index for span in spans) or self._pay_in(
            range(max(posting.first, 0), posting.stop)
        )

    def _pay_in(self, indexes: Iterable[int]) -> str | None:
        """The first pay in some lines of prose, with the word that names its period if that stands next to it."""
        pay_lines = self._sheet.pay_lines
        for index in islice((index for index in indexes if index in pay_lines), 1):
            salary, line = pay_lines[index], self._sheet.lines[index]
            is_named = not salary.term.isascii() and line.folded[: salary.start].rstrip(" :").endswith(salary.term)
            return line.text[line.folded.rfind(salary.term, 0, salary.start) if is_named else salary.start : salary.end]
        return None

    def _has_pay(self, folded: str) -> bool:
        return bool(self._words.find("money", folded) and self._sheet.locale.salaries.find_salaries(folded))

    def _employment_type(self, posting: Posting) -> str | None:
        stated = [value.spans[0] for value in posting.values.get("employment_type", ())]
        named = next((span for span in stated if self._words.find("employment_types", span.folded)), None)
        if span := named or next(iter(self._spans(posting, "employment_type")), None):
            return span.text.rstrip("/／")
        title = [posting.title.line] if posting.title else []
        for line in (*title, *self._by_title(posting)):
            if len(line.text) <= _MAX_TAG and (found := self._words.find("employment_types", line.folded)):
                return line.text[found.start() : found.end()]
        return None

    def _deadline(self, posting: Posting) -> str | None:
        for span in self._spans(posting, "deadline"):
            if dates := self._sheet.locale.dates.find_dates(span.folded, self._date_context):
                is_open_ended = not dates[0].last and span.folded[dates[0].end :].lstrip().startswith("~")
                return None if is_open_ended else (dates[0].last or dates[0].first).isoformat()
        return None

    @cached_property
    def _date_context(self) -> DateContext:
        return page_context(self._sheet.page)


def _with_label(label: Span, spans: list[Span]) -> list[Span]:
    if label.line is spans[0].line:
        return [spans[0]._replace(start=label.start), *spans[1:]]
    return [label, *spans]


def _text(spans: Iterable[Span]) -> str | None:
    return "\n".join(span.text for span in spans) or None
