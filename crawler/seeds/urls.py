"""URLs as people type them."""

import os
import re
from urllib.parse import unquote, urlsplit, urlunsplit

from w3lib.url import safe_url_string

from pipelines.errors import TadoruError
from pipelines.page.urls import normalize
from pipelines.text import fold

_SCHEME = re.compile(r"([a-z][a-z0-9+-]*):(?!\d+(?:[/?#]|$))/*", re.IGNORECASE)
_AUTHORITY = re.compile(r"[^/?#]*")
_HOST_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)+[a-z][a-z0-9-]{1,62}\.?")
_HOST_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f]*:[0-9a-f:.]+")
_ONE_LABEL = re.compile(r"[a-z][a-z0-9_-]*")
_WORD_WITH_COLON = re.compile(r"(?<!\S)(?=[^\s:]*:)\S+")


def without_logins(text: str) -> str:
    """The text without the `user:password@` of any URL in it, well-formed or not."""
    return _WORD_WITH_COLON.sub(lambda word: _without_login(word[0]), text)


def _without_login(word: str) -> str:
    front, _, rest = word.replace("＠", "@").rpartition("@")
    scheme, slashes, login = front.partition("//")
    if ":" not in (login if slashes else front):
        return word
    return f"{scheme}//***@{rest}" if slashes else f"***@{rest}"


def login_of(text: str) -> str | None:
    """The `user:password` in front of a URL's host."""
    return unquote(_split(text)[1].rpartition("@")[0]) or None


def parse_url(text: str) -> str:
    """An absolute http(s) URL with no login or fragment. Raises `ValueError` with the cause."""
    scheme, authority, rest = _split(text)
    fault = ValueError(f"'{without_logins(text)[:200]}' is not a web address")
    if scheme not in (None, "http", "https"):
        raise ValueError(f"{fault}: only http and https are crawled")
    if scheme is None and "@" in authority and ":" not in authority:  # an e-mail address
        raise fault
    if ":" in authority and "@" not in authority and "@" in rest and not _is_host_and_port(authority):
        raise ValueError(f"{fault}: write / ? and # in a password as %2F %3F and %23")
    if re.search(r"[\s,;]https?://", rest):
        raise ValueError(f"{fault}: give each URL a row of its own")
    try:
        parts = urlsplit(safe_url_string(f"{scheme or 'http'}://{authority.rpartition('@')[2]}{rest}"))
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise fault from None
    is_local = host == "localhost" or bool(_HOST_NUMBER.fullmatch(host))
    if not (is_local or _HOST_NAME.fullmatch(host) or ((scheme or port) and _ONE_LABEL.fullmatch(host))):
        raise fault
    scheme = scheme or ("http" if (is_local or port) and port != 443 else "https")
    return urlunsplit((scheme, parts.netloc.lower(), parts.path or "/", parts.query, ""))


def web_address(text: str) -> str:
    """As a crawl would store it."""
    try:
        url = parse_url(text)
    except ValueError as error:
        raise TadoruError(str(error)) from None
    return normalize(url) or url


def names_a_file(text: str, suffixes: str) -> bool:
    """True also for a file that is missing, so that a slip in its name is not fetched as a host."""
    if "://" in text or text.partition("/")[0] == "localhost":
        return False
    file_name = rf"(?is)[./~].*|[^.:]*(?:[/\\].*)?|[^/]*\.(?:{suffixes})"
    is_there = os.path.isfile(text)  # noqa: PTH113 (it never raises)
    return is_there or bool(re.fullmatch(file_name, text) and not login_of(text))


def _is_host_and_port(authority: str) -> bool:
    host, _, port = authority.rpartition(":")
    return port.isdigit() and (host == "localhost" or "." in host or ":" in host)


def _split(text: str) -> tuple[str | None, str, str]:
    """Scheme, authority and the rest. A URL typed with the Japanese keyboard on is made narrow."""
    text = text.strip().strip("<>\"'“”")
    if not text[:1].isascii():
        text = fold(text)
    scheme = _SCHEME.match(text)
    if scheme and not scheme[0].endswith("/") and ":" not in text[scheme.end() :].partition("@")[0]:
        # `user:password@host` only looks as if it had a scheme.
        scheme = None if "@" in text and scheme[1].lower() != "mailto" else scheme
    text = text[scheme.end() :] if scheme else text.removeprefix("//")
    end = next(_AUTHORITY.finditer(text)).end()
    return scheme[1].lower() if scheme else None, text[:end], text[end:]
