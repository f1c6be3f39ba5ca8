"""Why a page gave nothing, or less in a crawl than it shows here, and what to try."""

from __future__ import annotations

import time
from collections.abc import Iterator
from importlib import resources
from typing import NamedTuple

from crawler.console.listing import counted
from crawler.explain.explanation import Explanation
from crawler.render.shell import has_scripts, is_shell
from pipelines.merge.claim import Claim
from pipelines.merge.expiry import expires_at
from pipelines.page.page import Page
from pipelines.reading.contract import Observation

_ADD_A_PAIR = "if it lists places, add one of them (name,address as written here) to the pairs file, -a pairs=FILE"
_CUES_SHOWN = 4


class Cause(NamedTuple):
    why: str
    advice: str = ""


def diagnose(explanation: Explanation) -> list[Cause]:
    reading = explanation.reading
    causes = list(_of_the_crawl(explanation))
    if reading.observations:
        return [*causes, *_of_the_records(explanation), *_not_kept(explanation)]
    general = [*_not_kept(explanation), *_of_the_page(explanation)]
    extracted = sorted(explanation.reader.extractors.keys() & set(reading.keep))
    names = [name for name in extracted if name in reading.surveys or not general]
    if marks := sorted(set(reading.kept_types if extracted else reading.keep) - set(extracted)):
        general.append(Cause(f"{', '.join(marks)}: a type with no fields marks pages, and gives no records."))
    return [*causes, *general, *(_of_a_type(explanation, name) for name in names)]


def is_expired(observation: Observation, page: Page) -> bool:
    claim = Claim(observation.kind, observation.fields, "", 0, "", page.language, page.url, [], [], 0, 0, 0)
    expiry = expires_at(claim)
    return expiry is not None and expiry <= time.time()


def _of_the_crawl(explanation: Explanation) -> Iterator[Cause]:
    subject, visit, found = explanation.subject, explanation.visit, len(explanation.reading.observations)
    if not subject.is_indexable:
        yield Cause("The page asks robots not to index it (noindex), so a live crawl takes nothing from it.")
    if not visit or not visit.history:
        return
    known = visit.history.get(subject.page.url)
    if not known:
        yield Cause(
            "No crawl of this site has fetched this URL.",
            "add it as a seed; `scrapy seeds status` shows whether the budget or the seed's folder was the limit",
        )
    elif known.records != found and subject.is_indexable:
        yield Cause(
            f"The store holds {counted(known.records, 'record')} for this page, from an earlier reading.",
            "crawl again, or replay the stored pages with the same options: scrapy crawl saved -a source=store",
        )


def _of_the_records(explanation: Explanation) -> Iterator[Cause]:
    reading = explanation.reading
    if expired := sum(is_expired(observation, reading.scene.page) for observation in reading.observations):
        yield Cause(
            f"Live feeds leave out what is over: {counted(expired, 'record')} here.", "scrapy export records --all"
        )


def _not_kept(explanation: Explanation) -> Iterator[Cause]:
    reading = explanation.reading
    for name in reading.types:
        if name not in reading.keep and reading.signals.get(name, {}).get("records"):
            wider = ",".join([*sorted(reading.keep), name])
            yield Cause(
                f"The page is of the type {name}, which is not kept.", f"-a keep={wider}, or the seed's keep column"
            )


def _of_the_page(explanation: Explanation) -> Iterator[Cause]:
    page = explanation.subject.page
    inner = [href for href, nodes in page.links.anchors.items() if nodes[0].tag == "frame"]
    if hrefs := [page.links.refresh] if page.links.refresh else inner:
        urls = filter(None, map(page.links.base.resolve, hrefs))
        yield Cause("The page leads on to others, by frames or a refresh.", f"explain {' or '.join(urls)}")
    elif has_scripts(page) and is_shell(page) and not explanation.subject.is_rendered:
        yield Cause(
            "The page is an empty script shell: its content is left to scripts, which were not run.",
            "explain its URL with -s RENDER=always; that needs Chromium on PATH, or CHROMIUM_PATH",
        )
    elif not page.text.strip():
        yield Cause("The page has no text. Words in pictures are not read.")
    elif not page.locale:
        yield Cause(f"The page's language is '{page.language}': only known pairs and schema.org are read.", _ADD_A_PAIR)


def _of_a_type(explanation: Explanation, name: str) -> Cause:
    reading, page_type = explanation.reading, explanation.plan.types[name]
    page = reading.scene.page
    if name not in reading.surveys and not explanation.reader.scorer.is_cued(page, name):
        if name == "places":
            return Cause("places: nothing in the text looks like a street address.")
        cues = [cue for cue in page_type.cues.get(page.language, ()) if cue.split() == [cue]][:_CUES_SHOWN]
        examples = f", such as {', '.join(cues)}" if cues else ""
        return Cause(f"{name}: the text has none of the type's cue words{examples}.")
    if name not in reading.surveys or reading.signals[name].get("records"):
        advice = _change_the_type(name, "adjust the features or the threshold")
        return Cause(f"{name}: the page's score is below the threshold, {page_type.threshold:g}.", advice)
    return _of_the_anchors(explanation, name)


def _of_the_anchors(explanation: Explanation, name: str) -> Cause:
    reading = explanation.reading
    advice = explanation.reader.advise([name], reading.facts, explanation.memory)[name]
    rejected = reading.surveys[name].observe(advice).rejected
    reasons = "; ".join(f"{reason} ({count})" for reason, count in rejected.items())
    why = f"{name}: everything found was rejected: {reasons}." if reasons else f"{name}: no entry was found."
    if name == "places":
        return Cause(why, _ADD_A_PAIR)
    return Cause(why, _change_the_type(name, "add the page's own labels to the fields"))


def _change_the_type(name: str, change: str) -> str:
    packaged = resources.files("pipelines.page_types") / f"{name}.toml"
    where = f"a copy of {packaged}, in a folder that PAGE_TYPE_FOLDERS names" if packaged.is_file() else packaged.name
    return f"if the page does hold one, {change} in {where}"
