"""Why a page gave nothing, or less in a crawl than it shows here, and what to try."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from crawler.console.listing import counted
from crawler.explain.explanation import Explanation
from crawler.render.shell import has_scripts, is_shell
from pipelines.merge.claim import Claim
from pipelines.merge.expiry import expires_at
from pipelines.page.page import Page
from pipelines.reading.contract import Observation

_ADD_A_PAIR = "if it lists places, add one of them (name,address as written here) to the pairs file, -a pairs=FILE"
_ADD_AN_EXAMPLE = "if the page does hold one, add it (kind,url and its fields) to the examples, -a examples=FILE"
_CUES_SHOWN = 4


class Cause(NamedTuple):
    why: str
    advice: str = ""


def diagnose(explanation: Explanation) -> list[Cause]:
    reading, types = explanation.reading, explanation.plan.types
    causes = [*_of_the_crawl(explanation), *_of_the_records(explanation)]
    general = list(_not_kept(explanation))
    if reading.observations:
        return [*causes, *general]
    general += _of_the_page(explanation)
    kinds = sorted(name for name in reading.keep if types[name].fields)
    names = [name for name in kinds if (name in reading.sought and reading.page.locale) or not general]
    if marks := sorted(set(reading.kept_types if kinds else reading.keep) - set(kinds)):
        general.append(Cause(f"{', '.join(marks)}: a type with no fields marks pages, and gives no records."))
    return [*causes, *general, *(_of_a_kind(explanation, name) for name in names)]


def is_expired(observation: Observation, page: Page) -> bool:
    claim = Claim(observation.kind, observation.fields, "", 0, "", page.language, page.url, [], [], 0, 0, 0)
    expiry = expires_at(claim)
    return expiry is not None and expiry <= time.time()


def _of_the_crawl(explanation: Explanation) -> Iterator[Cause]:
    subject, visit, found = explanation.subject, explanation.visit, len(explanation.records)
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
    page = explanation.subject.page
    if over := sum(is_expired(each, page) or "status" in each.fields for each in explanation.records):
        why = f"Live feeds leave out what is over, called off or closed: {counted(over, 'record')} here."
        yield Cause(why, "scrapy export records --all")
    if withheld := explanation.withheld:
        why = f"Feeds withhold what is under MIN_CONFIDENCE: {counted(len(withheld), 'record')} here."
        yield Cause(why, f"scrapy review; or {_ADD_A_PAIR if withheld[0].kind == 'place' else _ADD_AN_EXAMPLE}")


def _not_kept(explanation: Explanation) -> Iterator[Cause]:
    keep = explanation.reading.keep
    for name in explanation.others.types:
        if name not in keep and explanation.others.signals.get(name):
            wider = ",".join([*sorted(keep), name])
            advice = f"-a keep={wider}, or the seed's keep column"
            yield Cause(f"The page is of the type {name}, which is not kept.", advice)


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


def _of_a_kind(explanation: Explanation, name: str) -> Cause:
    reading, kind = explanation.reading, explanation.plan.types[name]
    if name not in reading.sought and not explanation.reader.scorer.is_cued(reading.page, name):
        if name == "places":
            return Cause("places: nothing in the text looks like a street address.")
        cues = [cue for cue in kind.cues.get(reading.page.language, ()) if cue.split() == [cue]][:_CUES_SHOWN]
        return Cause(f"{name}: the text has none of the type's cue words{', such as ' * bool(cues)}{', '.join(cues)}.")
    if name not in reading.sought or reading.signals[name]:
        advice = "adjust the features or the threshold in the type's file" if kind.is_declared else _ADD_AN_EXAMPLE
        return Cause(f"{name}: the page's score is below the threshold of its type.", advice)
    rejected = "; ".join(f"{reason} ({count})" for reason, count in (+reading.extractions[name].rejected).items())
    why = f"{name}: everything found was rejected: {rejected}." if rejected else f"{name}: no entry was found."
    if kind.anchor == "labels" and (kind.is_declared or not rejected):
        return Cause(why, f"if the page does hold one, add its labels to {name}.toml in a folder of PAGE_TYPE_FOLDERS")
    return Cause(why, _ADD_A_PAIR if name == "places" else _ADD_AN_EXAMPLE)
