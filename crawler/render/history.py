"""Where the browser has paid on a site. It is kept between runs."""

from __future__ import annotations

import re
from time import time
from typing import Any
from urllib.parse import urlsplit

# How many renders in a row may be in vain before no more are tried.
_HIERARCHY_CREDIT = 2
_SITE_CREDIT = 6
_PROVEN_CREDIT = 8  # of a hierarchy or a site, once a render has paid
_SITE = "*"
_MEMORY_SECONDS = 7 * 24 * 3600


class RenderHistory:
    """Credit is kept apart for each `cause`, so that guesses that failed never bar a plain shell."""

    def __init__(self, lessons: dict[str, Any]) -> None:
        saved = lessons.get("render", {})
        # The pages whose records came from the browser, and whether all their downloads worked the last time.
        self.sources: dict[str, bool] = saved.get("sources", {})
        self.json_of: dict[str, list[str]] = saved.get("json_of", {})  # by the page that it stands in for
        if time() - saved.get("since", 0) > _MEMORY_SECONDS:  # sites change
            saved = {"since": int(time()), "sources": self.sources, "credit": {}, "in_vain": {}}
        self._saved = lessons["render"] = saved | {"json_of": self.json_of}

    def may_pay(self, url: str, cause: str) -> bool:
        if url in self._saved["in_vain"]:
            return False
        hierarchy, site = (self._saved["credit"].get(key, start) for key, start in _accounts(url, cause))
        return bool(hierarchy > 0 and (site > 0 or hierarchy > _HIERARCHY_CREDIT))

    def note(self, url: str, cause: str, *, paid: bool) -> None:
        credit = self._saved["credit"]
        for key, start in _accounts(url, cause):
            credit[key] = _PROVEN_CREDIT if paid else credit.get(key, start) - 1
        if not paid:
            self.rest(url)

    def rest(self, url: str) -> None:
        """Leave a page out of the browser for up to a week."""
        self._saved["in_vain"][url] = True

    def note_records(self, url: str, *, found: bool) -> None:
        if found:
            self.sources.setdefault(url, True)
        else:
            self.sources.pop(url, None)


def _accounts(url: str, cause: str) -> tuple[tuple[str, int], ...]:
    folder = re.sub(r"(?:%\w\w|\d)+", "#", urlsplit(url).path.rpartition("/")[0])
    return (f"{cause} {folder}/", _HIERARCHY_CREDIT), (f"{cause} {_SITE}", _SITE_CREDIT)
