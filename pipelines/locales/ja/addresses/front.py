"""The front of an address: prefecture, municipality and town, any of which may be left out or out of date."""

import re
from collections.abc import Collection, Iterator
from enum import Enum, auto
from typing import NamedTuple

from pipelines.locales.address import Area
from pipelines.locales.ja.addresses import gazetteer
from pipelines.locales.ja.addresses.numbers import FIRST
from pipelines.locales.ja.addresses.spelling import KANJI, LETTER
from pipelines.locales.ja.numerals import KANJI_NUMERALS

_PREFECTURE = re.compile("(東京都|北海道|京都府|大阪府|..?.県)[,、]? ?")
_MUNICIPALITY_END = re.compile("[市区町村]")
_FORMER_NAME = re.compile(f"(?P<county>{KANJI}{{1,4}}郡 ?)?(?P<stem>(?:(?!県){LETTER}){{1,6}}?)(?P<kind>[市区町村]) ?")
_CITY = re.compile(".+市(?:.+区)?")
_ALL_KANJI = re.compile(f"(?:{KANJI}|ケ){{2,4}}")
_BEFORE_TOWN = re.compile("(?:, )? ?(?:大?字 ?)?")
_SECTION_MARK = re.compile(r"大?字|(?<=[町区]) |(?<=\d) (?=条)")
_NUMBER = re.compile(f" ?{FIRST}")
_NUMBER_GOES_ON = re.compile(rf"(?<=[{KANJI_NUMERALS}])(?:[{KANJI_NUMERALS}]|丁目|番地)|(?<=\d)\d|(?<=丁)目|(?<=番)地")
_KYOTO = Area("京都府", "京都市")
_KYOTO_STREETS = re.compile(
    f" ?(?:(?:{LETTER}|[\\d ]){{2,22}}(?:[上下][ケ]?[るルり]|[東西南北]入[るルり]?)|{LETTER}{{2,12}}[上下](?= )) ?"
)


class Named(Enum):
    """What the text itself says of the municipality."""

    TODAYS = auto()
    FORMER = auto()
    NOTHING = auto()


class Front(NamedTuple):
    """One way to read the front. `areas` are the municipalities that fit it."""

    named: Named
    region: str | None
    areas: Collection[Area]
    town: str  # plain; empty when the gazetteer does not know it
    end: int
    streets: str = ""  # Kyoto's directions
    written_name: str = ""  # of the municipality


def read_fronts(text: str) -> Iterator[Front]:
    """The readings of a plain text's start, likeliest first."""
    prefecture = _PREFECTURE.match(text)
    region = gazetteer.prefectures().get(prefecture[1]) if prefecture else None
    start = prefecture.end() if prefecture and region else 0
    todays = _todays_fronts(text, start, region)
    for front in todays:
        yield from _with_town(text, front)
    yield from _doubtful_fronts(text, Front(Named.NOTHING, region, (), "", start), todays[:1])


def _doubtful_fronts(text: str, bare: Front, todays: list[Front]) -> Iterator[Front]:
    """The readings in which no known town follows a municipality of today."""
    start, region = bare.end, bare.region
    former = _FORMER_NAME.match(text, start)
    name_end = todays[0].end if todays else former.end("kind") if former else start
    towns = list(_towns_after(text, bare))
    # What looks like a municipality may be a town or its start: 一宮町中尾 is in 笛吹市, and 栄町1-2 in many cities.
    yield from (front for front in towns if front.end > name_end)
    namesakes = [front for front in towns if front.end == name_end]
    if namesakes and not (region and todays) and _NUMBER.match(text, name_end):
        yield from namesakes
        return
    if todays and len(todays[0].areas) > 1:
        yield from _former_fronts(text, name_end, region, todays[0].areas, kinds="区")
    yield from todays
    # A city of today, with its ward or without, is no abolished one: 福岡市中央区 is not ふじみ野市福岡中央.
    if not (todays and _CITY.fullmatch(todays[0].written_name)):
        yield from _former_fronts(text, start, region, (), kinds="市町村")
    if not todays:
        yield from (front for front in towns if front.end <= name_end)
    yield bare


