"""Japanese addresses: this package is the locale's `AddressReader`."""
# ruff: noqa: F401

from pipelines.locales.ja.addresses.areas import find_areas
from pipelines.locales.ja.addresses.finder import continues, find_addresses, may_start_address, read_address
from pipelines.locales.ja.addresses.gazetteer import prefectures as regions
from pipelines.locales.ja.addresses.phones import find_phone
from pipelines.locales.ja.addresses.scan import may_hold_address


def timezone(region: str | None) -> str:
    return "Asia/Tokyo"
