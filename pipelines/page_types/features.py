"""A feature: one thing to count on a page, the range in which it holds, and the weight that it then adds."""

import math
import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from pipelines.page_types.section import Section, Words

WORD_KINDS = ("words", "mentions", "title", "headings")
KINDS = (*WORD_KINDS, "pattern", "url", "css", "measure", "signal")
MEASURES = ("size", "text_length", "images", "inside_links", "outside_links", "outside_sites", "outside_share")


@dataclass(frozen=True, eq=False, slots=True)
class Feature:
    kind: str
    subject: str  # a pattern, a selector, a measure or TYPE.SIGNAL; empty for the kinds that have words
    words: Words
    weight: float
    at_least: float
    at_most: float
    up_to: float  # above 0 for a weight that is added for each thing counted, up to so many

    @property
    def full_weight(self) -> float:
        return self.weight * (self.up_to or 1)

    def count(self, value: float) -> float:
        """How many times its weight is added."""
        if not self.at_least <= value <= self.at_most:
            return 0
        return min(value, self.up_to) if self.up_to else 1

    def points(self, value: float) -> float:
        return self.weight * self.count(value)

    @property
    def condition(self) -> str:
        if self.at_most == math.inf:
            return f"at least {self.at_least:g}"
        return f"{self.at_least:g} to {self.at_most:g}" if self.at_least else f"at most {self.at_most:g}"


def parse_feature(section: Section, type_name: str) -> Feature:
    section.allow(*KINDS, "weight", "at_least", "at_most", "up_to")
    kinds = [kind for kind in KINDS if kind in section.values]
    if len(kinds) != 1:
        raise section.fault(f"a feature has exactly one of {', '.join(kinds or KINDS)}")
    kind = kinds[0]
    words = section.words(kind) if kind in WORD_KINDS else {}
    if kind == "pattern":
        words = {language: (pattern,) for language, pattern in section.patterns(kind).items()}
    subject = "" if kind in (*WORD_KINDS, "pattern") else _subject(section, kind, type_name)
    if not subject and not any(words.values()):
        raise section.fault(f"{kind} is empty")
    at_most = section.number("at_most", math.inf)
    at_least = section.number("at_least", 1.0 if at_most == math.inf else 0.0)
    if at_least > at_most:
        raise section.fault("at_least is above at_most")
    if section.number("up_to", 1) < 1:
        raise section.fault("up_to must be 1 or more")
    return Feature(kind, subject, words, section.number("weight"), at_least, at_most, section.number("up_to", 0.0))


def _subject(section: Section, kind: str, type_name: str) -> str:
    if kind == "measure":
        return section.choice(kind, MEASURES, "")
    subject = section.take(kind, str, "")
    if kind == "signal":
        return subject if "." in subject or not subject else f"{type_name}.{subject}"
    try:
        if kind == "url":
            re.compile(subject)
        else:
            LexborHTMLParser("").css(subject)
    except (re.error, OverflowError, RecursionError) as error:
        raise section.fault(f"url '{subject}' is not a regular expression ({error})") from None
    except SelectolaxError:
        raise section.fault(f"css '{subject}' is not a CSS selector") from None
    return subject
