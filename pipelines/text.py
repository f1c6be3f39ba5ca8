"""The three forms of text: clean to show, folded to search, and a key to compare."""

import hashlib
import re
import unicodedata
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_MOST_REMEMBERED, _LONGEST_REMEMBERED = 8192, 256
_INVISIBLE = (
    "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufe00-\ufe0f\ufeff\ufffe\uffff\U000e0100-\U000e01ef"
)
_HALF_WIDTH_KANA = "\uff61-\uff9f"
_UNCLEAN = re.compile(f"[{_INVISIBLE}{_HALF_WIDTH_KANA}]+")
_IS_INVISIBLE = re.compile(f"[{_INVISIBLE}]")
_MAY_FOLD = re.compile("[^\x00-\x7f、。々「」【】ぁ-ゖァ-ヾ一-鿿]+")  # skipping the rest is quicker than translating it
_NOT_IN_KEY = re.compile(r"[\W_]+")


class _Results(dict[str, T]):
    def __init__(self, work: Callable[[str], T]) -> None:
        self._work = work

    def __missing__(self, text: str) -> T:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        result = self._work(text)
        if len(text) <= _LONGEST_REMEMBERED:
            self[text] = result
        return result


def remembered(work: Callable[[str], T]) -> Callable[[str], T]:
    """A site repeats most of its texts. Unlike `lru_cache`, this holds on to no long one."""
    return _Results(work).__getitem__


class _Folds(dict[int, str]):
    """NFKC, where it maps one character to one."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = unicodedata.normalize("NFKC", character)
        # ① and ² stay, or they would join the number before them.
        keeps_its_form = len(plain) != 1 or unicodedata.category(character) == "No"
        self[code] = character if keeps_its_form else plain
        return self[code]


_FOLDS = _Folds(
    {ord(dash): "-" for dash in "‐‑‒–—―−─━﹣⁃⁻₋˗➖"}
    | {ord(wave): "~" for wave in "〜∼〰"}
    # Radicals that text pasted from a PDF has for kanji, and that NFKC leaves alone.
    | dict(zip(map(ord, "⺠⻁⻄⻆⻑⻘⻝⻤⻨⻩⻫⻭⻯⻲"), "民虎西角長青食鬼麦黄斉歯竜亀", strict=True))
)


def clean(text: str) -> str:
    """Drop control and zero-width characters, and widen half-width kana."""
    return _UNCLEAN.sub(lambda run: unicodedata.normalize("NFKC", _IS_INVISIBLE.sub("", run[0])), text)


@remembered
def tidy(text: str) -> str:
    """Clean text on one line, with single spaces."""
    return " ".join(clean(text).split())


@remembered
def fold(text: str) -> str:
    """One width, one dash and one wave dash. Every character keeps its offset."""
    return text if text.isascii() else _MAY_FOLD.sub(lambda run: run[0].translate(_FOLDS), text)


@remembered
def key(text: str) -> str:
    """Letters and digits alone, in one width and case."""
    return _NOT_IN_KEY.sub("", unicodedata.normalize("NFKC", fold(text))).lower()


def digest(*parts: str | bytes) -> str:
    """A short hash that is the same in every process."""
    encoded = (part if isinstance(part, bytes) else part.encode(errors="replace") for part in parts)
    return hashlib.sha1(b"\x1f".join(encoded), usedforsecurity=False).hexdigest()[:20]
