"""Soft errors: pages that are served with status 200 in place of the one asked for. They retire no record."""

from crawler.frontier.words import phrases, word_set
from crawler.render.shell import has_blank_mount
from pipelines.page.page import Page
from pipelines.text import tidy

BLOCK_PAGE, EMPTY_PAGE, REFRESH_PAGE = "block page", "empty page", "page that only redirects"
SHORT = 300  # characters: a page this short that has a notice's phrase has little else
SHORT_CHANGE = 1500  # the same for what is new on a stored page, whatever frame stands around it

_NOTICES = {"maintenance": "maintenance page", "block": BLOCK_PAGE}


def notice_on(page: Page, stored: Page | None = None) -> str | None:
    """A maintenance or block notice. With the `stored` page, only what is new counts."""
    if not stored and (len(page.text) > 5 * SHORT or len("".join(page.text.split())) > SHORT):
        return None
    text, title = _new_text(page, stored), page.title.lower().strip(".!…")
    if len(text) <= (SHORT_CHANGE if stored else SHORT):
        for kind, reason in _NOTICES.items():
            if {title, text} & word_set(f"{kind}_titles") or phrases(kind).covered(f"{title} {text}"):
                return reason
    return None


def is_cut_short(page: Page, stored: Page) -> bool:
    """It begins as the stored page does, and stops before its end."""
    is_a_beginning = len(page.html) < len(stored.html) and stored.html.startswith(page.html[:30])
    return is_a_beginning and _is_closed(stored.html) and not _is_closed(page.html)


def doubt_about(page: Page, stored: Page) -> str | None:
    """Why a page that has lost its records may not be the real one. A page that says that they have ended is."""
    text = _new_text(page, stored)
    if page.links.refresh and not stored.links.refresh:
        return REFRESH_PAGE
    if _passwords(page) > _passwords(stored):
        return "login page"
    if tidy(page.text) in ("", page.title) or (has_blank_mount(page, 0) and not has_blank_mount(stored, 0)):
        return EMPTY_PAGE
    if len(text) > SHORT_CHANGE:
        return None
    for kind in ("login", "error", "ended", "placeholder"):
        if phrases(kind).covered(text):
            return None if kind == "ended" else f"{kind} page"
    kept_links = page.links.anchors.keys() & stored.links.anchors.keys()
    has_its_frame = 2 * len(kept_links) > len(stored.links.anchors)
    return None if has_its_frame or (page.title and page.title == stored.title) else "page unlike the stored one"


def _new_text(page: Page, stored: Page | None) -> str:
    old = set(_texts(stored)) if stored else set()
    return tidy(" ".join(text for text in dict.fromkeys(_texts(page)) if text not in old)).lower()


def _texts(page: Page) -> list[str]:
    return page.dom.body.text(separator="\0", strip=True).split("\0") if page.dom.body else []


def _is_closed(html: str) -> bool:
    return any(tag in html for tag in ("</html", "</body", "</HTML", "</BODY"))


def _passwords(page: Page) -> int:
    return len(page.dom.css("input[type=password i]"))


def is_landing_real(page: Page) -> bool:
    """Whether a page that a redirect led to can speak for the one that was asked for."""
    text = _new_text(page, None)
    is_notice = any(phrases(kind).covered(text) for kind in (*_NOTICES, "login", "error", "placeholder"))
    return bool(text) and not _passwords(page) and not (is_notice and len(text) <= SHORT_CHANGE)
