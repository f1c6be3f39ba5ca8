"""A URL that waits in a site's frontier."""

from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
    SEED = auto()
    SOURCE = auto()  # a stored record came from it
    SITEMAP = auto()  # or a feed
    PROBE = auto()  # a page that was readable, asked for again to see whether the site still answers
    PAGE = auto()


@dataclass(slots=True, eq=False)
class Link:
    url: str
    role: Role = Role.PAGE
    referer: str | None = None
    depth: int = 0
    label: str = ""  # its text
    nearby: str = ""  # the text around it
    continues: bool = False  # it leads to more of the page that it is on: a next page, a frame, a script's data
    is_data: bool = False  # a page's script or its `rel` names it, so it may be any file
    prior: float = 0  # its log-odds of giving records, before its site has taught anything
    traits: tuple[str, ...] = ()  # what it shares with other links
    trap: str | None = None  # the endless family of URLs that it may belong to
    is_exempt: bool = False  # found on a page with something new, so fetched even if that family is closed
    hops: tuple[str, ...] = ()  # the URLs that redirected to it
    position: int | None = None  # set when it is asked for again, in a browser
    is_taken: bool = False

    @property
    def is_suspect(self) -> bool:
        return bool(self.trap) and not self.is_exempt
