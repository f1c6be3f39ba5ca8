"""Names and venues inside sentences: 11月7日(土)に、みなと公会堂で「海辺の朗読会」を開催します。"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipelines.extractors.events.wording import MAX_LENGTH, trim_venue

if TYPE_CHECKING:
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.page.lines import Line, Span

_MAX_PREFACE = 4 * MAX_LENGTH
_MAX_GAP = 4


def names_beside(sheet: Sheet, date: Span) -> list[Span]:
    """What the sentence of a date quotes, or says is held; else what the sentences before it do."""
    line, (start, end) = date.line, sheet.sentence_around(date)
    rest = _after_date(sheet, date)
    venue = sheet.words.venue_in_prose.match(line.folded, rest, end)
    if venue and sheet.words.venue_word.search(venue["venue"]):
        rest = venue.end()
    before = [span for span in _names_in(sheet, line.span(start, end)) if span.end <= date.start]
    own = before + _names_in(sheet, line.span(rest, max(rest, end)))
    return own or _names_in(sheet, line.span(max(start - MAX_LENGTH, 0), start))[-1:]


def venues_beside(sheet: Sheet, date: Span) -> list[Span]:
    line, (start, end) = date.line, sheet.sentence_around(date)
    sides = ((start, date.start), (_after_date(sheet, date), end))
    found = (match for side in sides for match in sheet.words.venue_in_prose.finditer(line.folded, *side))
    return [line.span(*match.span("venue")) for match in found]


def names_in_preface(sheet: Sheet, line: Line) -> list[Span]:
    """What a paragraph above the date starts by saying is held."""
    words, sentence = sheet.words, line.span(*sheet.sentence_around(line.span(0, 0)))
    if not (words.will_meet.search(sentence.folded) and words.sentence.search(line.folded[:_MAX_PREFACE])):
        return []
    return [span for span in _names_in(sheet, sentence) if words.event_word.search(span.folded)]


def venue_in_preface(sheet: Sheet, line: Line) -> Span | None:
    """The first place at which a paragraph says that something is held."""
    words, text = sheet.words, line.folded[:_MAX_PREFACE]
    for found in words.venue_in_prose.finditer(text) if words.will_meet.search(text) else ():
        if span := trim_venue(sheet, line.span(*found.span("venue"))):
            is_place = words.venue_word.search(span.folded) or words.online.fullmatch(span.folded)
            if is_place or sheet.address_in(line.span(span.start, span.end + _MAX_GAP)):
                return span
    return None


def _names_in(sheet: Sheet, sentence: Span) -> list[Span]:
    line, start, _ = sentence
    matches = [*sheet.words.quoted.finditer(sentence.folded), *sheet.words.name_in_prose.finditer(sentence.folded)]
    return [line.span(start + found.start("name"), start + found.end("name")) for found in matches]


def _after_date(sheet: Sheet, date: Span) -> int:
    """Where the sentence goes on after the date, its time and their particles."""
    found = sheet.words.after_date_in_prose.match(date.line.folded, date.end)
    return found.end() if found else date.end
