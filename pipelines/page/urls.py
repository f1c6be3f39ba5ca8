"""An href as the one URL that it means."""

import re
from functools import lru_cache
from urllib.parse import urljoin, urlsplit, urlunsplit

from w3lib.url import safe_url_string

TRACKING = r"utm_\w+|[fg]b?clid|yclid|msclkid|_ga|_gl|mc_[ce]id"  # parameters that only say where a visitor came from

_DEFAULT_PORTS = {"http": 80, "https": 443}
_SEGMENT = r"[\w~@=,+-][\w~@=,+.-]*"
# Most hrefs are a plain path, which can be joined to its base without being parsed.
_PLAIN_PATH = re.compile(rf"(/|\./|(?:\.\./)*)((?:{_SEGMENT}(?:/|\Z))*+)", re.ASCII)
# So are most absolute ones already in their final form.
_PLAIN_URL = re.compile(rf"https?://[a-z0-9][a-z0-9.-]*+/(?:{_SEGMENT}(?:/|(?![^?])))*+(?:\?[\w=&.,+-]++)?", re.ASCII)


class Base:
    """The URL that a page's hrefs are relative to. `encoding` is the page's, which a browser uses for queries."""

    def __init__(self, url: str, encoding: str = "utf-8") -> None:
        self.url = url
        self.encoding = encoding
        scheme, _, host, *names = url.partition("?")[0].split("/")
        self.folders = [folder := f"{scheme}//{host}/"]
        self.folders += [folder := f"{folder}{name}/" for name in names[:-1]]

    def scope_of(self, href: str) -> str:
        """As much of this URL as an href depends on. Within one scope, equal hrefs lead to the same page."""
        if href.startswith(("/", "http://", "https://")):
            return self.folders[0]
        return self.folders[-1] if href[0] not in "?#" and not href[0].isspace() else self.url

    def resolve(self, href: str) -> str | None:
        """An absolute URL with no fragment or password, or None where it is not a valid http(s) one."""
        href = href.partition("#")[0].strip()
        if not href:
            return self.url
        if href.startswith(self.folders[0]) and not href.startswith("/", len(self.folders[0])):
            href = href[len(self.folders[0]) - 1 :]
        if plain := _PLAIN_PATH.fullmatch(href):
            start, rest = plain.groups()
            level = 0 if start == "/" else max(0, len(self.folders) - 1 - len(start) // 3)
            return self.folders[level] + rest
        return href if _PLAIN_URL.fullmatch(href) else _join(self.scope_of(href), href, self.encoding)


def normalize(url: str) -> str | None:
    """An absolute URL in the form that `Base.resolve` gives."""
    return url if _PLAIN_URL.fullmatch(url) else _join("", url, "utf-8")


def extension(url: str) -> str:
    _, dot, suffix = url.partition("#")[0].partition("?")[0].rpartition("/")[2].rpartition(".")
    return suffix.lower() if dot else ""


@lru_cache(maxsize=4096)
def _join(base: str, href: str, encoding: str) -> str | None:
    """w3lib also resolves dot segments, encoded ones too, which could lead out of a seed's folder."""
    path, mark, query = href.partition("?")
    try:
        parts = urlsplit(safe_url_string(urljoin(base, path.replace("\\", "/") + mark + query), encoding))
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if not host or parts.scheme not in _DEFAULT_PORTS:
        return None
    host = f"[{host}]" if ":" in host else host
    netloc = host if port in (None, _DEFAULT_PORTS[parts.scheme]) else f"{host}:{port}"
    return urlunsplit((parts.scheme, netloc, parts.path, parts.query, ""))
