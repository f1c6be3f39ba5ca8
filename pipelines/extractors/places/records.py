"""A place as an observation."""

from __future__ import annotations

from pipelines.locales.address import Address
from pipelines.reading.contract import Observation


def place(
    name: str,
    text: str,
    address: Address,
    *,
    postal_code: str | None,
    phone: str | None,
    method: str,
    confidence: float,
) -> Observation:
    fields = {
        "name": name,
        "address": text,
        "normalized_address": address.normalized,
        "postal_code": postal_code,
        "phone": phone,
        "region": address.region,
        "municipality": address.municipality,
    }
    return Observation("place", fields, method, confidence, address.keys)
