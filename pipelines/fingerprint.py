"""Tells when the way of reading pages has changed."""

from collections.abc import Iterator
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable

from pipelines.text import digest

# Type files and weights are not here: those in use, the operator's too, are part of a plan's rules.
_ENGINE = ("loaders", "locales", "page", "page_types", "paths", "reading")


@cache
def code_fingerprint() -> str:
    """A digest of the engine's code and data, so that no version number has to be remembered."""
    package = resources.files(__package__)
    return digest((package / "text.py").read_bytes(), *(each for name in _ENGINE for each in _contents(package / name)))


def _contents(folder: Traversable) -> Iterator[bytes]:
    for child in sorted(folder.iterdir(), key=lambda child: child.name):
        if child.name.endswith((".py", ".toml", ".gz", ".json", ".txt")):
            yield child.read_bytes()
        elif child.is_dir() and child.name != "__pycache__":
            yield from _contents(child)
