"""A locale's `jobs.toml`, compiled."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from pipelines.locales.patterns import patterns_of
from pipelines.locales.wording import any_of
from pipelines.text import fold

if TYPE_CHECKING:
    from pipelines.locales import Locale

_ASIDE = re.compile(r"\([^()]*\)|【[^【】]*】|\[[^\[\]]*\]|〈[^〈〉]*〉|<[^<>]*>|《[^《》]*》")
_QUALIFIER = re.compile(r", | - |:| [/|] ")
# A grade or a number of openings, as in Analyst II or 営業2名.
_AFTER_OCCUPATION = r"(?: ?(?:i{1,3}|iv|\d+\w?))?\W*$"


class JobWords:
    """Every pattern is for folded text in lower case."""

    def __init__(self, locale: Locale) -> None:
        table = self._table = locale.words("jobs")
        self.longest_title: int = table["longest_title"]
        self.longest_salary: int = table["longest_salary"]
        self.longest_place: int = table["longest_place"]
        self.locations_have_notes: bool = table["locations_have_notes"]
        self.patterns = patterns_of(locale, "jobs")
        self._plurals = tuple(table["plurals"])
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._categories: dict[str, str] = {
            word.lower(): name for name, words in table["categories"].items() for word in words
        }
        self._category = re.compile(any_of(self._categories))
        self._occupation = re.compile(
            f"(?:(?P<no>{self._any('not_occupations')})|{self._category.pattern}|{self._any('occupation_endings')})"
            f"(?: ?(?:{self._any('employment_types')}))?{_AFTER_OCCUPATION}"
        )
        self.is_occupation = lru_cache(maxsize=4096)(self._is_occupation)
        self.title_prefix = re.compile(rf"(?:{self._any('title_prefixes')})(?: ?[:|!-] ?| |(?=[(【\[]))")
        self.title_suffix = re.compile(rf"[ :|/-]*(?:{self._any('title_suffixes')})[!。]*$")

    def find(self, subject: str, text: str) -> re.Match[str] | None:
        """The first word of one of the file's lists."""
        return self.pattern(subject).search(lowered(text))

    def pattern(self, subject: str) -> re.Pattern[str]:
        if subject not in self._patterns:
            self._patterns[subject] = re.compile(self._any(subject))
        return self._patterns[subject]

    def is_generic(self, text: str) -> bool:
        return not any(map(str.isalpha, self.pattern("generic").sub("", lowered(text))))

    def is_story(self, heading: str) -> bool:
        """Whether a heading only talks of work. 仕事紹介・募集要項 has postings too."""
        rest, stories = self.pattern("stories").subn(" ", lowered(heading))
        return bool(stories) and not self.find("terms_headings", rest)

    def bare_name(self, name: str) -> str:
        """A site's name without a description before it, or an ending such as 採用サイト or "Careers"."""
        folded = fold(name)
        start = lead.end() if (lead := self.patterns.before_name.match(folded)) else 0
        ending = self.pattern("site_words").search(lowered(folded), start + 1)
        return name[start : ending.start() if ending else None]

    def _is_occupation(self, text: str) -> bool:
        """Whether a text, or a phrase of it, ends in an occupation."""
        bare = _ASIDE.sub("", text := lowered(text)).strip()
        if self.patterns.company.fullmatch(bare):
            return False
        endings = (self._occupation.search(self._singular(phrase)[-30:]) for phrase in _QUALIFIER.split(bare or text))
        return any(ending and not ending["no"] for ending in endings)

    def is_only_staff(self, text: str) -> bool:
        """Whether an occupation says no more than that someone is wanted, as パートスタッフ does."""
        rest = self.pattern("staff").sub("", self.pattern("tracks").sub("", lowered(text)))
        return self.is_generic(rest) and not self._category.fullmatch(rest)

    def category(self, text: str) -> str | None:
        """By the last word that has one, in the main phrase before any other."""
        text = self.pattern("tracks").sub(" ", lowered(text))
        for phrase in (*_QUALIFIER.split(_ASIDE.sub("", text)), text):
            if found := self._category.findall(self._singular(phrase)):
                return self._categories[found[-1]]
        return None

    def _singular(self, phrase: str) -> str:
        return phrase[:-1] if phrase.endswith(self._plurals) else phrase

    def _any(self, subject: str) -> str:
        return any_of(word.lower() for word in self._table[subject])


@cache
def words_for(locale: Locale) -> JobWords:
    return JobWords(locale)


def lowered(text: str) -> str:
    """Lower case at the same offsets, which `str.lower` alone does not keep for İ."""
    return text.replace("İ", "i").lower()
