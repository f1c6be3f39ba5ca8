"""Which language a page is in. The text decides, because templates often declare the wrong one."""

import re
from collections import Counter

from pipelines.locales import read_toml

_RAREST_PARTICLE = 300  # one の in so many characters settles most Japanese pages at once
_SAMPLES = 6
_SAMPLE_LENGTH = 100
_LETTERS_PER_CHARACTER = 5  # a kana or kanji says as much as several Latin letters, and Japanese pages hold many
_FEWEST_COMMON_WORDS = 3

_NOT_LATIN = re.compile(r"[^\W\d\x00-\u036f\u1e00-\u1fff\uff00-\uff5f]+")
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ]")
_LANGUAGE_CODE = re.compile(r"\s*([a-z]{2,3})(?![a-z])")
_SIGNS = read_toml(__package__, "language")
_SCRIPTS: dict[str, list[str]] = _SIGNS["scripts"]
_WORDS: dict[str, str] = {word: language for language, words in _SIGNS["words"].items() for word in words.split()}


def detect_language(text: str, declared: str | None) -> str:
    """A language code, from a page's text and its `lang` attribute."""
    if text.count("の") > 2 + len(text) // _RAREST_PARTICLE:
        return "ja"
    code = _LANGUAGE_CODE.match((declared or "").lower())
    claimed = code[1] if code else None
    sample = _sample(text)
    if not sample.isascii():
        others = "".join(_NOT_LATIN.findall(sample))
        latin = len(sample.encode("ascii", "ignore").translate(None, _NOT_LETTERS))
        if len(others) * _LETTERS_PER_CHARACTER > latin:
            return _by_script(others, claimed)
        if claimed == "ja" and _KANA.search(others) and not _by_words(sample):
            return "ja"  # brand names and English menus, but no English sentences
    if language := _by_words(sample):
        return language
    return claimed if claimed and claimed not in ("ja", "zh", "ko") else "en"


def _sample(text: str) -> str:
    """Stretches from all over the text, so that neither the menu nor the footer decides."""
    size = _SAMPLES * _SAMPLE_LENGTH
    if len(text) <= size:
        return text
    step = len(text) // _SAMPLES
    # Splitting skips the indentation, which can be most of a page's text.
    stretches = (text[start : start + min(step, 4 * size)].split(None, 24)[:24] for start in range(0, len(text), step))
    return " ".join(" ".join(words)[:_SAMPLE_LENGTH] for words in stretches)


def _by_script(letters: str, claimed: str | None) -> str:
    if len(_KANA.findall(letters)) * 10 > len(letters):
        return "ja"
    middle = sorted(letters)[len(letters) // 2]
    for languages, (first, last) in _SCRIPTS.items():
        if first <= middle <= last:
            return claimed if claimed in languages.split() else languages.split()[0]
    if not "\u3040" <= middle <= "\u9fff":
        return claimed or "und"
    chinese, japanese = (len(set(letters).intersection(_SIGNS["han"][language])) for language in ("zh", "ja"))
    return "zh" if chinese > japanese or (chinese == japanese and claimed == "zh") else "ja"


def _by_words(sample: str) -> str | None:
    """The language whose commonest words the sample has. English wins unless another is well ahead."""
    counts = Counter(_WORDS[word] for word in _WORDS.keys() & sample.lower().split())
    english = counts.pop("en", 0)
    for language, count in counts.most_common(1):
        if count >= _FEWEST_COMMON_WORDS and count > 1.5 * english:
            return language
    return "en" if english >= _FEWEST_COMMON_WORDS else None
