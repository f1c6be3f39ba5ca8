"""Japanese addresses as the English pages of Japanese sites write them: 2-8-1 Nishi-Shinjuku, Shinjuku-ku, Tokyo."""

from __future__ import annotations

import re
import unicodedata

from pipelines.locales.address import Address, AddressKeys
from pipelines.locales.en.addresses.areas import PREFECTURES

_PREFECTURE = "|".join(PREFECTURES)
_WORDS = r"[A-ZŌ][\w'-]{1,24}+(?:[ ][\w'-]{2,16}+){0,2}?"
_ADDRESS = re.compile(
    rf"""(?<![\w-])(?P<number>\d{{1,5}}(?:-\d{{1,4}}){{0,3}}),?[ ]
    (?P<places>(?:(?:\d{{1,2}}-[Cc]home|{_WORDS}),\ ){{1,4}}?)
    (?P<prefecture>{_PREFECTURE})\b(?!-(?:shi|city)|\ (?i:city))(?:-(?:to|fu|ken)|\ Pref(?:ecture|\.))?
    (?!,\ (?:{_PREFECTURE}))(?P<ending>(?:,?\ (?P<code>\d{{3}}-\d{{4}}))?)""",
    re.X,
)
_CHOME = re.compile(r"[ -]?(\d{1,2})-?\s?chome", re.I)
_KIND = re.compile(r"[- ](?:ku|shi|city|ward|gun)\b|[\W_]")


def find_romanised(text: str) -> list[Address]:
    return [_address(found) for found in _ADDRESS.finditer(text)]


def _address(found: re.Match[str]) -> Address:
    chome = _CHOME.search(found["places"])
    number = f"{chome[1]}-{found['number']}" if chome else found["number"]
    places = unicodedata.normalize("NFKD", _CHOME.sub("", found["places"]).lower()).split(", ")
    town, *wider = [name for place in places if (name := _KIND.sub("", place))] or [""]
    local, region = f"{number} {town}", PREFECTURES[found["prefecture"]]
    return Address(
        found.start(),
        found.start("ending"),
        AddressKeys(local, " ".join([region, *reversed(wider), local]), ""),
        normalized=", ".join([local, *wider, found["prefecture"]]).upper(),
        postal_code=found["code"],
        region=region,
    )
