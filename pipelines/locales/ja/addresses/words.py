"""The patterns of words.toml."""

import re
import tomllib
from importlib import resources

_WORDS = tomllib.loads((resources.files(__package__) / "words.toml").read_text("utf-8"))


def any_of(*lists: str) -> re.Pattern[str]:
    return re.compile("|".join(word for name in lists for word in _WORDS[name]), re.I)
