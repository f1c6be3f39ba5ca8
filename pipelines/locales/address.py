"""What every locale's `addresses` module gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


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


class AddressReader(Protocol):
    """Text arguments are folded, except that of `may_hold_address`."""

    def may_hold_address(self, text: str) -> bool:
        """A cheap scan of a whole page's raw text."""

    def find_addresses(self, text: str, near: Sequence[Area] = ()) -> list[Address]:
        """The addresses in one line. `near`, likeliest first, completes those that leave out their front."""

    def find_areas(self, text: str) -> list[Area]:
        """The regions and municipalities that a text names, with or without a street address."""

    def find_phone(self, text: str) -> str | None:
        """The first telephone number that is not a fax, in national form."""

    def timezone(self, region: str | None) -> str:
        """The IANA time zone in which a day ends there."""
