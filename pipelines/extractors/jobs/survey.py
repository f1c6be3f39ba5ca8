"""One page's postings, from its labels, its headings and its schema.org data."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pipelines.extractors import whereabouts
from pipelines.extractors.contract import Advice, Facts, Findings, Note, Observation, Scene
from pipelines.extractors.jobs import employers
from pipelines.extractors.jobs.blocks import find_blocks, occupation_headings
from pipelines.extractors.jobs.declared import Declared, declared_postings
from pipelines.extractors.jobs.decoys import CLOSED, Decoys
from pipelines.extractors.jobs.evidence import evidence_of
from pipelines.extractors.jobs.fields import Fields
from pipelines.extractors.jobs.postings import Posting, join_blocks
from pipelines.extractors.jobs.sheet import Sheet
from pipelines.extractors.jobs.titles import assign_titles
from pipelines.extractors.jobs.weights import scorer, table
from pipelines.text import key

if TYPE_CHECKING:
    from collections.abc import Iterator

WEAK = "job: too little of a posting"
UNSHOWN = "job: in schema.org data, but not on the page"

_MAX_SHELL_TEXT = 300  # a page with less text shows nothing that its data could disagree with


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
        self._used: set[int] = set()
        self._rejections: list[tuple[str, str]] = []
        self._postings: list[tuple[Posting, float]] = []
        self._drafts = self._read(self._sheet) if self._sheet else []
        self._drafts += self._read_declared()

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
        return {"records": len(self._drafts)}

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
            yield Note("labels", subject, f"evidence of a posting {evidence:.1f}")
            if title and title.candidate:
                reasons = scorer().reasons(title.candidate)
                yield Note("paths", subject, f"title by {title.candidate.path}, {title.score:.1f}: {reasons}")
        if advice.get(employers.BOARD):
            yield Note("labels", "employer", "the site lists other employers' postings, so its own name is not used")
        yield from (Note("rejected", subject, reason) for subject, reason in self._rejections)

    def _read(self, sheet: Sheet) -> list[Draft]:
        found = find_blocks(sheet)
        if not found:
            return []
        decoys, blocks = Decoys(sheet), []
        for block in found:
            if reason := decoys.reason(block):
                self._rejections.append((block.anchor.line.text, reason))
            else:
                blocks.append(block)
        assign_titles(sheet, blocks, self._by_title, decoys.teasers)
        if blocks and not any(block.title and block.title.is_sure for block in blocks):
            # The terms may be common to occupations that have only a heading each.
            headed = [block for block in occupation_headings(sheet) if not decoys.reason(block)]
            assign_titles(sheet, headed, (), ())
            blocks = sorted([*headed, *blocks], key=lambda block: block.first)
        postings = join_blocks(sheet, blocks, decoys.teasers)
        reader = Fields(sheet)
        drafts = (self._draft(sheet, reader, decoys, posting, len(postings) == 1) for posting in postings)
        return [draft for draft in drafts if draft]

    def _draft(self, sheet: Sheet, reader: Fields, decoys: Decoys, posting: Posting, is_alone: bool) -> Draft | None:
        fields = reader.of(posting)
        declared = self._by_title.get(key(fields["title"] or ""))
        if not declared and is_alone and len(self._declared) == 1 and self._is_shown(self._declared[0]):
            declared = self._declared[0]
        evidence = evidence_of(sheet, posting, fields, bool(declared))
        if evidence < table()["evidence"]["least"] or decoys.is_closed(posting):
            reason = CLOSED if evidence >= table()["evidence"]["least"] else WEAK
            self._rejections.append((fields["title"] or posting.own.anchor.line.text, reason))
            return None
        self._postings.append((posting, evidence))
        if declared:
            self._used.add(id(declared))
            if not (posting.title and posting.title.is_sure):
                fields["title"] = declared.title
            stated = {name: value for name, value in fields.items() if value}
            fields = self._agreeing(declared, has_pay=bool(fields["salary"])) | stated
        fields["duties"] = reader.duties(posting)
        method = "label" if any(value.label.text for block in posting.blocks for value in block.values) else "heading"
        confidence = min(0.4 + 0.06 * evidence, 0.98) - (0 if posting.title and posting.title.is_sure else 0.2)
        return Draft(fields, method, round(confidence, 2), reader.link(posting))

    def _read_declared(self) -> Iterator[Draft]:
        """The declared postings that no labels gave. Beside labelled ones they are teasers, or the same ones."""
        for declared in () if self._drafts else self._declared:
            if any(reason == CLOSED for _, reason in self._rejections) or not self._is_shown(declared):
                self._rejections.append((declared.title, UNSHOWN))
            else:
                is_link = declared.url.startswith("http") and declared.url != self._scene.page.url
                yield Draft(
                    self._agreeing(declared, has_pay=False), "schema.org", 0.85, declared.url if is_link else None
                )

    def _is_shown(self, declared: Declared) -> bool:
        return self._shown is None or any(title in self._shown for title in declared.title_keys)

    def _agreeing(self, declared: Declared, has_pay: bool) -> dict[str, Any]:
        """Its fields, less those that the page does not bear out."""
        fields = dict(declared.fields)
        if has_pay:
            fields = {name: value for name, value in fields.items() if not name.startswith(("salary", "currency"))}
        if self._shown is not None:
            if not any(key(place) in self._shown for place in declared.places):
                fields.pop("location", None)
            if key(fields.get("requirements", "")[:40]) not in self._shown:
                fields.pop("requirements", None)
        return fields

    @cached_property
    def _shown(self) -> str | None:
        """The key of the page's text. None where it cannot be compared: a script's empty shell, or no locale."""
        page = self._scene.page
        text = key(page.text)
        return text + key(page.title) if page.locale and len(text) > _MAX_SHELL_TEXT else None
