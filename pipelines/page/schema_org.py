"""The places, jobs and events that a page's schema.org data states, in our field names. None is judged here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from pipelines.locales import locale_of, parse_address
from pipelines.locales.date import clock, next_day, real_day, weekday_rule
from pipelines.locales.regions import find_region
from pipelines.page.linked_data import Thing, address_of, text_of, things_of, values_of
from pipelines.page.page import Page, view
from pipelines.text import fold

Fields = dict[str, Any]

_DECLARES = {
    "place": ("PostalAddress", "streetAddress", '"address"', "'address'", "&quot;address&quot;"),
    "job": ("JobPosting",),
    "event": ("Event", "Festival", "Hackathon", "CourseInstance"),
}
_EVENT_TYPES = (*_DECLARES["event"], "EventSeries")
_ORGANIZATIONS = {"Organization", "Corporation", "NewsMediaOrganization", "WebSite", "WebPage"}
# An object under one of these properties only describes another.
_SUPPORTING = {
    *("publisher", "author", "provider", "creator", "brand", "parentOrganization", "copyrightHolder"),
    *("superEvent", "location", "organizer", "performer", "jobLocation", "hiringOrganization"),
}
_STATUSES = {"EventCancelled": "cancelled", "EventPostponed": "postponed"}
_ONLINE = {"OnlineEventAttendanceMode": True, "MixedEventAttendanceMode": True, "OfflineEventAttendanceMode": False}
_PERIODS = ("hour", "day", "week", "month", "year")
_WEEKDAYS = ("mo", "tu", "we", "th", "fr", "sa", "su")
_FREQUENCIES = {"D": "DAILY", "W": "WEEKLY", "M": "MONTHLY", "Y": "YEARLY"}
_MOMENT = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[T ]+(\d\d?):(\d\d)[\d:.]*( ?(?:Z|UTC|[+-]00:?00))?)?")
_MONTH_DAY = re.compile(r"-?\b(?:[12]?[1-9]|[1-3]0|31)\b")
_REAL_YEARS = range(1971, 2100)  # outside them, a date is a template's empty value
_MORNING = "09:00"  # an event that ends before this on the next day is one night's
_MAX_NAME = 200


@dataclass(frozen=True, slots=True, eq=False)
class StatedRecord:
    kind: str
    fields: Fields  # only those that are stated
    url: str | None = None  # the page that it says is its own
    is_organization: bool = False  # of a type that sites give to themselves, and that need not be a place


@view
def declared_kinds(page: Page) -> set[str]:
    """The record kinds that a page may have data for. Cheap enough for every page: it builds no tree."""
    sources = page.json_ld
    if "itemscope" in page.html:
        attributes = [node.attributes for node in page.dom.css("[itemtype], [itemprop=address]")]
        sources = [*sources, *(f'"{each.get("itemtype")}" "{each.get("itemprop")}"' for each in attributes)]
    text = "".join(sources)
    return {kind for kind, words in _DECLARES.items() if any(word in text for word in words)} if text else set()


@view
def stated_records(page: Page) -> list[StatedRecord]:
    records = []
    for thing in things_of(page) if declared_kinds(page) else ():
        kind = _kind_of(thing)
        name = text_of(thing.get("title") or thing.get("name") if kind == "job" else thing.get("name"))
        if kind and 0 < len(name) <= _MAX_NAME and thing["@role"] not in _SUPPORTING:
            for fields in _READERS[kind](thing, page):
                stated = {field: value for field, value in fields.items() if value not in (None, "", [])}
                stated["title" if kind == "job" else "name"] = name
                is_organization = _ORGANIZATIONS.issuperset(thing["@type"])
                records.append(StatedRecord(kind, stated, _url(thing.get("url"), page), is_organization))
    return records


def _kind_of(thing: Thing) -> str | None:
    if "JobPosting" in thing["@type"]:
        return "job"
    if any(name.endswith(_EVENT_TYPES) for name in thing["@type"]):
        return "event"
    return "place" if thing.get("address") and "Person" not in thing["@type"] else None


def _place(thing: Thing, page: Page) -> Iterator[Fields]:
    parts = address_of(thing["address"])
    if "streetAddress" in parts:
        yield {
            "address": _written(parts),
            "postal_code": fold(parts.get("postalCode", "")).lstrip("〒 "),
            "phone": text_of(thing.get("telephone")),
            "hours": _list(thing.get("openingHours")) or _hours(thing.get("openingHoursSpecification")),
            "brand": text_of(thing.get("brand")),
            "website": _url(thing.get("url"), page),
            **_point(thing),
        }


def _job(thing: Thing, page: Page) -> Iterator[Fields]:
    places = [each if isinstance(each, dict) else {"name": each} for each in values_of(thing.get("jobLocation"))]
    addresses = (address_of(each) for place in places for each in values_of(place.get("address") or place.get("name")))
    needs = (text_of(thing.get(name)) for name in ("qualifications", "experienceRequirements", "skills"))
    deadline, _ = _moment(thing.get("validThrough"), None)
    yield {
        "employer": text_of(thing.get("hiringOrganization")),
        "location": " / ".join(dict.fromkeys(filter(None, map(_written, addresses)))),
        "requirements": next(filter(None, needs), None),
        "employment_type": _list(thing.get("employmentType")),
        "hours": text_of(thing.get("workHours")),
        "deadline": deadline and deadline.isoformat(),
        **_pay(thing),
        **(_point(places[0]) if len(places) == 1 else {}),
    }


def _event(thing: Thing, page: Page) -> Iterator[Fields]:
    locations = [each if isinstance(each, dict) else {"name": each} for each in values_of(thing.get("location"))]
    places = [each for each in locations if "VirtualLocation" not in each.get("@type", ())]
    place = next((each for each in places if each.get("address")), places[0] if places else {})
    parts = address_of(place.get("address"))
    venue, address = text_of(place), _written(parts)
    named = find_region(parts.get("addressRegion", ""))
    region = named.code if named else parse_address(address or venue).region
    fields = {
        "venue": venue,
        "address": address if "streetAddress" in parts else None,
        "region": region,
        "price": _price(thing),
        "organizer": text_of(thing.get("organizer")),
        "online": len(places) < len(locations) or _ONLINE.get(_term(thing.get("eventAttendanceMode"))),
        "status": _STATUSES.get(_term(thing.get("eventStatus"))),
        **_point(place),
    }
    zone = _zone(region or page.region_hint, f"{text_of(thing)}{venue}{address}", page)
    for schedule in _objects(thing.get("eventSchedule")) or [{}]:
        if days := _days(thing | schedule, zone, page.captured.date()):
            yield fields | days


def _days(thing: Thing, zone: ZoneInfo | None, today: date) -> Fields | None:
    (start, start_time), (end, end_time) = _moment(thing.get("startDate"), zone), _moment(thing.get("endDate"), zone)
    start_time, end_time = start_time or _clock(thing.get("startTime")), end_time or _clock(thing.get("endTime"))
    if rule := _rule(thing, end):
        start, end = next_day(rule, start or today, today), None
    if not start:
        return None
    is_one_night = end == start + timedelta(1) and end_time and start_time != end_time < _MORNING
    is_all_day = start_time == "00:00" and end_time in (None, "00:00", "23:59")
    return {
        "start": start.isoformat(),
        "end": end.isoformat() if end and end > start and not is_one_night else None,
        "start_time": None if is_all_day else start_time,
        "end_time": None if is_all_day or not start_time or end_time == start_time else end_time,
        "recurrence": rule or text_of(thing.get("recurrence")),  # ours, from a calendar file
    }


def _rule(schedule: Thing, last: date | None) -> str | None:
    """`repeatFrequency` is a duration such as P2W, or a word such as "weekly"."""
    frequency = text_of(schedule.get("repeatFrequency")).upper()
    count, unit = every.groups() if (every := re.fullmatch(r"P(\d+)([DWMY])", frequency)) else ("1", frequency[:1])
    weekdays = [_WEEKDAYS.index(day) for each in values_of(schedule.get("byDay")) if (day := _weekday(each))]
    weeks = [int(week) for week in re.findall(r"-?[1-5]", _list(schedule.get("byMonthWeek")))]
    if not weekdays and unit not in _FREQUENCIES:
        return None
    limits = {
        "INTERVAL": count != "1" and count,
        "BYMONTHDAY": unit == "M" and not weekdays and ",".join(_MONTH_DAY.findall(_list(schedule.get("byMonthDay")))),
        "UNTIL": last and last > (_moment(schedule.get("startDate"), None)[0] or date.min) and f"{last:%Y%m%d}",
    }
    rule = weekday_rule(weekdays, weeks) if weekdays else f"FREQ={_FREQUENCIES[unit]}"
    return ";".join([rule, *(f"{name}={value}" for name, value in limits.items() if value)])


def _zone(region: str | None, text: str, page: Page) -> ZoneInfo | None:
    """None where neither the region nor the language settles it."""
    locale = locale_of(text, page.locale)
    zones = {locale.addresses.timezone(each) for each in ([region] if region else locale.addresses.regions())}
    return ZoneInfo(zones.pop()) if len(zones) == 1 else None


def _moment(value: Any, zone: ZoneInfo | None) -> tuple[date | None, str | None]:
    """A time in UTC becomes local, unless it is midnight there, which stands for no time. Others are local already."""
    found = _MOMENT.match(fold(text_of(value)))
    day = found and int(found[1]) in _REAL_YEARS and real_day(*map(int, found.group(1, 2, 3)))
    if not (found and day):
        return None, None
    at = clock(int(found[4]), int(found[5])) if found[4] else None
    if at and at != "00:00" and found[6] and zone:
        local = datetime.combine(day, time.fromisoformat(f"{at}Z")).astimezone(zone)
        return local.date(), f"{local:%H:%M}"
    return day, at


def _written(parts: dict[str, str]) -> str:
    """An address in the order of its script: from the street up in Latin letters, else from the region down."""
    street, town, region = (parts.get(name, "") for name in ("streetAddress", "addressLocality", "addressRegion"))
    if max(region + town + street, default="") > "\u2e80":
        town = "" if town in street else town
        return ("" if region in town + street else region) + town + street
    return ", ".join(filter(None, [street, *(area for area in (town, region) if f", {area}" not in street)]))


def _pay(thing: Thing) -> Fields:
    salary = next(iter(_objects(thing.get("baseSalary"))), {"value": thing.get("baseSalary")})
    amount = next(iter(_objects(salary.get("value"))), salary)
    low, high = (_amount(amount.get(name)) or _amount(amount.get("value")) for name in ("minValue", "maxValue"))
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


def _price(thing: Thing) -> str:
    """Plug-ins write 0 for a price that nobody entered, so it says nothing."""
    offers = _objects(thing.get("offers"))
    prices = {
        price for each in offers for name in ("price", "lowPrice", "highPrice") if (price := _amount(each.get(name)))
    }
    ends = "-".join(map(str, sorted({min(prices), max(prices)}))) if prices else ""
    return ends and f"{ends} {text_of(offers[0].get('priceCurrency'))}".strip()


def _hours(specifications: Any) -> str:
    return ", ".join(
        f"{','.join(_weekday(day).title() for day in values_of(each.get('dayOfWeek')))} {opens}-{closes}".strip()
        for each in _objects(specifications)
        if (opens := _clock(each.get("opens"))) and (closes := _clock(each.get("closes"))) and opens != closes
    )


def _point(place: Thing) -> Fields:
    geo = next(iter(_objects(place.get("geo"))), place)
    point = {name: _number(geo.get(name)) for name in ("latitude", "longitude")}
    return point if all(point.values()) else {}


def _objects(value: Any) -> list[Thing]:
    return [each for each in values_of(value) if isinstance(each, dict)]


def _list(value: Any) -> str:
    return ", ".join(filter(None, map(text_of, values_of(value))))


def _term(value: Any) -> str:
    """A member of one of schema.org's enumerations, which may be written as a URL or as a reference."""
    return re.split("[/:]", text_of(value.get("@id") if isinstance(value, dict) else value))[-1]


def _weekday(value: Any) -> str:
    return day if (day := _term(value)[:2].lower()) in _WEEKDAYS else ""


def _clock(value: Any) -> str | None:
    return clock(int(found[1]), int(found[2])) if (found := re.match(r"T?(\d\d?):(\d\d)", text_of(value))) else None


def _url(value: Any, page: Page) -> str | None:
    return page.links.base.resolve(text) if (text := text_of(value)) else None


def _number(value: Any) -> float:
    text = text_of(value).replace(",", "")
    return float(text) if re.fullmatch(r"-?[0-9]{1,12}(?:\.[0-9]+)?", text) else 0


def _amount(value: Any) -> float | None:
    number = _number(value)
    return None if number <= 0 else int(number) if number.is_integer() else number


_READERS = {"place": _place, "job": _job, "event": _event}
