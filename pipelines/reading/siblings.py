"""What a page's siblings say of it: which of its texts they repeat.

A page answers questions, such as "what stands in this slot?". The site's sums show whether the others agree.
"""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from pipelines.paths.cache import Facts, Tallies

_ASKED, _ANSWERED = "asked", "answered"
_QUESTION = 8  # characters of a code


class Answer(NamedTuple):
    question: str
    answer: str

    @property
    def code(self) -> str:
        return "".join(f"{crc32(text.encode(errors='replace')):08x}" for text in self)


def answer_facts(given: Iterable[Answer]) -> Facts:
    answered = {each.code: 1 for each in given}
    return {_ASKED: {code[:_QUESTION]: 1 for code in answered}, _ANSWERED: answered} if answered else {}


def agreement(facts: Facts, site: Tallies) -> dict[str, int]:
    """1 for each answer that most other pages give, and -1 for the rest, where any other page was asked."""
    verdicts = {}
    for code in facts.get(_ANSWERED, {}):
        others = site.get(_ASKED, {}).get(code[:_QUESTION], 0) - 1
        agreeing = site.get(_ANSWERED, {}).get(code, 0) - 1
        if others > 0:
            verdicts[code] = 1 if 2 * agreeing >= others else -1
    return verdicts
