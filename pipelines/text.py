"""The three forms of text: clean to show, folded to search, and a key to compare."""

import hashlib
import re
import unicodedata
from functools import lru_cache

_INVISIBLE = (
    "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufe00-\ufe0f\ufeff\ufffe\uffff\U000e0100-\U000e01ef"
)
_HALF_WIDTH_KANA = "\uff61-\uff9f"
_UNCLEAN = re.compile(f"[{_INVISIBLE}{_HALF_WIDTH_KANA}]+")
_IS_INVISIBLE = re.compile(f"[{_INVISIBLE}]")
_MAY_FOLD = re.compile("[^\x00-\x7f、。々「」【】ぁ-ゖァ-ヾ一-鿿]+")  # skipping the rest is quicker than translating it
_NOT_IN_KEY = re.compile(r"[\W_]+")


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


def is_clean(text: str) -> bool:
    return not _UNCLEAN.search(text)


def tidy(text: str) -> str:
    """Clean text on one line, with single spaces."""
    return " ".join(clean(text).split())


def fold(text: str) -> str:
    """One width, one dash and one wave dash. Every character keeps its offset."""
    return text if text.isascii() else _MAY_FOLD.sub(_fold_run, text)


def _fold_run(run: re.Match[str]) -> str:
    return run[0].translate(_FOLDS)


def key(text: str) -> str:
    """Letters and digits alone, in one width and case."""
    return _remembered_key(text) if len(text) < 200 else _remembered_key.__wrapped__(text)


@lru_cache(maxsize=4096)  # the features of one candidate ask for its key many times
def _remembered_key(text: str) -> str:
    return _NOT_IN_KEY.sub("", unicodedata.normalize("NFKC", fold(text))).lower()


def digest(*parts: str | bytes) -> str:
    """A short hash that is the same in every process."""
    encoded = (part if isinstance(part, bytes) else part.encode(errors="replace") for part in parts)
    return hashlib.sha1(b"\x1f".join(encoded), usedforsecurity=False).hexdigest()[:20]
