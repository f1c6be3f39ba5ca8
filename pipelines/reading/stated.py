"""schema.org records. Each completes the entry that shows it, or else stands alone if the page bears it out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from pipelines.page.page import Page
from pipelines.page.schema_org import StatedRecord, stated_records
from pipelines.reading.anchors import Anchors, stated_value
from pipelines.reading.entries import Entry
from pipelines.reading.siblings import Answer
from pipelines.text import key

METHOD = "schema.org"

_SHOWN, _UNSHOWN = 0.9, 0.3  # the confidence of one whose name the page shows, and of one that it does not
_LEAST_TEXT = 200  # characters; a page with fewer is left to its scripts, and can bear nothing out


def records_for(page: Page, kind: str) -> list[StatedRecord]:
    return [record for record in stated_records(page) if record.kind == kind]


def answer_of(record: StatedRecord) -> Answer:
    return Answer(METHOD, f"{_name(record)} {stated_value(record.fields)}")


def join(records: Sequence[StatedRecord], entries: Sequence[Entry]) -> list[StatedRecord]:
    """Gives those that no entry shows. One with an entry's name and anchor makes that entry surer."""
    by_name: dict[str, list[Entry]] = {}
    by_value: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: -entry.confidence):
        by_name.setdefault(_name_key(entry), []).append(entry)
        by_value.setdefault(entry.anchor.value, []).append(entry)
    namesakes, alone = Counter(key(_name(record)) for record in records), []
    for record in records:
        name, value = key(_name(record)), stated_value(record.fields)
        named = by_name.get(name, [])
        anchored = by_value.get(value, []) if value else [*named, *entries[:2]]
        alike = [each for each in anchored if (shown := _name_key(each)) and (name in shown or shown in name)]
        # Under another name on the same day or at the same address, or under its name on another: the page wins.
        rivals = [*(anchored if value and len(records) == 1 else ()), *(named if namesakes[name] == 1 else ())]
        if twin := next((each for each in alike if not each.stated), None):
            twin.stated = record.fields
            twin.confidence = max(twin.confidence, _SHOWN * (not record.is_organization))
        elif sure := [each for each in rivals if each.confidence >= 1 / 2 and not each.stated]:
            sure[0].stated = record.fields if len(set(sure)) == 1 else {}
        elif not alike or namesakes[name] > 1:
            alone.append(record)
    return alone


def believed(
    records: Sequence[StatedRecord], anchors: Anchors, agreement: Mapping[str, int]
) -> Iterator[tuple[StatedRecord, float]]:
    """What a site pastes on every page, or says of itself, is no record of this page."""
    page = anchors.page
    shown = key(page.text) if records else ""
    for record in records:
        is_pasted = agreement.get(answer_of(record).code, 0) > 0
        has_anchor = anchors.kind.anchor == "labels" or stated_value(record.fields)
        if has_anchor and not (is_pasted or record.is_organization):
            yield record, _SHOWN if len(shown) < _LEAST_TEXT or key(_name(record)) in shown else _UNSHOWN


def _name_key(entry: Entry) -> str:
    return key(entry.name.text) if entry.name else ""


def _name(record: StatedRecord) -> str:
    return str(record.fields.get("name") or record.fields["title"])
