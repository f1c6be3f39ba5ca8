"""Which language a page is in."""

import re

_KANA = re.compile("[ぁ-ヺ]")


def detect_language(text: str, declared: str | None) -> str:
    """A language code, from a page's text and its `lang` attribute."""
    return "ja" if _KANA.search(text) else (declared or "en")[:2].lower()
