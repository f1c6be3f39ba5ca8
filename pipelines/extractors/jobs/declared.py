"""Postings as a page's schema.org data states them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date
from math import isfinite
from typing import TYPE_CHECKING, Any

from pipelines.page.schema_org import Thing, address_of, declared_kinds, kind_of, text_of, things_of, values_of
from pipelines.text import key

if TYPE_CHECKING:
    from pipelines.reading.contract import Scene

_PERIODS = ("hour", "day", "week", "month", "year")
_ASIDE = re.compile(r"[(（【][^()（）【】]*[)）】]")
_MAX_TITLE = 200


@dataclass(frozen=True, slots=True)
class Declared:
    title: str
    fields: dict[str, Any]
    places: list[str]  # the towns and regions of its locations
    url: str

    @property
    def title_keys(self) -> set[str]:
        """Its title as a page may show it: whole, and without asides."""
        return {key(self.title), key(_ASIDE.sub("", self.title))} - {""}


def declared_postings(scene: Scene) -> list[Declared]:
    if "job" not in declared_kinds(scene.page):
        return []
    things = (thing for thing in things_of(scene.page, scene.shared) if kind_of(thing) == "job")
    return [posting for thing in things if (posting := _posting(thing))]


def _posting(thing: Thing) -> Declared | None:
    title = text_of(thing.get("title") or thing.get("name"))
    if not title or len(title) > _MAX_TITLE:
        return None
    addresses = [
        address_of(place.get("address") or place.get("name") if isinstance(place, dict) else place)
        for place in values_of(thing.get("jobLocation"))
    ]
    needs = (thing.get(name) for name in ("qualifications", "experienceRequirements", "skills"))
    fields = {
        "title": title,
        "employer": text_of(thing.get("hiringOrganization")),
        "location": " / ".join(dict.fromkeys(filter(None, map(_written, addresses)))),
        "requirements": next(filter(None, map(text_of, needs)), None),
        "employment_type": ", ".join(map(text_of, values_of(thing.get("employmentType")))),
        "deadline": _day(text_of(thing.get("validThrough"))),
        **_pay(thing),
    }
    places = [each.get("addressLocality") or each.get("addressRegion") or _written(each) for each in addresses]
    stated = {name: value for name, value in fields.items() if value}
    return Declared(title, stated, list(filter(None, places)), text_of(thing.get("url")))


def _written(address: dict[str, str]) -> str:
    """An address in the order of its script: from the street up in Latin letters, else from the region down."""
    street, town, region = (address.get(name, "") for name in ("streetAddress", "addressLocality", "addressRegion"))
    if any(character > "\u2e80" for character in region + town + street):
        town = "" if town in street else town
        return ("" if region in town + street else region) + town + street
    return ", ".join(filter(None, (street, town, region)))


def _day(text: str) -> str | None:
    try:
        return date.fromisoformat(text[:10]).isoformat()
    except ValueError:
        return None


def _pay(thing: Thing) -> dict[str, Any]:
    salary = next(iter(values_of(thing.get("baseSalary"))), None)
    if not isinstance(salary, dict):
        return {"salary": text_of(salary)}
    amount = next((each for each in values_of(salary.get("value")) if isinstance(each, dict)), salary)
    exact = _number(amount.get("value"))
    low, high = _number(amount.get("minValue")) or exact, _number(amount.get("maxValue")) or exact
    if not (low or high):
        written = text_of(amount.get("value"))
        return {"salary": written if written.strip("0.") else None}
    period = text_of(amount.get("unitText") or salary.get("unitText")).lower()
    currency = text_of(salary.get("currency") or thing.get("salaryCurrency")).upper()
    return {
        "salary_min": low,
        "salary_max": high,
        "salary_period": period if period in _PERIODS else None,
        "currency": currency if len(currency) == 3 else None,
    }


def _number(value: Any) -> float | None:
    try:
        number = float(text_of(value).replace(",", ""))
    except ValueError:
        return None
    if not (isfinite(number) and 0 < number < 1e12):
        return None
    return int(number) if number.is_integer() else number
