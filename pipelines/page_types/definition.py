"""A page type, as its TOML file defines it."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from importlib import resources
from importlib.resources.abc import Traversable
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from pipelines.errors import TadoruError
from pipelines.items import KIND_FIELDS, kind_of, type_of
from pipelines.page.page import FieldLabels
from pipelines.page_types.features import Feature, parse_feature
from pipelines.page_types.fields import Field, Trait, parse_field, parse_trait
from pipelines.page_types.section import Patterns, Section, Words, unknown
from pipelines.text import digest

ANCHORS = ("address", "date", "labels")

_PACKAGED = ("pipelines.page_types", "pipelines.kinds")
_FILE_NAME = re.compile(r"([a-z][a-z0-9_-]{0,39})\.toml")
_LEAST_VALUES = 2


@dataclass(frozen=True, eq=False)
class PageType:
    """One with fields is also a kind of record. Its `repr` holds all of it: pages are read again when that changes."""

    name: str
    threshold: float
    features: tuple[Feature, ...]
    cues: Words  # one must be in a page's text for its records to be looked for
    link_words: Words  # in the text or URL of a link that is likely to lead to such a page
    anchor: str
    anchor_pattern: Patterns  # in a line that is an anchor though it has no label
    fields: Mapping[str, Field]
    traits: tuple[Trait, ...]
    min_values: float  # how many labelled values make a record, where no weights judge it
    weights: bytes = field(repr=False)  # its NAME.npz, if it has been fitted
    weights_digest: str  # which stands for the weights in the `repr`
    stated_weights: tuple[float, ...]  # those of its features and its threshold, as its file has them
    margin: float = 0  # how far a fitted threshold lies below even odds

    @property
    def features_digest(self) -> str:
        """Fitted weights hold only for the features that they were fitted on."""
        return digest(*(repr(replace(each, weight=0)) for each in self.features), repr(self.stated_weights))

    @property
    def kind(self) -> str:
        return kind_of(self.name)

    @property
    def labels(self) -> dict[str, Words]:
        return {name: field.labels for name, field in self.fields.items()}

    @property
    def is_declared(self) -> bool:
        """Whether only its file says which fields its records have."""
        return bool(self.fields) and self.kind not in KIND_FIELDS


def load_page_types(folders: Iterable[str] = ()) -> dict[str, PageType]:
    """The packaged types and those in `folders`. A later file replaces an earlier one of the same name."""
    packaged = [file for package in _PACKAGED for file in _type_files(resources.files(package))]
    sections: dict[str, Section] = {}
    weights: dict[str, bytes] = {}
    for file in (*packaged, *(file for folder in folders for file in _files_in(folder))):
        if file.name.endswith(".npz"):
            weights[type_of(file.name.removesuffix(".npz"))] = file.read_bytes()
        else:
            name, section = _type_name(file, sections), _read(file)
            sections[name] = (
                _over(section, sections[name]) if kind_of(name) in KIND_FIELDS and name in sections else section
            )
    types = {name: _as_fitted(_parse(name, sections[name], weights.get(name, b""))) for name in sorted(sections)}
    for name, page_type in types.items():
        _check_signals(page_type, types, sections[name])
    return types


def field_labels(types: Mapping[str, PageType]) -> FieldLabels:
    return FieldLabels(
        {f"{name}.{field}": labels for name, page_type in types.items() for field, labels in page_type.labels.items()}
    )


def _as_fitted(page_type: PageType) -> PageType:
    try:
        fitted = np.load(BytesIO(page_type.weights)) if page_type.weights else {}
    except (ValueError, OSError, BadZipFile):
        raise TadoruError(f"{page_type.kind}.npz is not a file that `scrapy fit` wrote") from None
    if str(fitted.get("type.features")) != page_type.features_digest:
        return page_type
    *weights, even_odds, margin = fitted["type.weights"].tolist()
    features = (replace(each, weight=weight) for each, weight in zip(page_type.features, weights, strict=True))
    return replace(page_type, threshold=even_odds - margin, margin=margin, features=tuple(features))


def _over(own: Section, packaged: Section) -> Section:
    """A built-in kind keeps whatever an operator's file leaves out, since its weights rest on it."""
    values = packaged.values | own.values
    for key in ("fields", "traits"):
        tables = dict(packaged.values[key])
        values[key] = tables | {
            name: tables.get(name, {"added": True} if key == "fields" else {}) | table.values
            for name, table in own.named(key)
        }
    return Section(values, own.place)


def _type_files(folder: Traversable) -> list[Traversable]:
    """With those that were meant to be one, such as `Recipe.TOML` or `recipe.toml.txt`, but no editor's copies."""
    files = (file for file in folder.iterdir() if file.is_file() and not file.name.startswith("."))
    meant = (file for file in files if file.name.lower().endswith((".toml", ".tml", ".toml.txt", ".npz")))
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
    name = type_of(named[1])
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


def _parse(name: str, section: Section, weights: bytes) -> PageType:
    section.allow(
        "threshold", "features", "cues", "links", "anchor", "anchor_pattern", "fields", "traits", "min_values"
    )
    threshold = section.number("threshold")
    features = tuple(parse_feature(feature, name) for feature in section.listed("features"))
    if threshold <= 0:
        raise section.fault("threshold must be above 0")
    if (highest := round(sum(max(feature.full_weight, 0) for feature in features), 6)) < threshold:
        raise section.fault(f"no page can reach the threshold {threshold:g}: the [[features]] add up to {highest:g}")
    tables = dict(section.named("fields"))
    fields = {field: parse_field(field, table, tables) for field, table in tables.items()}
    traits = tuple(parse_trait(trait, table, fields) for trait, table in section.named("traits"))
    labelled = sum(any(field.labels.values()) for field in fields.values())
    min_values = section.number("min_values", min(labelled, _LEAST_VALUES))
    if fields and not 1 <= min_values <= labelled:
        raise section.fault(f"min_values must be from 1 to the number of fields with labels, which is {labelled}")
    words, anchor = (section.words("cues"), section.words("links")), section.choice("anchor", ANCHORS, "labels")
    return PageType(
        name,
        threshold,
        features,
        *words,
        anchor,
        section.patterns("anchor_pattern"),
        fields,
        traits,
        min_values,
        weights,
        digest(weights),
        (*(each.weight for each in features), threshold),
    )


def _check_signals(page_type: PageType, types: Mapping[str, PageType], section: Section) -> None:
    known = [
        f"{other.name}.{signal}" for other in types.values() if other.fields for signal in ("records", *other.fields)
    ]
    for feature in page_type.features:
        is_built_in = kind_of(feature.subject.partition(".")[0]) in KIND_FIELDS
        if feature.kind == "signal" and feature.subject not in known and not is_built_in:
            raise section.fault(unknown("signal", feature.subject, known))
