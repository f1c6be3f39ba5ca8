"""What every locale's `addresses` module gives, and the reasoning about addresses and phones that they share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

_LABEL_REACH = 14


class Area(NamedTuple):
    region: str
    municipality: str | None = None


class AddressKeys(NamedTuple):
    """An address in canonical form, for comparing by equality."""

    local: str  # town and number: the same however much of the front was left out
    street: str  # `local` with everything known of what stands before it
    building: str  # what follows the number; empty when nothing does


@dataclass(frozen=True, slots=True)
class Address:
    """An address in a text. `start` is after any postal code in front; `end` is after any building."""

    start: int
    end: int
    keys: AddressKeys
    normalized: str
    postal_code: str | None = None
    region: str | None = None
    municipality: str | None = None
    has_number: bool = True  # False for one that stops at its town or crossing


class AddressReader(Protocol):
    """Text arguments are folded, except that of `may_hold_address`."""

    def may_hold_address(self, text: str) -> bool:
        """A cheap scan of a whole page's raw text."""

    def may_start_address(self, text: str) -> bool:
        """A cheap test of one line: without it, the line neither holds an address nor runs on into one."""

    def find_addresses(self, text: str, near: Sequence[Area] = ()) -> list[Address]:
        """The addresses in one line. `near`, likeliest first, completes those that leave out their front."""

    def read_address(self, text: str, near: Sequence[Area] = ()) -> Address | None:
        """The address in a text that a label or a column says is one. It needs no city, nor a known town."""

    def continues(self, text: str, following: str) -> bool:
        """Whether the next line carries on an address that `text` ends in. If so, read them joined by a space."""

    def find_areas(self, text: str) -> list[Area]:
        """The regions and municipalities that a text names, with or without a street address."""

    def find_phone(self, text: str) -> str | None:
        """The first telephone number that is not a fax, in national form."""

    def timezone(self, region: str | None) -> str:
        """The IANA time zone in which a day ends there."""

    def regions(self) -> dict[str, str]:
        """Every region, in standard order, with its display name."""


def first_voice_number(text: str, number: re.Pattern[str], fax: str, voice: str) -> re.Match[str] | None:
    """The first number that has no fax label of its own, before it or in brackets after it."""
    previous_end = 0
    for found in number.finditer(text):
        label = text[max(previous_end, found.start() - _LABEL_REACH) : found.start()]
        suffix = re.compile(rf"\((?:{fax})\)| \((?:{fax})\)(?!\W{{0,3}}\d)", re.I).match(text, found.end())
        previous_end = suffix.end() if suffix else found.end()
        if not suffix and (not re.search(fax, label, re.I) or re.search(voice, label, re.I)):
            return found
    return None


def national_form(digits: str, country: str) -> str:
    """Group a number that was written without separators."""
    import phonenumbers  # slow to import, and few numbers need it

    return phonenumbers.format_number(phonenumbers.parse(digits, country), phonenumbers.PhoneNumberFormat.NATIONAL)
