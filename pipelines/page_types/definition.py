"""A page type, as its TOML file defines it."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

from pipelines.errors import TadoruError
from pipelines.page.views import FieldLabels
from pipelines.page_types.features import Feature, parse_feature
from pipelines.page_types.fields import Field, parse_field, parse_labels
from pipelines.page_types.section import Section, Words, unknown

CODED_TYPES = ("places", "job", "event")  # each has an extractor written for it

_FILE_NAME = re.compile(r"([a-z][a-z0-9_-]{0,39})\.toml")
_LEAST_VALUES = 2


@dataclass(frozen=True, eq=False)
class PageType:
    """Its `repr` holds all of it, in a fixed order: stored pages are read again when that changes."""

    name: str
    threshold: float
    features: tuple[Feature, ...]
    cues: Words  # one must be in a page's text for its extractor to be run
    link_words: Words  # in the text or URL of a link that is likely to lead to such a page
    fields: Mapping[str, Field]
    min_values: float  # how many labelled values make a record of a declared type

    @property
    def labels(self) -> dict[str, Words]:
        return {name: field.labels for name, field in self.fields.items()}

    @property
    def is_declared(self) -> bool:
        """Whether its records are read as its file says, with no Python of their own."""
        return bool(self.fields) and self.name not in CODED_TYPES


def load_page_types(folders: Iterable[str] = ()) -> dict[str, PageType]:
    """The packaged types and those in `folders`. A later file replaces an earlier one of the same name."""
    packaged = _type_files(resources.files(__package__))
    files: dict[str, Traversable] = {}
    for file in (*packaged, *(file for folder in folders for file in _files_in(folder))):
        files[_type_name(file, files)] = file
    types = {name: _parse(name, _read(files[name])) for name in sorted(files)}
    for name, page_type in types.items():
        _check_signals(page_type, types, files[name])
    return types


def field_labels(types: Mapping[str, PageType]) -> FieldLabels:
    return FieldLabels(
        {f"{name}.{field}": labels for name, page_type in types.items() for field, labels in page_type.labels.items()}
    )


def _type_files(folder: Traversable) -> list[Traversable]:
    """With those that were meant to be one, such as `Recipe.TOML` or `recipe.toml.txt`, but no editor's copies."""
    files = (file for file in folder.iterdir() if file.is_file() and not file.name.startswith("."))
    meant = (file for file in files if file.name.lower().endswith((".toml", ".tml", ".toml.txt")))
    return sorted(meant, key=lambda file: file.name)


def _files_in(folder: str) -> Iterator[Traversable]:
    try:
        files = _type_files(Path(folder.strip()).expanduser())
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise TadoruError(f"PAGE_TYPE_FOLDERS: cannot read the folder '{folder}' ({cause})") from None
    if not files:
        raise TadoruError(f"PAGE_TYPE_FOLDERS: the folder '{folder}' holds no .toml file")
    yield from files


def _type_name(file: Traversable, taken: Iterable[str]) -> str:
    named = _FILE_NAME.fullmatch(file.name)
    if not named or named[1] == "all":
        raise TadoruError(f"{file}: a type's file is NAME.toml, in lower-case letters, digits, - and _, and not 'all'")
    name = named[1]
    for other in taken:
        if other != name and other.removesuffix("s") == name.removesuffix("s"):
            raise TadoruError(f"{file}: `keep` takes '{name}' for '{other}'; name it {other}.toml to replace that type")
    return name


def _read(file: Traversable) -> Section:
    try:
        return Section(tomllib.loads(file.read_bytes().decode("utf-8-sig")), str(file))
    except UnicodeDecodeError:
        raise TadoruError(f"{file}: it must be saved as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise TadoruError(f"{file}: not valid TOML: {error}") from None
    except OSError as error:
        raise TadoruError(f"{file}: {error.strerror}") from None


def _parse(name: str, section: Section) -> PageType:
    section.allow("threshold", "features", "cues", "links", "fields", "min_values")
    threshold = section.number("threshold")
    features = tuple(parse_feature(feature, name) for feature in section.listed("features"))
    if threshold <= 0:
        raise section.fault("threshold must be above 0")
    if (highest := round(sum(max(feature.full_weight, 0) for feature in features), 6)) < threshold:
        raise section.fault(f"no page can reach the threshold {threshold:g}: the [[features]] add up to {highest:g}")
    fields = {
        field: parse_labels(table) if name in CODED_TYPES else parse_field(field, table)
        for field, table in section.named("fields")
    }
    labelled = sum(any(field.labels.values()) for field in fields.values())
    min_values = section.number("min_values", min(labelled, _LEAST_VALUES))
    if fields and not 1 <= min_values <= labelled:
        raise section.fault(f"min_values must be from 1 to the number of fields with labels, which is {labelled}")
    return PageType(name, threshold, features, section.words("cues"), section.words("links"), fields, min_values)


def _check_signals(page_type: PageType, types: Mapping[str, PageType], file: Traversable) -> None:
    """A coded extractor may give signals that only its code names."""
    for feature in page_type.features:
        owner = feature.subject.partition(".")[0]
        if feature.kind == "signal" and owner not in CODED_TYPES:
            known = [f"{name}.records" for name in CODED_TYPES]
            for other in types.values():
                known += [f"{other.name}.{signal}" for signal in ("records", *other.fields) if other.is_declared]
            if feature.subject not in known:
                raise TadoruError(f"{file}: {unknown('signal', feature.subject, known)}")
