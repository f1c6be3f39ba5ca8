"""The views of a page, such as its grids or its dates. Each is made on first use and lives as long as the page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from pipelines.page.page import Page

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class FieldLabels:
    """The labels of each field, such as "job.salary", by language."""

    by_field: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)


@dataclass(slots=True)
class Hints:
    """What the operator's files say of a page. The reader fills it in before any other view is made."""

    labels: FieldLabels = field(default_factory=FieldLabels)
    region: str | None = None  # the seed's


def view(make: Callable[[Page], T]) -> Callable[[Page], T]:
    name = f"{make.__module__}.{make.__name__}"

    def of(page: Page) -> T:
        if name not in (made := page.__dict__):
            made[name] = make(page)
        found: T = made[name]
        return found

    return of


@view
def hints_of(page: Page) -> Hints:
    return Hints()
