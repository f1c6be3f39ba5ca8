"""What depends on the language. Each folder here is one locale, named by its language code."""

from __future__ import annotations

import re
import tomllib
from functools import cache, cached_property
from importlib import import_module, resources
from typing import TYPE_CHECKING, Any, cast

from pipelines.locales.patterns import Patterns

if TYPE_CHECKING:
    from pipelines.locales.address import AddressReader
    from pipelines.locales.date import DateReader
    from pipelines.locales.salary import SalaryReader

LANGUAGES = ("ja", "en")
_JAPANESE = re.compile("[ぁ-ヺ一-鿿ｦ-ﾝ]")


class Locale:
    """A locale's readers and word lists, each loaded on first use."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._package = f"{__name__}.{language}"
        self.patterns = cache(lambda subject: Patterns(self.words(subject)))

    @cached_property
    def addresses(self) -> AddressReader:
        return cast("AddressReader", import_module(f"{self._package}.addresses"))

    @cached_property
    def dates(self) -> DateReader:
        return cast("DateReader", import_module(f"{self._package}.dates"))

    @cached_property
    def salaries(self) -> SalaryReader:
        return cast("SalaryReader", import_module(f"{self._package}.salaries"))

    def words(self, subject: str) -> dict[str, Any]:
        """The locale's `SUBJECT.toml`."""
        return read_toml(self._package, subject)


@cache
def read_toml(package: str, name: str) -> dict[str, Any]:
    """A package's `NAME.toml`. Every caller gets the same table."""
    return tomllib.loads((resources.files(package) / f"{name}.toml").read_text("utf-8"))


LOCALES = {language: Locale(language) for language in LANGUAGES}
locale_for = LOCALES.get


def locale_of(text: str, usual: Locale | None = None) -> Locale:
    """The locale that can read a value, which need not be its page's: a script page may show no text of its own."""
    return LOCALES["ja"] if _JAPANESE.search(text) else usual or LOCALES["en"]
