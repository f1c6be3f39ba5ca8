"""The explanation as text. Nothing that a page says is taken for markup or a control code."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from crawler.console.listing import counted
from crawler.console.safety import one_line
from crawler.explain.diagnosis import diagnose, is_expired
from crawler.explain.explanation import Explanation
from pipelines.page_types.scorer import FeatureResult

_SECTIONS = {
    "addresses": "Addresses",
    "dates": "Dates",
    "labels": "Labelled values",
    "pairs": "Known pairs matched",
    "paths": "Candidate paths",
    "rejected": "Rejected",
}
_MOST_ENTRIES = 15
_MOST_DETAILS = 8
_MOST_WORDS = 6
_LONGEST_TEXT = 200


class Display:
    def __init__(self, *, in_full: bool) -> None:
        self._in_full = in_full
        self._console = Console() if sys.stdout.isatty() else None

    def show(self, explanation: Explanation) -> None:
        self._page(explanation)
        self._types(explanation)
        self._notes(explanation)
        self._records(explanation)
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
        reading, types = explanation.reading, explanation.plan.types
        results = {name: explanation.reader.scorer.explain(reading.scene.page, name, reading.signals) for name in types}
        scores = {name: sum(result.points for result in results[name]) for name in types}
        width = max(map(len, types)) + 2
        self._heading("Page types")
        for name in sorted(types, key=lambda name: (name not in reading.types, -scores[name] / types[name].threshold)):
            is_matched = name in reading.types
            verdict = ("matched, kept" if name in reading.keep else "matched, not kept") if is_matched else "no"
            summary = f"{verdict}: score {scores[name]:.4g}, threshold {types[name].threshold:g}"
            self._line(2, summary, "green" if is_matched else "", lead=f"{name:{width}}")
            is_in_the_running = any(result.points > 0 for result in results[name])
            for result in results[name]:
                if (result.points and is_in_the_running) or self._in_full:
                    self._line(4, _describe(result, reading.scene.page.language), lead=f"{result.points:+6.2f}  ")

    def _notes(self, explanation: Explanation) -> None:
        sections: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for name, note in explanation.notes():
            sections[note.section][note.subject].append(f"{name}: {note.detail}" if name else note.detail)
        for section in filter(sections.get, _SECTIONS):
            entries = sections[section]
            self._heading(f"{_SECTIONS[section]}: {len(entries)}")
            for subject in self._some(list(entries), _MOST_ENTRIES):
                self._line(2, self._short(subject), "cyan")
                details = list(dict.fromkeys(entries[subject]))
                for detail in self._some(details, _MOST_DETAILS):
                    self._line(6, detail)
                self._rest(6, details, _MOST_DETAILS)
            self._rest(2, list(entries), _MOST_ENTRIES)
        if empty := [title.lower() for section, title in _SECTIONS.items() if section not in sections]:
            print()
            self._line(0, f"Nothing under: {', '.join(empty)}", "dim")

    def _records(self, explanation: Explanation) -> None:
        reading = explanation.reading
        observations = reading.observations
        self._heading(f"Records: {len(observations) or 'none'}")
        for found in observations[: None if self._in_full else _MOST_ENTRIES]:
            over = ", expired" if is_expired(found, reading.scene.page) else ""
            self._line(2, f"{found.kind} (by {found.method}, confidence {found.confidence:.2f}{over})", "cyan")
            width = max(map(len, found.fields), default=0) + 2
            for name, value in found.fields.items():
                self._line(
                    6, self._short(", ".join(value) if isinstance(value, list) else str(value)), lead=f"{name:{width}}"
                )
        self._rest(2, observations, _MOST_ENTRIES)

    def _causes(self, explanation: Explanation) -> None:
        if causes := diagnose(explanation):
            self._heading("In a crawl" if explanation.reading.observations else "Why this page gave nothing")
        for why, advice in causes:
            self._line(2, why)
            if advice:
                self._line(6, advice, "yellow", lead="Try: ")

    def _some(self, entries: list[str], most: int) -> list[str]:
        return entries if self._in_full else entries[:most]

    def _rest(self, indent: int, entries: Sequence[object], most: int) -> None:
        if len(entries) > most and not self._in_full:
            self._line(indent, f"… and {len(entries) - most:,} more (--all shows them)", "dim")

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


def _describe(result: FeatureResult, language: str) -> str:
    feature = result.feature
    if feature.kind == "url":
        return f"url {'matches' if result.value else 'does not match'} {feature.subject}"
    shown = result.words or feature.words.get(language, ())  # those found, or else those looked for
    words = ", ".join(shown[:_MOST_WORDS]) + (", …" if len(shown) > _MOST_WORDS else "")
    what = f"{feature.kind} {feature.subject or words}".strip()
    return f"{what}: {round(result.value, 2):g} ({feature.condition})"
