"""Signs that a page's content is left to its scripts."""

import re

from pipelines.page.page import Page

_SCANT_BYTES = 250  # in UTF-8, so about forty words of English or Japanese
_RUNNING_SCRIPT = re.compile(r"<script(?![^<>]*application/(?:ld\+)?json)[\s>]", re.IGNORECASE)
_MOUNT_POINTS = "#app,#root,#__next,#__nuxt,#___gatsby,app-root,main"
_UNFILLED_TEMPLATE = re.compile(r"\{\{ ?[\w$]++[.\[ |}]")


def has_scripts(page: Page) -> bool:
    return _RUNNING_SCRIPT.search(page.html) is not None


def text_size(text: str) -> int:
    return len("".join(text.split()).encode(errors="replace"))


def is_scant(text: str) -> bool:
    return text_size(text) < _SCANT_BYTES


def is_shell(page: Page) -> bool:
    """Next to no text, or a frame around an application that has not started."""
    return is_scant(page.text) or has_blank_mount(page) or _UNFILLED_TEMPLATE.search(page.text) is not None


def has_blank_mount(page: Page, room: int = 20) -> bool:
    """The `room` is for "Loading..."."""
    return any(len(mount.text().strip()) <= room for mount in page.dom.css(_MOUNT_POINTS))
