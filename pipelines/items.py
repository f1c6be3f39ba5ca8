"""Records as Scrapy items: a class for each kind, whose fields are the columns of an export, in order."""

from collections.abc import Mapping
from typing import Any


class Record(dict[str, Any]):
    """A dict whose keys can also be read and set as typed attributes. Dates and times are ISO text."""

    id: str
    kind: str
    url: str
    sources: list[str]
    method: str
    confidence: float
    first_seen: str
    last_seen: str
    status: str
    latitude: float | None
    longitude: float | None
    merged_into: str | None

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


class Place(Record):
    name: str
    address: str
    normalized_address: str | None
    postal_code: str | None
    phone: str | None
    region: str | None
    municipality: str | None
    hours: str | None
    brand: str | None
    website: str | None


class Job(Record):
    title: str
    employer: str | None
    location: str | None
    regions: list[str] | None
    requirements: str | None
    salary: str | None
    salary_min: float | None
    salary_max: float | None
    salary_period: str | None
    currency: str | None
    employment_type: str | None
    deadline: str | None
    category: str | None
    hours: str | None
    apply_url: str | None


class Event(Record):
    name: str
    start: str
    end: str | None
    start_time: str | None
    venue: str | None
    address: str | None
    region: str | None
    month: str | None
    end_time: str | None
    price: str | None
    organizer: str | None
    online: bool | None
    recurrence: str | None


RECORD_CLASSES: dict[str, type[Record]] = {"place": Place, "job": Job, "event": Event}
KIND_FIELDS = {kind: tuple(item_class.__annotations__) for kind, item_class in RECORD_CLASSES.items()}
COMMON_FIELDS = tuple(name for name in Record.__annotations__ if name not in ("id", "kind"))


def record_item(row: Mapping[str, Any]) -> Record:
    """The item of the row's kind. A kind of the operator's own has no class but `Record`."""
    return RECORD_CLASSES.get(row["kind"], Record)(row)


def name_field(fields: Mapping[str, Any]) -> str:
    """The field that says what a record is called."""
    return next((name for name in ("name", "title") if name in fields), next(iter(fields), "name"))


def kind_of(page_type: str) -> str:
    return "place" if page_type == "places" else page_type


def type_of(kind: str) -> str:
    return "places" if kind == "place" else kind
