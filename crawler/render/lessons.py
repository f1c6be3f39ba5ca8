"""Where the browser has paid on a site. It is kept between runs."""

from __future__ import annotations

from time import time
from typing import Any

from crawler.frontier import shapes

# How many renders in a row may be in vain before no more are tried.
_HIERARCHY_CREDIT = 2
_SITE_CREDIT = 6
_PROVEN_CREDIT = 8  # of a hierarchy or a site, once a render has paid
_SITE = "*"
_GRUDGE_SECONDS = 7 * 24 * 3600


class RenderLessons:
    """Credit is kept apart for each `cause`, so that hunches that failed never bar a plain shell."""

    def __init__(self, lessons: dict[str, Any]) -> None:
        self._lessons = lessons
        saved = lessons.get("render", {})
        # The pages whose records came from the browser, and whether all their downloads worked the last time.
        self.sources: dict[str, bool] = saved.get("sources", {})
        if time() - saved.get("since", 0) > _GRUDGE_SECONDS:  # sites change
            saved = {"since": int(time()), "sources": self.sources, "credit": {}, "in_vain": {}}
        self._saved = saved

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
            self._saved["in_vain"][url] = True
        self._lessons["render"] = self._saved

    def note_records(self, url: str, *, found: bool) -> None:
        if found:
            self.sources.setdefault(url, True)
        else:
            self.sources.pop(url, None)
        self._lessons["render"] = self._saved


def _accounts(url: str, cause: str) -> tuple[tuple[str, int], ...]:
    folder = shapes.mask(shapes.split(url).path.rpartition("/")[0])
    return (f"{cause} {folder}/", _HIERARCHY_CREDIT), (f"{cause} {_SITE}", _SITE_CREDIT)
