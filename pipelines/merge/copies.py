"""Recognises a page that was copied under another URL or site."""

from collections.abc import Sequence

from pipelines.reading.contract import Observation
from pipelines.text import digest

_STATED = ("name", "address", "title", "employer", "location", "requirements", "salary", "start", "venue")
_TELLING_RECORDS, _TELLING_TEXT = 100, 20  # characters


def copy_key(text: str, observations: Sequence[Observation]) -> str | None:
    """Equal for copies, and different for siblings that only share a template.

    Records that say enough identify the page whatever frame a site puts around them. Else its whole text must.
    """
    stated = "\n".join(sorted(" ".join(str(found.fields.get(name, "")) for name in _STATED) for found in observations))
    for content, least in ((stated, _TELLING_RECORDS), (text, _TELLING_TEXT)):
        letters = "".join(content.split())
        if len(letters) >= least:
            return digest(letters)
    return None
