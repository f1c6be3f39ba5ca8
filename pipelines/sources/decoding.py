"""Bytes to text, as a browser decodes them unless the bytes show that the declared charset is wrong."""

import re

from w3lib.encoding import html_encoding, html_to_unicode, to_unicode

_JAPANESE_SITE = "http://example.jp/"  # the guess leans on a top-level domain, without which a word or two misleads it
_FIRST_IN_A_LATIN_WORD = re.compile(rb"[\x00-\x7f]*+(?<=[A-Za-z])[\x80-\xff]")
_JAPANESE = ("cp932", "euc_jp")
_KANA = re.compile("[ぁ-ん]")
_JIS_ESCAPE = b"\x1b$B"


def decode(body: bytes, content_type: str = "") -> tuple[str, str]:
    """The encoding, and the text."""
    site = None if _FIRST_IN_A_LATIN_WORD.match(body) else _JAPANESE_SITE
    encoding, text = html_to_unicode(content_type, body, url=site)
    faults = text.count("\ufffd")
    if encoding == "utf-8" and not faults and "\x1b" not in text:
        return encoding, text
    if body.isascii():
        return ("iso2022_jp", to_unicode(body, "iso2022_jp")) if _JIS_ESCAPE in body else (encoding, text)
    # Hardly any text in another encoding passes for UTF-8, even with a few faults allowed.
    as_utf8 = to_unicode(body, "utf-8")
    if 20 * as_utf8.count("\ufffd") < len(body) - len(as_utf8) and not encoding.startswith("utf-16"):
        return "utf-8", as_utf8.removeprefix("\ufeff")
    if faults or encoding not in _JAPANESE:
        guess = html_encoding(None, body.replace(b"<", b" "), url=site)  # with no tag left to declare one
        other = to_unicode(body, guess)
        if other.count("\ufffd") < faults or (guess in _JAPANESE and _KANA.search(other) and not _KANA.search(text)):
            return guess, other
    return encoding, text
