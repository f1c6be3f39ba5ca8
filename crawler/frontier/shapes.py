"""What URLs have in common. Every URL here is already normalised."""

import re
from urllib.parse import SplitResult

from pipelines.page.urls import TRACKING

_NUMBER = re.compile(r"(?:%[0-9A-Fa-f]{2}|\d)+")
_INDEX_FILE = re.compile(r"(?<=/)(?:index|default)\.(?:s?html?|php|aspx?|jsp|cgi)$", re.IGNORECASE)
_FRAMEWORK_SESSION = r"phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid"
_NOISE_IN_QUERY = re.compile(rf"(?:{TRACKING}|replytocom|{_FRAMEWORK_SESSION})=", re.IGNORECASE)
_NOISE_IN_PATH = re.compile(r";j?sessionid=[^/]*|/\((?:[A-Z]\(\w+\))+\)(?=/)", re.IGNORECASE)
# A conference has sessions too, so under such a name only a long, random value counts.
SESSION_ID = re.compile(r"\b\w{0,20}sess(?:ion)?_?id\w{0,20}=(?=[a-z]*+\d)[0-9a-z]{16,}+(?![^&])", re.IGNORECASE)


class Seen(set[int]):
    """Holds hashes, which take less memory than the URLs and texts that they stand for."""

    def is_first(self, key: object) -> bool:
        known = len(self)
        self.add(hash(key))
        return len(self) > known


def parameters(parts: SplitResult) -> dict[str, str]:
    """As they are written. The values of a name that is repeated are joined."""
    values: dict[str, str] = {}
    for name, _, value in (pair.partition("=") for pair in parts.query.split("&") if pair):
        values[name] = values.get(name, "") + value
    return values


def identity(url: str) -> str:
    """The same for a page under either scheme, with or without `www.`, and with its query in any order."""
    address = url.partition("//")[2].removeprefix("www.")
    if "&" not in address:
        return address
    path, _, query = address.partition("?")
    return f"{path}?{'&'.join(sorted(query.split('&')))}"


def without_noise(url: str, *, keep_session: bool = False) -> str:
    """A URL without its well-known session and tracking parameters."""
    if "=" not in url and "(" not in url:
        return url
    path, _, query = url.partition("?")
    pairs = [pair for pair in query.split("&") if not _NOISE_IN_QUERY.match(pair)]
    query = "&".join(pair for pair in pairs if keep_session or not SESSION_ID.match(pair))
    return _NOISE_IN_PATH.sub("", path) + (query and f"?{query}")


def without_index_file(path: str) -> str:
    return _INDEX_FILE.sub("", path)


def mask(text: str) -> str:
    """Numbers and percent-encoded words as #."""
    return _NUMBER.sub("#", text)


def pattern(parts: SplitResult) -> str:
    """`/shop/12/?page=2` as `/shop/#/?page`."""
    path = mask(without_index_file(parts.path))
    return f"{path}?{mask('&'.join(sorted(parameters(parts))))}" if parts.query else path


def hierarchies(pattern: str) -> tuple[str, ...]:
    """The sets of URLs that a pattern belongs to, from the widest to itself."""
    names = pattern.partition("?")[0].strip("/").split("/")
    # A page and the pages below it are told apart: a list is not like its entries.
    section = f"/{names[0]}/**" if len(names) > 1 else "/*"
    siblings = "/".join(["", *names[:-1], "*"])
    return tuple(dict.fromkeys((section, siblings, pattern)))
