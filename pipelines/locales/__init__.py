"""What depends on the language. Each folder here is one locale, named by its language code."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property
from importlib import import_module, resources
from typing import Any, cast

from pipelines.locales.address import Address, AddressKeys, AddressReader, Area
from pipelines.locales.date import DateReader
from pipelines.locales.patterns import Patterns
from pipelines.locales.salary import SalaryReader
from pipelines.text import fold, key, tidy

LANGUAGES = ("ja", "en")
_JAPANESE = re.compile("[ぁ-ヺ一-鿿ｦ-ﾝ]")
_LEAST_SHARE_READ = 0.6


class Locale:
    """A locale's readers and word lists, each loaded on first use."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._package = f"{__name__}.{language}"
        self.patterns = cache(lambda subject: Patterns(self.words(subject)))

    @cached_property
    def addresses(self) -> AddressReader:
        return cast(AddressReader, import_module(f"{self._package}.addresses"))

    @cached_property
    def dates(self) -> DateReader:
        return cast(DateReader, import_module(f"{self._package}.dates"))

    @cached_property
    def salaries(self) -> SalaryReader:
        return cast(SalaryReader, import_module(f"{self._package}.salaries"))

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


def parse_address(text: str, near: Sequence[Area] = ()) -> Address:
    """One with no page around it. Offsets are those of `tidy(text)`. Unread text is keyed by its letters."""
    folded = fold(tidy(text))
    for locale in LOCALES.values():
        address = locale.addresses.read_address(folded, near)
        # A locale may read only the first words of a foreign address, which would equate it with others.
        if address and (address.region or address.end - address.start >= _LEAST_SHARE_READ * len(folded)):
            return address
    letters = key(folded)
    return Address(0, len(folded), AddressKeys(letters, letters, ""), normalized=letters)
