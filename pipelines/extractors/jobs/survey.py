"""One page's postings, from its labels, its headings and its schema.org data."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pipelines.extractors import whereabouts
from pipelines.extractors.jobs import employers
from pipelines.extractors.jobs.agreement import Agreement
from pipelines.extractors.jobs.declared import Declared, declared_postings
from pipelines.extractors.jobs.decoys import CLOSED
from pipelines.extractors.jobs.evidence import confidence, evidence_of
from pipelines.extractors.jobs.fields import Fields
from pipelines.extractors.jobs.finder import Finder
from pipelines.extractors.jobs.postings import Posting
from pipelines.extractors.jobs.sheet import Sheet
from pipelines.extractors.jobs.weights import scorer, table
from pipelines.reading.contract import Advice, Facts, Findings, Note, Observation, Scene
from pipelines.text import key

if TYPE_CHECKING:
    from collections.abc import Iterator

WEAK = "job: too little of a posting"
UNSHOWN = "job: in schema.org data, but not on the page"

_DECLARED_CONFIDENCE = 0.85


@dataclass(slots=True)
class Draft:
    """A record before the site's advice."""

    fields: dict[str, Any]
    method: str
    confidence: float
    link: str | None = None


class JobSurvey:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._sheet = Sheet(scene, scene.page.locale) if scene.page.locale else None
        self._declared = declared_postings(scene)
        self._by_title = {title: each for each in reversed(self._declared) for title in each.title_keys}
        self._agreement = Agreement(scene.page, self._declared)
        self._rejections: list[tuple[str, str]] = []
        self._postings: list[tuple[Posting, float]] = []
        read = list(self._read(self._sheet)) if self._sheet else []
        # Beside postings that the page shows in full, declared ones are the same or are teasers.
        self._drafts = read or list(self._read_declared())

    @cached_property
    def facts(self) -> Facts:
        if not (self._sheet and self._drafts):
            return {}
        stated = {name for draft in self._drafts if (name := draft.fields.get("employer"))}
        locations = {draft.fields.get("location") or "" for draft in self._drafts}
        titles = {title for draft in self._drafts if (title := draft.fields.get("title"))}
        return employers.site_facts(self._sheet, stated, titles) | whereabouts.ask(locations, self._scene)

    @property
    def signals(self) -> dict[str, float]:
        return {"records": len(self._drafts), "declared": len(self._declared)}

    def observe(self, advice: Advice) -> Findings:
        observations = []
        for draft in self._drafts:
            fields = dict(draft.fields)
            fields["employer"] = employers.employer(fields.get("employer"), advice)
            observations.append(Observation("job", fields, draft.method, draft.confidence, link=draft.link))
        return Findings(observations, self.signals, Counter(reason for _, reason in self._rejections))

    def explain(self, advice: Advice) -> Iterator[Note]:
        for posting, evidence in self._postings:
            title = posting.title
            subject = title.text if title else "(no title)"
            for name, values in posting.values.items():
                source = " (common to several postings)" if name in posting.shared else ""
                labels = ", ".join(value.label.text or "(no label)" for value in values)
                yield Note("labels", subject, f"{name} from {labels}{source}")
            yield Note(
                "labels", subject, f"evidence of a posting: {evidence:.1f}, of {table()['evidence']['least']} needed"
            )
            for candidate in (title.candidate, *title.runners_up) if title and title.candidate else ():
                verdict = "is the title" if title and candidate is title.candidate else f"lost to {subject}"
                detail = (
                    f"{verdict}: {candidate.path} scores {candidate.score:.1f} ({scorer().reasons(candidate.features)})"
                )
                yield Note("paths", candidate.span.text, detail)
        if advice.get(employers.BOARD):
            yield Note("labels", "employer", "the site lists other employers' postings, so its own name is not used")
        yield from (Note("rejected", subject, reason) for subject, reason in self._rejections)

    def _read(self, sheet: Sheet) -> Iterator[Draft]:
        finder = Finder(sheet, self._by_title)
        postings, reader = finder.postings(), Fields(sheet)
        self._rejections += finder.rejections
        for posting in postings:
            fields = reader.of(posting)
            declared = self._counterpart(fields["title"], is_alone=len(postings) == 1)
            evidence = evidence_of(sheet, posting, fields, is_declared=bool(declared), is_alone=len(postings) == 1)
            is_weak = evidence < table()["evidence"]["least"]
            if is_weak or finder.decoys.is_closed(posting):
                self._rejections.append((fields["title"] or posting.own.anchor.line.text, WEAK if is_weak else CLOSED))
                continue
            self._postings.append((posting, evidence))
            is_labelled = any(value.label.text for block in posting.blocks for value in block.values)
            is_sure = bool(declared or (posting.title and posting.title.is_sure))
            yield Draft(
                self._completed(posting, fields, declared) if declared else fields,
                "label" if is_labelled else "schema.org" if declared else "heading",
                confidence(evidence, is_sure),
                reader.link(posting),
            )

    def _counterpart(self, title: str | None, is_alone: bool) -> Declared | None:
        """The declared posting of this title, or the only one on a page that has only one."""
        if is_alone and len(self._declared) == 1 and self._agreement.shows(self._declared[0]):
            return self._declared[0]
        return self._by_title.get(key(title or ""))

    def _completed(self, posting: Posting, fields: dict[str, Any], declared: Declared) -> dict[str, Any]:
        """What the page states, with its gaps filled from its data."""
        gaps = self._agreement.fields(declared)
        if fields["salary"]:
            gaps = {name: value for name, value in gaps.items() if not name.startswith(("salary", "currency"))}
        is_titled = posting.title and posting.title.is_sure
        return gaps | {name: value for name, value in fields.items() if value and (is_titled or name != "title")}

    def _read_declared(self) -> Iterator[Draft]:
        is_closed = any(reason == CLOSED for _, reason in self._rejections)
        for declared in self._declared:
            if is_closed or not self._agreement.shows(declared):
                self._rejections.append((declared.title, CLOSED if is_closed else UNSHOWN))
                continue
            link = declared.url if declared.url.startswith("http") and declared.url != self._scene.page.url else None
            yield Draft(self._agreement.fields(declared), "schema.org", _DECLARED_CONFIDENCE, link)
