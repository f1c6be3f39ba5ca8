"""The fields that a posting states."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property
from itertools import chain, takewhile
from operator import attrgetter
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin

from pipelines.extractors.jobs import unlabelled
from pipelines.extractors.jobs.pay import written_salary
from pipelines.extractors.jobs.tags import MAX_COMPANY, is_company, is_place, tags_by_pay, tags_by_title, unadorned
from pipelines.extractors.jobs.trimming import trim
from pipelines.extractors.jobs.values import spans_of, text_of, value_of
from pipelines.locales.date import DateContext, page_context
from pipelines.page.labelled.looks import is_control, look

if TYPE_CHECKING:
    from pipelines.extractors.jobs.postings import Posting
    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.page.labelled import Labelled

# Not fields of a record, but what `classify` needs beside them.
DUTIES, SALARY_LABEL = "duties", "salary label"

_MAX_DUTY_TITLE = 30


class Fields:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._words = sheet.words

    def of(self, posting: Posting) -> dict[str, str | None]:
        salary = value_of(posting, "salary")
        return {
            "title": self._title(posting),
            "employer": self._employer(posting),
            "location": self._location(posting),
            "requirements": self._requirements(posting),
            "salary": written_salary(self._sheet, posting),
            "employment_type": self._employment_type(posting),
            "deadline": self._deadline(posting),
            DUTIES: text_of(spans_of(self._sheet, posting, "duties")[:1]),
            SALARY_LABEL: salary.label.text if salary else None,
        }

    def link(self, posting: Posting) -> str | None:
        """The page that its title leads to."""
        if not posting.title:
            return None
        anchor = next((node for node in posting.title.spans[0].node.lineage() if node.tag == "a"), None)
        try:
            url = urldefrag(urljoin(self._sheet.page.url, anchor.get("href").strip())).url if anchor else ""
        except ValueError:
            return None
        return url if url.startswith("http") and url != self._sheet.page.url else None

    def _title(self, posting: Posting) -> str | None:
        """Brief duties stand in for a missing title, and for a doubtful one if they name an occupation."""
        title, duties = posting.title, spans_of(self._sheet, posting, "duties")
        span = trim(duties[0], self._words) if duties else None
        if span and len(span.text) <= _MAX_DUTY_TITLE and not self._words.find("prose", span.folded):
            is_doubtful = title and title.is_doubtful
            if (not title and len(duties) == 1) or (
                (not title or is_doubtful) and self._words.is_occupation(span.folded)
            ):
                return span.text
        return title.text if title else None

    def _employer(self, posting: Posting) -> str | None:
        """On a job board the name often stands by the title with no label."""
        for span in spans_of(self._sheet, posting, "employer")[:1]:
            if len(span.text) <= MAX_COMPANY and not self._words.is_generic(span.folded):
                return span.text
        tags = tags_by_title(self._sheet, posting, lines_before=2) if self._sheet.is_board else ()
        return next((tag.text for tag in tags if is_company(self._sheet, tag)), None)

    def _location(self, posting: Posting) -> str | None:
        sheet = self._sheet
        if spans := spans_of(self._sheet, posting, "location"):
            if not self._words.locations_have_notes:
                return text_of([spans[0], *takewhile(lambda span: is_place(sheet, span), spans[1:])])
            # A link that names no place leads to a map.
            return text_of([span for span in spans if not is_control(span.line) or is_place(sheet, span)] or spans)
        if spans := unlabelled.workplace(sheet, posting):
            return text_of(spans)
        tags = chain(tags_by_title(sheet, posting), tags_by_pay(sheet, posting))
        tag = next((tag for tag in tags if is_place(sheet, tag)), None)
        return unadorned(tag).text if tag else self._workplace_address(posting)

    def _workplace_address(self, posting: Posting) -> str | None:
        """A plain 住所 is often where to apply. It is the workplace's on a board, or where each posting has its own."""
        addresses, are_several = self._addresses
        if not are_several:
            return addresses[0].spans[0].text if addresses and self._sheet.is_board else None
        for value in addresses[(start := bisect_left(addresses, posting.first, key=attrgetter("first"))) : start + 1]:
            if value.first < posting.stop and look(value.label.line) == look(posting.own.anchor.line):
                return value.spans[0].text
        return None

    @cached_property
    def _addresses(self) -> tuple[list[Labelled], bool]:
        """The page's labelled addresses, and whether they differ."""
        find = self._sheet.locale.addresses.find_addresses
        values = [value for value in self._sheet.labels.of("places.address") if find(value.spans[0].folded)]
        return values, len({value.spans[0].text for value in values}) > 1

    def _requirements(self, posting: Posting) -> str | None:
        if spans := spans_of(self._sheet, posting, "requirements"):
            return text_of(spans)
        # 条件 is what is asked of the applicant only where it is not the terms of work.
        spans = spans_of(self._sheet, posting, "profile")
        is_asked = spans and not any(map(self._sheet.has_pay, spans))
        return text_of(spans if is_asked else unlabelled.requirements(self._sheet, posting))

    def _employment_type(self, posting: Posting) -> str | None:
        stated = [value.spans[0] for value in posting.values.get("employment_type", ())]
        if stated:
            span = next((span for span in stated if self._words.find("employment_types", span.folded)), stated[0])
            return None if self._sheet.has_pay(span) else span.text.rstrip("/／")
        titles = [*(posting.title.spans if posting.title else ()), *filter(None, [posting.own.heading])]
        for span in (*titles, *tags_by_title(self._sheet, posting, lines_before=1)):
            found = self._words.find("employment_types", span.folded)
            if found and not self._words.find("prose", span.folded):
                return span.text[found.start() : found.end()]
        return None

    def _deadline(self, posting: Posting) -> str | None:
        for span in spans_of(self._sheet, posting, "deadline"):
            if dates := self._sheet.locale.dates.find_dates(span.folded, self._date_context):
                last = dates[-1] if "~" in span.folded[dates[0].end : dates[-1].start] else dates[0]
                is_open_ended = not last.last and span.folded[last.end :].lstrip().startswith("~")
                return None if is_open_ended else (last.last or last.first).isoformat()
        return None

    @cached_property
    def _date_context(self) -> DateContext:
        return page_context(self._sheet.page)
