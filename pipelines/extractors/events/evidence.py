"""Whether a date is that of an event, and not a deadline, a sale, a posting or a piece of history."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import islice
from statistics import fmean
from typing import TYPE_CHECKING

from pipelines.extractors.events.glance import is_event_page
from pipelines.extractors.events.sheet import DATE, END, TIME, VENUE, flagged, href_of, scorer_for
from pipelines.paths.layout import heading_of
from pipelines.paths.parts import class_of

if TYPE_CHECKING:
    from pipelines.extractors.events.mentions import Mention
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Line, Node
    from pipelines.paths.candidates import Features

_SURE = 3.0
_BEFORE = 24  # characters before a date that may say what it is
_LINES_AFTER = 4
_VENUE_REACH = 8
_MAX_SECTION_TITLE = 70
_MAX_LEAD_IN = 20
_CELL_LABELS = ("th", "td", "dt")
_LEVELS = 7
_TIMETABLE_LINES = 9
_EVENT_WORDS = "sure_label show_time venue_label event_page event_section hint_event will_be_held".split()
_TIME_RANGE = re.compile(r"\d:\d\d ?(?:[ap]m)? ?[~-]", re.IGNORECASE)
_STARTS_WITH_TIME = re.compile(r"\d\d?:\d\d")


def weigh(sheet: Sheet, mentions: list[Mention]) -> None:
    """Give each mention its features and its score, which its likes on the page have a share in."""
    witness, scorer = _Witness(sheet, mentions), scorer_for("date")
    for position, mention in enumerate(mentions):
        previous = mentions[position - 1] if position else None
        following = mentions[position + 1] if position + 1 < len(mentions) else None
        mention.features = witness.features(mention, previous, following)
        mention.score = scorer.score(mention.features)
    has_sure_date = any(is_labelled(mention) and mention.score >= _SURE for mention in mentions)
    alike: dict[object, list[Mention]] = defaultdict(list)
    for mention in mentions:
        if not is_labelled(mention):
            is_odd = mention.features.keys() & {"other_date", "other_label", "prose"}
            slot = (sheet.layout.template(mention.span), class_of(mention.line.block), not mention.span.start)
            alike[mention if is_odd else slot].append(mention)
    for group in alike.values():
        mean, is_list = fmean(mention.score for mention in group), len(group) > 2
        are_stamps = 3 * sum("odd_minute" in mention.features for mention in group) >= len(group)
        for mention in group:
            is_beside = has_sure_date and not (is_list and "weekday" in mention.features)
            mention.features |= {"likes": mean - mention.score} | flagged(repeated=is_list, beside_labelled=is_beside, odd_minute=are_stamps)
            mention.score = scorer.score(mention.features)


def is_labelled(mention: Mention) -> bool:
    return "sure_label" in mention.features or "date_label" in mention.features


def _any_within(indexes: list[int], first: int, last: int) -> bool:
    position = bisect_left(indexes, first)
    return position < len(indexes) and indexes[position] <= last


class _Witness:
    def __init__(self, sheet: Sheet, mentions: list[Mention]) -> None:
        self._sheet = sheet
        self._words = sheet.words
        self._today = sheet.page.captured.date()
        self._venues = [value.first for value in sheet.labels.of(VENUE)]
        self._labelled = [m.line.index for m in mentions if m.label and DATE in m.label.fields]
        self._sections = self._find_sections(mentions[-1].line.index if mentions else 0)
        self._hints: dict[Node, str | None] = {}
        self._is_event_page = is_event_page(sheet.page, sheet.locale)
        self._pay = [value.first for value in sheet.labels.of("job.salary")]

    def features(self, mention: Mention, previous: Mention | None, following: Mention | None) -> Features:
        line, dates, words = mention.line, mention.dates, self._words
        start = previous.span.end if previous and previous.line is line else 0
        before = words.full_stop.split(line.folded[max(start, mention.span.start - _BEFORE) : mention.span.start])[-1]
        after = line.folded[mention.span.end : following.span.start if following and following.line is line else None]
        limit = min(following.line.index if following else len(self._sheet.lines), mention.stop + _TIMETABLE_LINES)
        below = [other.folded for other in self._sheet.lines[mention.stop : limit]]
        nearby = " ".join([after[:60], *(text for text in below[:_LINES_AFTER] if len(text) < 50)])
        is_prose = bool(words.sentence.search(line.folded)) and len(line.text) > len(mention.span.text) + 15
        sentence = words.full_stop.split(after)[0]
        flags = {
            "bias": True,
            "no_day": not dates,
            "weekday": dates and dates.has_weekday,
            "range": dates and dates.last,
            "future": dates and dates.first > self._today,
            "time": (dates and dates.time) or self._sheet.locale.dates.find_time(nearby),
            "odd_minute": dates and dates.time and dates.time[-1] not in "05",
            "time_range": _TIME_RANGE.search(nearby),
            "show_time": words.show_time.search(nearby),
            "timetable": sum(bool(_STARTS_WITH_TIME.match(text)) and len(text) > 5 for text in below) > 3,
            "venue_label": self._has_venue_near(mention),
            "venue_word": words.venue_word.search(nearby),
            "in_posting": _any_within(self._pay, line.index - 2 * _VENUE_REACH, line.index + 2 * _VENUE_REACH),
            "event_page": self._is_event_page,
            "prose": is_prose,
            "will_be_held": words.will_be_held.search(sentence) or (is_prose and words.will_be_held.search(before)),
            "was_held": words.was_held.search(sentence),
            "later_on_line": start,
            "until": words.until.match(after) and not (dates and (dates.last or dates.time)),
            "other_date": words.other_date.search(before)
            or words.other_date_after.match(after)
            or (not after and below and words.nothing_on.fullmatch(below[0]))
            or self._is_led_in(mention, previous),
            "frame": any(node.tag in ("nav", "footer", "aside") for node in line.block.lineage()),
            self._sections.get(line.index, ""): True,
            self._hint(mention.span.node) or "": True,
        }
        features: Features = {name: 1 for name, flag in flags.items() if flag and name}
        features = self._with_label(mention, features)
        return features | flagged(no_event_words=features.keys().isdisjoint(_EVENT_WORDS))

    def _with_label(self, mention: Mention, features: Features) -> Features:
        label = mention.label
        if not label:
            return features
        text = label.label.folded
        is_near = mention.line.index - label.spans[0].line.index < _LINES_AFTER or label.label.line.block.tag in _CELL_LABELS
        if is_near and (self._words.other_date.search(text) or label.fields & {END, DATE} == {END}):
            features["other_date"] = 1
        elif DATE in label.fields or (TIME in label.fields and is_near):
            opens_value = mention.line is label.spans[0].line
            if opens_value or "prose" not in features:
                features["sure_label" if self._words.sure_label.search(text) else "date_label"] = 1
            if opens_value:
                for name in ("prose", "news_section", "hint_news", "hint_posted"):
                    features.pop(name, None)
            if label.parent and self._words.other_date.search(label.parent.label.folded):
                features["other_label"] = 1
        elif is_near:
            features["other_label"] = 1
        return features

    def _is_led_in(self, mention: Mention, previous: Mention | None) -> bool:
        """Whether the line above is a label that the label reader does not know, such as 【一次先行】."""
        index = mention.line.index
        if not index or (mention.label and DATE in mention.label.fields) or (previous and previous.stop >= index):
            return False
        above = self._sheet.lines[index - 1]
        return (
            len(above.text) <= _MAX_LEAD_IN
            and bool(self._words.other_date.search(above.folded))
            and not (href_of(above) or self._words.event_word.search(above.folded) or above.block.tag in ("td", "li"))
            and above.block.parent is not None
            and above.block.parent.holds(mention.line)
            and not self._words.generic.fullmatch(above.folded)
        )

    def _has_venue_near(self, mention: Mention) -> bool:
        """Whether a labelled venue is near, and no labelled date nearby has a better claim to it."""
        first, last = mention.line.index - _VENUE_REACH // 2, mention.line.index + _VENUE_REACH
        is_own = bool(mention.label and DATE in mention.label.fields)
        return _any_within(self._venues, first, last) and (is_own or not _any_within(self._labelled, first - 2, last + 2))

    def _hint(self, node: Node) -> str | None:
        """What the nearest telling class or id around a date says."""
        for outer in islice(node.lineage(), _LEVELS):
            if outer not in self._hints:
                names = f"{outer.get('class')} {outer.get('id')}".lower() if outer.parent else ""
                hints = scorer_for("date").hints.items() if len(names) > 1 else ()
                self._hints[outer] = next((f"hint_{name}" for name, words in hints if words.search(names)), None)
            hint = self._hints[outer]
            if hint and (hint != "hint_posted" or outer.stop - outer.first <= _LINES_AFTER):
                return hint
        return None

    def _find_sections(self, last: int) -> dict[int, str]:
        """For each line, whether the innermost title over it heads news or events."""
        sections: dict[int, str] = {}
        titles: list[tuple[str, int, str]] = []  # feature, the line at which it lapses, heading tag
        title = self._sheet.layout.title
        first_piece = next(iter(self._sheet.layout.parts(title).values()), None) if title else None
        if first_piece and self._words.event_section.fullmatch(first_piece.folded):
            titles.append(("event_section", last + 1, ""))
        for line in self._sheet.lines[: last + 1]:
            heading = heading_of(line)
            while titles and (titles[-1][1] <= line.index or (heading and heading.tag <= titles[-1][2])):
                titles.pop()
            if titles:
                sections[line.index] = titles[-1][0]
            if feature := self._section_title(line, bool(heading)):
                scope = next((node for node in line.block.lineage() if node.stop > line.index + 3), None)
                titles.append((feature, scope.stop if scope else last + 1, heading.tag if heading else "h2"))
        return sections

    def _section_title(self, line: Line, is_heading: bool) -> str | None:
        if not 1 < len(line.text) <= _MAX_SECTION_TITLE or (not is_heading and (line.block.tag in ("li", "td", "dd") or href_of(line))):
            return None
        if self._words.news_section.fullmatch(line.folded):
            return "news_section" if any(map(str.isalpha, line.folded)) else None
        return "event_section" if self._words.event_section.fullmatch(line.folded) else None
