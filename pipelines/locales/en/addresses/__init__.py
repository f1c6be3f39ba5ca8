"""US, Canadian and British addresses: this package is the locale's `AddressReader`."""

from pipelines.locales.en.addresses.areas import find_areas, regions, timezone
from pipelines.locales.en.addresses.finder import (
    continues,
    find_addresses,
    may_hold_address,
    may_start_address,
    read_address,
)
from pipelines.locales.en.addresses.phones import find_phone

__all__ = [
    "continues",
    "find_addresses",
    "find_areas",
    "find_phone",
    "may_hold_address",
    "may_start_address",
    "read_address",
    "regions",
    "timezone",
]
