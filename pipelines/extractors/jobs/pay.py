"""A posting's salary as the page writes it: under a label, on a line of its own, or in a sentence."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from pipelines.extractors.jobs.tags import MAX_TAG_LINE, is_place, tags_of, unadorned
from pipelines.extractors.jobs.values import spans_of, text_of, value_of
from pipelines.text import key

if TYPE_CHECKING:
    from collections.abc import Iterable

    from pipelines.extractors.jobs.postings import Posting
    from pipelines.extractors.jobs.sheet import Sheet
    from pipelines.locales.salary import Salary
    from pipelines.page.labelled import Labelled
    from pipelines.page.lines import Span

_MAX_NOTES = 5


def written_salary(sheet: Sheet, posting: Posting) -> str | None:
    spans = _labelled(sheet, posting)
    text = text_of(spans)
    if text and len(text) <= sheet.words.longest_salary * (1 if any(map(sheet.has_pay, spans)) else 2):
        return text
    extent = range(0) if posting.own.is_entry else range(max(posting.first, posting.start), posting.stop)
    # Away from a label, an amount is the salary only if its own words say so.
    named = (index for index in extent if index in sheet.pay_lines and _is_named(sheet.pay_lines[index]))
    paid = _first_pay(sheet, (span.line.index for span in spans)) or _first_pay(sheet, named)
    return text_of(paid or _among_terms(sheet, posting))


def _among_terms(sheet: Sheet, posting: Posting) -> list[Span]:
    """待遇：当社規定による speaks of pay, though it has no figures."""
    openings = (
        value.spans[0]
        for value in posting.values.get("terms", ())
        if sheet.words.find("treatment", key(value.label.text))
    )
    return [span for span in openings if sheet.words.patterns.unstated_pay.search(span.folded)][:1]


def _is_named(salary: Salary) -> bool:
    return bool(salary.term) or salary.period in ("hour", "year")


def _labelled(sheet: Sheet, posting: Posting) -> list[Span]:
    value, spans = value_of(posting, "salary"), spans_of(sheet, posting, "salary")
    if not value:
        return []
    if "job.employment_type" in value.fields:  # 雇用形態／賃金 has a part for each
        return list(filter(sheet.has_pay, spans)) or spans
    if not value.label.text:
        return _alone(sheet, posting, spans)
    # Among labels that are marked in the same way, 時給 is one of them.
    is_marked = value.form != "space" or spans[0].start > value.label.end + 1
    is_one_of_many = sum(other.form == value.form for block in posting.blocks for other in block.values) > 1
    spans = spans if is_marked and is_one_of_many else _with_rate(value, spans)
    for rate in posting.values["salary"]:
        if "job.rate" in rate.fields and rate.first == spans[-1].line.index + 1 and not rate.is_boxed:
            spans += _with_rate(rate, rate.spans)
    return spans


def _with_rate(value: Labelled, spans: list[Span]) -> list[Span]:
    """In 時給 1,200円 the label is a part of the value."""
    if "job.rate" in value.fields and value.label.line is spans[0].line:
        return [spans[0]._replace(start=value.label.start), *spans[1:]]
    return list(spans)


def _alone(sheet: Sheet, posting: Posting, spans: list[Span]) -> list[Span]:
    """Unlabelled pay, without the title or the tags that share its line."""
    first, title = spans[0], posting.title
    if title and title.line is first.line and title.spans[0].end < first.end:
        return [unadorned(first._replace(start=title.spans[0].end)), *spans[1:]]
    tags = tags_of(first.line)
    paid = next(filter(sheet.has_pay, tags), None)
    others = (tag for tag in tags if tag != paid)
    if paid and any(is_place(sheet, tag) or sheet.words.find("employment_types", tag.folded) for tag in others):
        return [unadorned(paid)]
    return [unadorned(first), *spans[1:]]


def _first_pay(sheet: Sheet, indexes: Iterable[int]) -> list[Span]:
    """A line of pay with its notes; of a sentence, only the figures and a word before them that names the period."""
    index = next((index for index in indexes if index in sheet.pay_lines), None)
    if index is None:
        return []
    salary, line = sheet.pay_lines[index], sheet.lines[index]
    if len(line.text) <= min(sheet.words.longest_salary, MAX_TAG_LINE) and not sheet.words.find("prose", line.folded):
        below = sheet.lines[index + 1 : index + 1 + _MAX_NOTES]
        return [line.span(), *(note.span() for note in takewhile(lambda note: note.folded.startswith("※"), below))]
    before = line.folded[: salary.start].rstrip(" :")
    is_named = not salary.term.isascii() and before.endswith(salary.term)
    return [line.span(len(before) - len(salary.term) if is_named else salary.start, salary.end)]
