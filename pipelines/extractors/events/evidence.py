"""Whether a date is that of an event, and not a deadline, a sale, a posting or a piece of history."""

from __future__ import annotations

from collections import Counter, defaultdict
from statistics import fmean
from typing import TYPE_CHECKING

from pipelines.extractors.events.roles import LABELLED, OTHER, SURE, UNRELATED, is_labelled
from pipelines.extractors.events.sheet import flagged, scorer_for
from pipelines.extractors.events.witness import ANNOUNCING, Witness, announces
from pipelines.extractors.events.wording import is_news
from pipelines.paths.parts import class_of
from pipelines.text import fold

if TYPE_CHECKING:
    from pipelines.extractors.events.draft import Draft
    from pipelines.extractors.events.mentions import Mention
    from pipelines.extractors.events.sheet import Sheet
    from pipelines.paths.candidates import Features

_CERTAIN = 3.0
_MOST_STACKED = 3  # days of one event, each on a line of its own
_APPOINTMENT = {"weekday", "time", "future"}
_NOT_BILLED = (OTHER, UNRELATED, "was_held", "news_section", "hint_posted")
_POSTER_LINES = 25
_SATURDAY = 5
_SIGNS = {*ANNOUNCING, SURE, LABELLED, "billed", "weekday", "time", "range", "future", "programme", "terms"}


def weigh_dates(sheet: Sheet, mentions: list[Mention], is_billed: bool) -> None:
    """Give each mention its features and its score, in which its likes on the page have a share."""
    witness, scorer = Witness(sheet, mentions), scorer_for("date")
    for previous, mention, following in zip([None, *mentions], mentions, [*mentions[1:], None], strict=False):
        mention.features = witness.features(mention, previous, following)
        mention.score = scorer.score(mention.features)
    if is_billed:
        _bill_first(sheet, mentions)
    elif mentions and _is_on_a_poster(sheet, mentions):
        _add(mentions[0], "poster")
    has_certain = any(is_labelled(mention) and mention.score >= _CERTAIN for mention in mentions)
    has_fuller = any("weekday" in mention.features and mention.score >= _CERTAIN for mention in mentions)
    alike: dict[object, list[Mention]] = defaultdict(list)
    for mention in mentions:
        if not is_labelled(mention):
            is_apart = not mention.features.keys().isdisjoint((OTHER, UNRELATED, "prose", "billed"))
            alike[mention if is_apart else _slot(sheet, mention)].append(mention)
    for group in alike.values():
        mean, is_list = fmean(mention.score for mention in group), len(group) > 2
        are_stamps = 3 * sum("odd_minute" in mention.features for mention in group) >= len(group)
        rhythm = _rhythm(group)
        for mention in group:
            features = mention.features
            is_plain = not is_list and features.keys().isdisjoint(("weekday", "time", "range"))
            is_beside = (has_certain and not (is_list and "weekday" in features)) or (has_fuller and is_plain)
            if is_list and features.keys() >= _APPOINTMENT:
                features.pop("no_event_words", None)
            features["likes"] = mean - mention.score
            features |= flagged(repeated=is_list, beside_surer=is_beside, odd_minute=are_stamps) | rhythm
            mention.score = scorer.score(features)


def weigh_names(sheet: Sheet, template: list[Draft]) -> None:
    """A date's name has the last word, and so have the other names of its list."""
    words, scorer = sheet.words, scorer_for("date")
    named = [(draft, draft.name) for draft in template if draft.name]
    news = {draft for draft, name in named if is_news(sheet, name.text)}
    notices = {
        draft
        for draft, name in named
        if words.news_wording.search(name.span.folded) and not announces(draft.mention.features)
    }
    events = {draft for draft, name in named if words.event_word.search(fold(name.text))} - news
    signs = [draft.mention.features.keys() & _SIGNS for draft in template]
    has_signs = 2 * sum(map(bool, signs)) >= len(signs) or any("future" in each for each in signs)
    is_schedule = len(named) > 1 and 2 * len({name.span for _, name in named}) <= len(named)
    for draft, name in named:
        features = draft.mention.features
        features["names_are_events"] = len(events) / len(named)
        features["names_are_news"] = len(news if is_labelled(draft.mention) else news | notices) / len(named)
        features |= flagged(
            name_is_news=draft in news,
            weak_name=name.has("sentence", "site_name"),
            no_real_name=name.has("generic"),
            only_billed=name.has("billed")
            and "repeated" in features
            and features.keys().isdisjoint((*ANNOUNCING, "time")),
            like_headlines=not (has_signs or is_schedule),
        )
        if 2 * len(events) >= len(named):
            features.pop("no_event_words", None)
        draft.mention.score = scorer.score(features)


def is_hopeful(mention: Mention) -> bool:
    """Whether the best of names could make it an event's date. Only those are given names, which is costly."""
    best = {name: value for name, value in mention.features.items() if name != "no_event_words"}
    return scorer_for("date").score(best | {"names_are_events": 1}) >= 0


def _rhythm(group: list[Mention]) -> Features:
    """News is posted on working days, newest first. Events gather at weekends, and a season's run forwards."""
    days = list(dict.fromkeys(mention.dates.first for mention in group if mention.dates))
    if len(days) < _MOST_STACKED:
        return {}
    return flagged(
        weekends=3 * sum(day.weekday() >= _SATURDAY for day in days) >= 2 * len(days),
        forwards=days == sorted(days) and days[-1].year - days[0].year <= 1,
    )


def _slot(sheet: Sheet, mention: Mention) -> object:
    return sheet.template(mention.span), class_of(mention.line.block), not mention.span.start


def _bill_first(sheet: Sheet, mentions: list[Mention]) -> None:
    """Under a title that bills an event, the first likely date is that event's, unless it is one of a list."""
    sizes = Counter(_slot(sheet, mention) for mention in mentions)
    for mention in mentions:
        features = mention.features
        is_bare = features.keys().isdisjoint(("weekday", "range", "time", "future", "venue_near"))
        if not is_bare and features.keys().isdisjoint(_NOT_BILLED):
            if "range" in features or sizes[_slot(sheet, mention)] <= _MOST_STACKED:
                _add(mention, "billed")
            return


def _is_on_a_poster(sheet: Sheet, mentions: list[Mention]) -> bool:
    """Whether a home page opens with one full date on a line of its own. A post's title would also name its site."""
    first = mentions[0]
    features = first.features.keys()
    return (
        len(sheet.title_pieces) == 1
        and first.line.index < _POSTER_LINES
        and bool(first.dates and first.dates.has_year and not first.span.start)
        and not features.isdisjoint(("range", "venue_near", "time_range"))
        and features.isdisjoint((*_NOT_BILLED, "prose", "hint_news"))
        and all(_slot(sheet, other) != _slot(sheet, first) for other in mentions[1:2])
    )


def _add(mention: Mention, sign: str) -> None:
    mention.features.pop("no_event_words", None)
    mention.features[sign] = 1
    mention.score = scorer_for("date").score(mention.features)
