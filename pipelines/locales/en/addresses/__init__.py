"""US, Canadian and British addresses: this package is the locale's `AddressReader`."""
# ruff: noqa: F401

from pipelines.locales.en.addresses.areas import find_areas, regions, timezone
from pipelines.locales.en.addresses.finder import (
    continues,
    find_addresses,
    may_hold_address,
    may_start_address,
    read_address,
)
from pipelines.locales.en.addresses.phones import find_phone
