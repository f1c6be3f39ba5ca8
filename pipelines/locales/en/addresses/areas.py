"""States, provinces and the cities written before them."""

import re

from pipelines.locales import read_toml
from pipelines.locales.address import Area

_COUNTRIES = dict(read_toml(__package__, "regions"))
PREFECTURES: dict[str, str] = _COUNTRIES.pop("prefectures")
_REGIONS = {code: region for regions in _COUNTRIES.values() for code, region in regions.items()}
_NAMES = {region["name"]: code for code, region in _REGIONS.items()}
_CODES = {
    way.upper(): code for code, region in _REGIONS.items() for way in (code, region["name"], region.get("also", code))
}
_SPELLINGS = {*_CODES, *_NAMES, *(region["also"] for region in _REGIONS.values() if "also" in region)}
_LAST_ZONE = "Pacific/Honolulu"  # where the place is unknown, nothing expires before its day has ended everywhere

REGION = rf"(?:{'|'.join(map(re.escape, sorted(_SPELLINGS, key=len, reverse=True)))})(?![\w'’])"
CITY_WORD = r"[A-ZÀ-Þ][^\W\d]{0,20}+(?:[-'’][^\W\d]{1,20}+){0,3}+(?:(?<=\b[SFM]t)\.)?"

_MENTION = re.compile(rf"(?<![\w.])(?P<region>{REGION})(?P<zip> \d{{5}})?")
_PREFECTURE = re.compile(rf"\b({'|'.join(PREFECTURES)})(?=, Japan| Prefecture|$)")
_CITY_BEFORE = re.compile(rf"\b((?:{CITY_WORD} ){{0,2}}{CITY_WORD})(,)? $")
_AFTER_STREET = re.compile(r"^.*\b(?:Street|Avenue|Ave|Road|Rd|Boulevard|Blvd|Drive|Floor) ")
_NAME_GOES_ON = re.compile(
    rf" (?!USA?\b|United|Canada|State\b(?! U)|(?<=York )City)[A-Z]|,? (?:{REGION})(?<=[A-Z.]{{2}})"
)
_LISTED_CODE = re.compile(r"(?:^|\bUSA?[-, ]+|Remote\W+|\b[A-Z]{2}(?:[,/] ?| or | and ))$")
_LIST_GOES_ON = re.compile(r"$|[-,/);]| or | and ")


def code_of(spelling: str) -> str | None:
    return _CODES.get(spelling.upper())


def country_of(code: str) -> str:
    return next(country for country, members in _COUNTRIES.items() if code in members)


def regions() -> dict[str, str]:
    return {code: name for name, code in _NAMES.items()}


def timezone(region: str | None) -> str:
    if region in PREFECTURES.values():
        return "Asia/Tokyo"
    return str(_REGIONS[region]["timezone"]) if region in _REGIONS else _LAST_ZONE


def find_areas(text: str) -> list[Area]:
    areas = [Area(PREFECTURES[found[1]]) for found in _PREFECTURE.finditer(text)]
    for mention in _MENTION.finditer(text):
        spelling, before = mention["region"], text[max(0, mention.start() - 60) : mention.start()]
        code, city = _CODES[spelling.upper()], _CITY_BEFORE.search(before)
        is_name = spelling.title() in _NAMES or spelling in _NAMES
        if is_name and _NAME_GOES_ON.match(text, mention.end()):
            continue  # Washington Street; Kansas City; Washington, DC
        follows_region = city and code_of(city[1]) and (is_name or len(city[1]) == 2) and city[1] != "New York"
        if city and (city[2] or mention["zip"] or code == "DC") and not follows_region:
            name = _AFTER_STREET.sub("", city[1])
            areas.append(Area(code, None if name in ("Remote", "US", "USA") else city_name(name)))
        elif is_name or (spelling == code and _LISTED_CODE.search(before) and _LIST_GOES_ON.match(text, mention.end())):
            areas.append(Area(code))
    return list(dict.fromkeys(areas))


def city_name(written: str) -> str:
    return written.title() if written.isupper() else written
