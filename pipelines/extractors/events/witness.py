"""What the label, the words and the lines around one date say for or against its being an event's."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

from pipelines.extractors.events.glance import titles_of
from pipelines.extractors.events.looks import has_pin
from pipelines.extractors.events.roles import LABELLED, OTHER, SURE, UNRELATED, role_of
from pipelines.extractors.events.sections import Sections
from pipelines.extractors.events.sheet import DATE, TIME, VENUE, flagged

if TYPE_CHECKING:
    from pipelines.extractors.events.mentions import Mention
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.paths.candidates import Features

_MIN_PROSE = 8
_BEFORE = 40
_AFTER = 150
_LINES_AFTER = 4
_MAX_SHORT_LINE = 50
_REACH = 8  # lines to a labelled value of the same entry
_TIMETABLE_LINES = 16
_MOST_FIGURES = 5
_AFTER_VENUE_WORD = 6
ANNOUNCING = {"show_time", "venue_near", "venue_label", "will_be_held"}  # what no headline has under its date
_EVENT_WORDS = {*ANNOUNCING, SURE, "time_label", "event_page", "event_section", "hint_event", "terms"}
_OVERRULED_BY_LABEL = ("prose", "was_held", "news_section", "hint_news", "hint_posted")
_TIME_RANGE = re.compile(r"\d:\d\d ?(?:[ap]m)? ?[~-]", re.IGNORECASE)
_AT_PLACE = re.compile(r" ?(?:at |@ ?)[^\x00-\x7f]")
_SESSION = re.compile(r"\W?\d\d?:\d\d")


def announces(features: Features) -> bool:
    return "time" in features and not ANNOUNCING.isdisjoint(features)


def _any_within(indexes: list[int], first: int, last: int) -> bool:
    position = bisect_left(indexes, first)
    return position < len(indexes) and indexes[position] <= last


class Witness:
    def __init__(self, sheet: Sheet, mentions: list[Mention]) -> None:
        self._sheet = sheet
        self._today = sheet.page.captured.date()
        self._venues = [value.first for value in sheet.labels.of(VENUE)]
        self._times = [value.first for value in sheet.labels.of(TIME) if DATE not in value.fields]
        self._pay = [value.first for value in sheet.labels.of("job.salary")]
        self._labelled = [value.first for value in sheet.labels.of(DATE)]
        self._sections = Sections(sheet, mentions[-1].stop if mentions else 0)
        self._is_event_page = bool(sheet.words.event_page.search(titles_of(sheet.page)))

    def features(self, mention: Mention, previous: Mention | None, following: Mention | None) -> Features:
        sheet, (line, start, end), dates = self._sheet, mention.span, mention.dates
        floor = previous.span.end if previous and previous.line is line else 0
        ceiling = following.span.start if following and following.line is line else end + _AFTER
        before = sheet.words.full_stop.split(line.folded[max(floor, start - _BEFORE) : start])[-1]
        after = line.folded[end:ceiling]
        role = role_of(sheet, mention, before, after, bool(previous and previous.stop >= line.index and floor))
        if role == OTHER:
            return flagged(bias=1, other_date=1)
        features = flagged(
            bias=1,
            no_day=not dates,
            weekday=dates and dates.has_weekday,
            range=dates and dates.last,
            future=dates and dates.first > self._today,
            odd_minute=dates and dates.time and dates.time[-1] not in "05",
            until=(sheet.words.until.match(after) or sheet.words.up_to.search(before))
            and not (dates and (dates.last or dates.time)),
            later_on_line=floor,
            image=line.is_image,
            event_page=self._is_event_page,
            venue_label=self._has_venue_near(mention),
            time_label=role in (SURE, LABELLED) and _any_within(self._times, line.index, line.index + 2),
            in_posting=_any_within(self._pay, line.index - 2 * _REACH, line.index + 2 * _REACH),
        )
        features |= self._from_lines_below(mention, after, following) | self._from_sentence(mention, before)
        features |= dict.fromkeys(self._sections.features_at(line, mention.span.node), 1)
        opens_value = mention.label and mention.label.spans[0].line is line
        if role and (opens_value or role == UNRELATED or "prose" not in features):
            features[role] = 1
        if (opens_value and role in (SURE, LABELLED)) or (announces(features) and "prose" not in features):
            features = {name: value for name, value in features.items() if name not in _OVERRULED_BY_LABEL}
        if features.keys() >= {"future", "will_be_held"}:
            features.pop("news_section", None)
        return features | flagged(no_event_words=features.keys().isdisjoint(_EVENT_WORDS))

    def _from_lines_below(self, mention: Mention, after: str, following: Mention | None) -> Features:
        sheet, stop = self._sheet, mention.stop + _TIMETABLE_LINES
        lines = sheet.lines[mention.stop : min(following.line.index, stop) if following else stop]
        below = [line.folded for line in lines]
        short = [after[:_MAX_SHORT_LINE], *(text for text in below[:_LINES_AFTER] if len(text) < _MAX_SHORT_LINE)]
        nearby = " ".join(short)
        return flagged(
            time=(mention.dates and mention.dates.time) or sheet.locale.dates.find_time(nearby),
            time_range=_TIME_RANGE.search(nearby),
            show_time=sheet.words.show_time.search(nearby),
            venue_near=any(map(self._is_venue, short)) or any(map(has_pin, lines[:_LINES_AFTER])),
            terms=any(map(sheet.words.terms.match, below[:_REACH])) and not self._has_rival(mention),
            scores=mention.label and sum(map(str.isdecimal, below)) > _MOST_FIGURES,
            timetable=sum(bool(_SESSION.match(text)) for text in below) > 3,
        )

    def _is_venue(self, text: str) -> bool:
        """Whether a text starts or ends as a venue does."""
        words = self._sheet.words
        last = max((found.end() for found in words.venue_word.finditer(text)), default=None)
        is_place = (last is not None and len(text) - last <= _AFTER_VENUE_WORD) or _AT_PLACE.match(text)
        return bool(is_place) and not words.sentence.search(text)

    def _from_sentence(self, mention: Mention, before: str) -> Features:
        """A sentence that a `<br>` breaks goes on in the next line."""
        sheet, words, line = self._sheet, self._sheet.words, mention.line
        rest = line.folded[mention.span.end : sheet.sentence_around(mention.span)[1]]
        is_prose = len(line.text) > len(mention.span.text) + _MIN_PROSE and bool(words.sentence.search(line.folded))
        if words.unfinished.search(rest) and mention.stop < len(sheet.lines):
            rest, is_prose = rest + words.full_stop.split(sheet.lines[mention.stop].folded[:_AFTER])[0], True
        return flagged(
            prose=is_prose,
            will_be_held=words.will_be_held.search(rest) or (is_prose and words.will_be_held.search(before)),
            was_held=words.was_held.search(rest),
        )

    def _has_venue_near(self, mention: Mention) -> bool:
        """Whether a labelled venue is near, and no labelled date nearby has a better claim to it."""
        index = mention.line.index
        return _any_within(self._venues, index - _REACH // 2, index + _REACH) and not self._has_rival(mention)

    def _has_rival(self, mention: Mention) -> bool:
        index, is_labelled = mention.line.index, mention.label and DATE in mention.label.fields
        return not is_labelled and _any_within(self._labelled, index - _REACH // 2 - 2, index + _REACH + 2)
