"""The explanation as text. Nothing that a page says is taken for markup or a control code."""

import sys
from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from crawler.console.listing import counted
from crawler.console.safety import one_line
from crawler.explain.diagnosis import diagnose, is_expired
from crawler.explain.explanation import Explanation
from crawler.explain.notes import SECTIONS, Note
from pipelines.page.page import Page
from pipelines.page_types.scorer import FeatureResult
from pipelines.reading.contract import Observation

_MOST_ENTRIES = 15
_MOST_WORDS = 6
_LONGEST_TEXT = 200


class Display:
    def __init__(self, *, in_full: bool) -> None:
        self._in_full = in_full
        self._console = Console() if sys.stdout.isatty() else None

    def show(self, explanation: Explanation) -> None:
        self._page(explanation)
        self._types(explanation)
        self._sections(explanation)
        self._causes(explanation)

    def _page(self, explanation: Explanation) -> None:
        page, visit = explanation.subject.page, explanation.visit
        siblings = len(visit.history.keys() - {page.url}) if visit else 0
        self._line(0, page.url, "bold")
        facts = {
            "title": self._short(page.title),
            "from": explanation.subject.origin,
            "read as": f"{page.language}, {page.encoding}, dated {page.captured:%Y-%m-%d}",
            "site": f"{counted(siblings, 'other page')} in {visit.store.name}" if visit else "no store, so read alone",
            "pairs": explanation.plan.pairs.name,
            "keep": ", ".join(sorted(explanation.reading.keep)),
        }
        for name, fact in facts.items():
            self._line(2, fact, lead=f"{name:9}")

    def _types(self, explanation: Explanation) -> None:
        page, types, scorer = explanation.subject.page, explanation.plan.types, explanation.reader.scorer
        results = {name: scorer.explain(page, name, explanation.reading_of(name).signals) for name in types}
        scores = {name: sum(result.points for result in results[name]) for name in types}
        matched = {name for name in types if name in explanation.reading_of(name).types}
        width = max(map(len, types)) + 2
        self._heading("Page types")
        for name in sorted(types, key=lambda name: (name not in matched, -scores[name] / types[name].threshold)):
            verdict = f"matched, {'' if name in explanation.reading.keep else 'not '}kept" if name in matched else "no"
            summary = f"{verdict}: score {scores[name]:.4g}, threshold {types[name].threshold:g}"
            self._line(2, summary, "green" if name in matched else "", lead=f"{name:{width}}")
            is_in_the_running = any(result.points > 0 for result in results[name])
            for result in results[name]:
                if (result.points and is_in_the_running) or self._in_full:
                    self._line(4, _describe(result, page.language), lead=f"{result.points:+6.2f}  ")

    def _sections(self, explanation: Explanation) -> None:
        notes = list(explanation.notes())
        for section in SECTIONS:
            if own := [note for note in notes if note.section == section]:
                self._section(f"{section}: {len(own)}", own)
        page, least = explanation.subject.page, explanation.plan.min_confidence
        if withheld := [_of_a_record(found, page) for found in explanation.withheld]:
            self._section(f"Withheld: {len(withheld)}, under MIN_CONFIDENCE ({least:g})", withheld)
        records = [_of_a_record(found, page) for found in explanation.records]
        self._section(f"Records: {len(records) or 'none'}", records)

    def _section(self, title: str, notes: Sequence[Note]) -> None:
        self._heading(title)
        for note in notes[: None if self._in_full else _MOST_ENTRIES]:
            self._line(2, self._short(note.subject), "cyan")
            for detail in note.details:
                self._line(6 + len(detail) - len(detail.lstrip()), self._short(detail.lstrip()))
        if len(notes) > _MOST_ENTRIES and not self._in_full:
            self._line(2, f"… and {len(notes) - _MOST_ENTRIES:,} more (--all shows them)", "dim")

    def _causes(self, explanation: Explanation) -> None:
        if causes := diagnose(explanation):
            self._heading("In a crawl" if explanation.records else "Why this page gave nothing")
        for why, advice in causes:
            self._line(2, why)
            if advice:
                self._line(6, advice, "yellow", lead="Try: ")

    def _short(self, text: str) -> str:
        return text if self._in_full or len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"

    def _heading(self, text: str) -> None:
        print()
        self._line(0, text, "bold")

    def _line(self, indent: int, text: str, style: str = "", lead: str = "") -> None:
        """A terminal wraps it below its indent. In a pipe it stays one line, for grep."""
        safe = lead + one_line(text)
        if self._console:
            self._console.print(Padding(Text(safe, style, overflow="fold"), (0, 0, 0, indent), expand=False))
        else:
            print(" " * indent + safe)


def _of_a_record(found: Observation, page: Page) -> Note:
    over = ", expired" if is_expired(found, page) else ""
    values = {name: ", ".join(each) if isinstance(each, list) else each for name, each in found.fields.items()}
    details = [f"{name}: {value}" for name, value in values.items() if value is not None]
    return Note("", f"{found.kind} (by {found.method}, confidence {found.confidence:.2f}{over})", details)


def _describe(result: FeatureResult, language: str) -> str:
    feature = result.feature
    if feature.kind == "url":
        return f"url {'matches' if result.value else 'does not match'} {feature.subject}"
    shown = result.words or feature.words.get(language, ())  # those found, or else those looked for
    words = ", ".join(shown[:_MOST_WORDS]) + (", …" if len(shown) > _MOST_WORDS else "")
    what = f"{feature.kind} {feature.subject or words}".strip()
    return f"{what}: {round(result.value, 2):g} ({feature.condition})"
