"""Comparing the names of places."""

import re
import unicodedata
from functools import cache, lru_cache

from pipelines.locales import LOCALES
from pipelines.text import key


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Equal for spellings of one name in any language: width, case, spacing, variant letters, legal form."""
    legal_forms, variants = _spelling()
    plain = unicodedata.normalize("NFKC", name).lower().strip()
    return key(legal_forms.sub("", plain)).translate(variants) or key(plain)


@cache
def _spelling() -> tuple[re.Pattern[str], dict[int, str]]:
    tables = [locale.words("names") for locale in LOCALES.values()]
    forms = "|".join(table["legal_forms"] for table in tables)
    variants = {ord(written): read for table in tables for written, read in table["variants"].split()}
    return re.compile(forms, re.VERBOSE), variants | {ord(each): "" for table in tables for each in table["silent"]}
