"""Japanese addresses as the English pages of Japanese sites write them: 2-8-1 Nishi-Shinjuku, Shinjuku-ku, Tokyo."""

import re
import unicodedata

from pipelines.locales.address import Address, AddressKeys, Area
from pipelines.locales.en.addresses.areas import PREFECTURES
from pipelines.locales.en.addresses.words import canonical
from pipelines.locales.ja.addresses import gazetteer

_KIND = r"(?i:ku|shi|gun|city|ward|ken|fu|to|prefecture|pref)\b"
_CHOME = r"\d\d?[- ]?(?i:ch[oō]u?me|j[oō]u?\b)"
_NUMBER = r"\d{1,5}(?:-\d{1,4}){0,3}"
_WORD = rf"(?!Japan|JAPAN)[A-ZŌ][^\W\d]{{1,24}}+(?:['-][^\W\d]{{1,16}}+){{0,3}}+(?:[ ]{_KIND})?"
_ADDRESS = re.compile(
    rf"""(?<![\w-])(?:
        (?P<grid>(?:Kita|Minami)[ -]?\d\d?(?:[ -]?[Jj]o)?,?[ -](?:Nishi|Higashi))[ -]?
      | (?P<town>{_WORD}),?[ ](?=[\d-]+(?:[ ]?(?i:chome)[\d-]*)?,?[ ]?{_WORD}(?<=ku|hi|ty|rd|un)\b)
    )?(?P<number>{_CHOME}(?:[- ]{_NUMBER})?|{_NUMBER})
    (?P<places>(?:(?:,[ ]?|[ ])(?:{_CHOME}|{_WORD})){{1,7}})
    (?:,?[ ]〒?(?P<code>\d{{3}}-\d{{4}})(?!-?\d))?(?P<country>,?[ ](?i:japan))?""",
    re.X,
)
_PLACE = re.compile(rf"(?P<chome>{_CHOME})|{_WORD}")
_NAMED_KIND = re.compile(rf"(?P<name>.+?)(?:[- ](?P<kind>{_KIND}|(?i:ch[oō]u?|machi|mura|town|village)))?")
_BUILDING_BEFORE = re.compile(
    r"(?:(?:^|(?<=: ))(?P<building>(?=[^:]*(?i:bldg|building|tower|floor|\dF\b))(?:(?![ ][a-z]+[ ])[^:]){2,60}?),? ?)?"
    r"(?:N[Oo]\. ?)?$"
)
_SIGN = re.compile(rf"[- ](?:ku|shi|gun|city|ward)\b|japan|chome|ō|{'|'.join(PREFECTURES).lower()}")
_LONGEST_FRONT = 90
_OF_PREFECTURES = (None, "ken", "fu", "to", "prefecture", "pref")
_HEPBURN = {"si": "shi", "ti": "chi", "tu": "tsu", "hu": "fu", "zi": "ji", "sy": "sh", "ty": "ch"}
_KUNREI = re.compile(rf"(?<![sc])(?:{'|'.join(_HEPBURN)})")
_LONG_VOWEL = re.compile(r"(?<=o)(?:[ou]|h(?![aiueoy]))+|(?<=u)u+|[^a-z]")


def sound(name: str) -> str:
    """Equal for the ways to romanise one name: Ōita, Ooita, Ohita; Gumma, Gunma."""
    letters = unicodedata.normalize("NFKD", name).lower()
    return re.sub("m(?=[bmp])", "n", _LONG_VOWEL.sub("", letters))


_REGIONS = {sound(name): region for name, region in PREFECTURES.items()}


def find_romanised(text: str) -> list[Address]:
    return list(filter(None, map(_address, _ADDRESS.finditer(text)))) if _SIGN.search(text.lower()) else []


def _address(found: re.Match[str]) -> Address | None:
    """It ends at its last known area, and needs a prefecture or a sign that its city is Japanese."""
    places = list(_PLACE.finditer(found.string, *found.span("places")))
    words = [(each.end(), *_name_and_kind(each[0])) for each in places if not each["chome"]]
    town = sound(found["grid"] or found["town"] or "") or (words.pop(0)[1] if words else "")
    town += re.sub(r"\D", "", found["grid"] or "")
    region, areas, end, is_sure = None, list[Area](), 0, False
    for stop, name, kind in words:
        name = _KUNREI.sub(lambda letters: _HEPBURN[letters[0]], name)
        named = gazetteer.romanised_names().get(name, [])
        if kind in _OF_PREFECTURES and name in _REGIONS:
            region, end = _REGIONS[name], stop
            areas = [area for area in areas if area in named and not kind] or areas  # Kita-ku, Osaka
        elif named and not region:
            is_sure |= kind in ("ku", "shi") or (
                stop == found.end("places") and bool(found["code"] or found["country"])
            )
            is_sure |= kind in ("city", "ward") and "-" in found["number"]
            areas, end = [area for area in areas if area in named] or named, stop
    postal_area = gazetteer.area_of_postal_code(found["code"]) if found["code"] else None
    areas = [area for area in areas if region in (None, area.region)]
    areas = [postal_area] if postal_area in areas else areas
    areas = [area for area in areas if "郡" not in (area.municipality or "")] or areas
    is_marked = not found["number"].isdecimal() or found["code"] or found["country"] or any(each[2] for each in words)
    if not (is_sure or (region and is_marked)):
        return None
    regions = {area.region for area in areas}
    region = region or (regions.pop() if len(regions) == 1 else postal_area and postal_area.region)
    number = "-".join(re.findall(r"\d+", " ".join([*(each["chome"] or "" for each in places), found["number"]])))
    municipality = areas[0].municipality if len(areas) == 1 else None
    local, wider = f"{number} {town}", [name for stop, name, _ in words if stop <= end]
    before = _BUILDING_BEFORE.search(found.string, 0, found.start()) if found.start() < _LONGEST_FRONT else None
    building = canonical(before["building"] or "") if before else ""
    return Address(
        before.start() if before else found.start(),
        end,
        AddressKeys(local, f"{region or ''}{municipality or ''} {local}", building),
        normalized=", ".join(filter(None, [building, local, *wider])).upper(),
        postal_code=found["code"],
        region=region,
        municipality=municipality,
    )


def _name_and_kind(word: str) -> tuple[str, str | None]:
    named = _NAMED_KIND.fullmatch(word)
    assert named
    return sound(named["name"]), named["kind"] and named["kind"].lower()