def _todays_fronts(text: str, start: int, region: str | None) -> list[Front]:
    """The municipalities that the text may name at `start`, longest name first."""
    names = gazetteer.municipality_names()
    fronts: list[Front] = []
    for suffix in _MUNICIPALITY_END.finditer(text, start + 1, start + gazetteer.LONGEST_NAME):
        name = text[start : suffix.end()]
        if name in names and (areas := [area for area in names[name] if region in (None, area.region)]):
            fronts.insert(0, Front(Named.TODAYS, region, areas, "", suffix.end(), "", name))
    return fronts


def _with_town(text: str, front: Front) -> Iterator[Front]:
    is_in_kyoto = any(gazetteer.lies_in(area, _KYOTO) for area in front.areas)
    if is_in_kyoto and (streets := _KYOTO_STREETS.match(text, front.end)):
        crossing = front._replace(streets=streets[0].strip(), end=streets.end())
        yield from _towns_after(text, crossing)
        yield crossing
    yield from _towns_after(text, front)


def _towns_after(text: str, front: Front, prefix: str = "") -> Iterator[Front]:
    gap = _BEFORE_TOWN.match(text, front.end)
    start = gap.end() if gap else front.end
    # Japan Post has 嬉野町下宿 for 嬉野町大字下宿.
    before, mark, after = _cut_mark(text[start : start + gazetteer.LONGEST_NAME])
    for name in gazetteer.town_names_starting(prefix + before + after):
        size = len(name) - len(prefix)
        end = start + size + (len(mark) if size > len(before) else 0)
        if end <= start or _NUMBER_GOES_ON.match(text, end):
            continue
        owners = gazetteer.towns_named(name)
        if front.areas:
            areas = [area for area in front.areas if area in owners]
        else:
            areas = [area for area in owners if front.region in (None, area.region)]
        if areas:
            yield Front(front.named, front.region, areas, name, end, front.streets, front.written_name)


def _cut_mark(text: str) -> tuple[str, str, str]:
    mark = _SECTION_MARK.search(text, 1)
    return (text[: mark.start()], mark[0], text[mark.end() :]) if mark else (text, "", "")


def _former_fronts(text: str, start: int, region: str | None, wards: Collection[Area], kinds: str) -> Iterator[Front]:
    """Read an abolished municipality through the traces that its name left in today's."""
    former = _FORMER_NAME.match(text, start)
    if not former or former["kind"] not in kinds:
        return
    stem = former["stem"]
    front = Front(Named.FORMER, region, wards, "", former.end(), written_name=text[start : former.end("kind")])
    # Most often the old name now starts the names of its towns.
    for prefix in (stem + former["kind"], f"{stem}町", f"{stem}区", stem):
        yield from _towns_after(text, front, prefix=prefix)
    for namesakes in _successors(stem):
        if successors := [area for area in namesakes if region in (None, area.region) and (not wards or area in wards)]:
            yield from _towns_after(text, front._replace(areas=successors))
    if county_region := gazetteer.county_regions().get((former["county"] or "").strip()):
        front = front._replace(region=region or county_region)
    if front.region or wards:
        yield from (town for town in _towns_after(text, front) if len(town.town) > 1)
    cities = gazetteer.municipality_names().get(f"{stem}市", ())
    if promoted := [area for area in cities if area.region == front.region]:
        yield front._replace(areas=promoted)
    if region or wards or former["county"] or (former["kind"] == "市" and _ALL_KANJI.fullmatch(stem)):
        yield front


def _successors(stem: str) -> Iterator[Collection[Area]]:
    """Municipalities that bear an old name, then those that have a town that does."""
    yield from (gazetteer.municipality_names().get(stem + kind, ()) for kind in "区市町")
    yield from (gazetteer.towns_named(stem + ending) for ending in ("町", "", "本町"))
