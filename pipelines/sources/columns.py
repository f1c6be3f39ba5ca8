"""What a table's columns mean, and its values under plain labels: an address or a date in one cell, not several."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import cache, lru_cache
from itertools import zip_longest

from pipelines.locales import read_toml
from pipelines.locales.ja.addresses.gazetteer import municipality_names
from pipelines.locales.regions import find_region
from pipelines.text import key, tidy

Values = dict[str, str]  # by field

_LONGEST_HEADER = 60
_MOST_COLUMNS = 12  # of a list of places or events, before those that no field reads are left out
_NOTE = re.compile(r"[(（\[【※][^(（\[【]*$")
_DIGIT = re.compile(r"\d")
_PREFECTURE = re.compile("東京都|北海道|京都府|大阪府|..県|神奈川県|和歌山県|鹿児島県")
_CITY = re.compile(".{1,7}?市|.{1,4}郡.{1,5}?[町村]")
_OF_OWNER = re.compile("(?:法人|本社|.*者)の?(?:氏名|名称|住所|所在地|電話)")
_BETWEEN_NUMBERS = re.compile(r"(?<=\d)\t+(?=\d)")
_PHONE_AS_NUMBER = re.compile(r"[1-9]\d{8,9}")  # a spreadsheet drops leading zeros, of postal codes too
_POSTAL_CODE = re.compile(r"^〒?\s*(\d{3}-?\d{4})\s*")
_CLOSED = re.compile("廃業|廃止|閉店|閉鎖|permanently.closed|closed.permanently", re.IGNORECASE)
_CALLED_OFF = re.compile("中止|延期|cancel|postpone", re.IGNORECASE)
_AREA_ENDINGS = tuple("都道府県市区町村")
_AREAS = ("region", "city", "ward")
_DAYS = ("start", "day")
_STREET_PARTS = ("address", "address2", "town", "number")
# The fields that may take several columns, and what goes between two of their numbers.
_JOINTS = {"address": " ", "number": "-", "salary": "～", "start": "～", "day": "～"}
_NOT_OF_PLACES = ("event", "job", "venue", "salary", "workplace")
_UNREAD = "id"  # a header that no field reads
_FIELDS = read_toml(__package__, "columns")


@cache
def _headers() -> tuple[re.Pattern[str], list[tuple[str, int]]]:
    """One pattern with a group for each kind of header, and what each group means."""
    meanings = {text: (name, rank) for name, field in _FIELDS.items() for rank, text in enumerate(field["headers"])}
    return re.compile("|".join(f"({text})" for text in meanings)), list(meanings.values())


@lru_cache(maxsize=4096)
def field_of(header: str) -> tuple[str, int] | None:
    """The field that a header names, and its rank among the headers of that field."""
    if len(header) > _LONGEST_HEADER:
        return None
    pattern, meanings = _headers()
    matches = map(pattern.fullmatch, (key(header) or header, key(_NOTE.sub("", header))))
    found = [meanings[match.lastindex - 1] for match in matches if match and match.lastindex]
    if found and found[0][0] == "unread":  # 名称（ふりがな） holds the names, if no other column does
        return found[-1][0], len(meanings)
    return found[0] if found else None


def fields_in(headers: Iterable[str]) -> set[str]:
    return {meaning[0] for header in headers if (meaning := field_of(header))} - {"unread"}


def day_in_number(cell: str) -> str | None:
    """Of 20270401, or of the count of days that a spreadsheet shows once a cell has lost its format."""
    if re.fullmatch(r"[3-7]\d{4}(?:\.0)?", cell):
        return str(date(1899, 12, 30) + timedelta(int(cell[:5])))
    return f"{cell[:4]}-{cell[4:6]}-{cell[6:]}" if re.fullmatch(r"20\d\d[01]\d[0-3]\d", cell) else None


class Columns:
    """Turns the rows under a header, itself of one row or several, into rows under `labels`."""

    def __init__(self, header_rows: Sequence[Sequence[str]], language: str) -> None:
        header = _labels(header_rows)
        self._blocks = _blocks(header)
        header = header[self._blocks[0]]
        meanings = [field_of(text) for text in header]
        self._width, self._is_japanese = len(header), language == "ja"
        self._read: dict[str, list[int]] = {}
        for (name, rank), index in sorted((meaning, index) for index, meaning in enumerate(meanings) if meaning):
            chosen = self._read.setdefault(name, [])
            is_alike = chosen and name in _JOINTS and meanings[chosen[0]] == (name, rank)
            if not chosen or (is_alike and (name in ("number", "salary") or header[chosen[0]] == header[index])):
                chosen.append(index)
        if (after := self._read.get("address", [len(header)])[-1] + 1) < len(header) and not header[after]:
            self._read["address"].append(after)  # as CSV saves a merged header
            meanings[after] = ("address", 0)
        is_of_places = self._read.keys().isdisjoint(_NOT_OF_PLACES)
        shown = set(self._read)
        if not shown.isdisjoint(_STREET_PARTS):
            shown.add("address")
        if "start_time" in shown and shown.isdisjoint(_DAYS):
            shown.add("hours")
        if "state" in shown:
            shown.add("closed")
        labels = {name: field[language] for name, field in _FIELDS.items() if name in shown and language in field}
        if "name" in shown and not is_of_places and not (own := header[self._read["name"][0]]).isascii():
            labels["name"] = own  # it may be an event's venue, or a job's employer
        self._shown = list(labels)
        is_understood = {"event", "start"} <= shown or (is_of_places and {"name", "address"} <= shown)
        is_wide = is_understood and len(header) > _MOST_COLUMNS
        unjoined = () if "address" in shown else _AREAS
        self._others = [
            index for index, meaning in enumerate(meanings) if (meaning[0] in unjoined if meaning else not is_wide)
        ]
        self._day_above = ""
        self.labels = [labels[name] for name in self._shown] + [header[index] for index in self._others]

    def records(self, row: list[str]) -> list[list[str]]:
        return [self._cells(row[block]) for block in self._blocks if any(row[block])]

    def _cells(self, row: list[str]) -> list[str]:
        row = row + [""] * (self._width - len(row))
        if [0] in (self._read.get("start"), self._read.get("day")):  # a schedule names each day once
            row[0] = self._day_above = row[0] or self._day_above
        values = {name: tidy(self._joined(name, row) if at[1:] else row[at[0]]) for name, at in self._read.items()}
        is_western = not self._is_japanese or all(values.get(name, "").isascii() for name in (*_STREET_PARTS, *_AREAS))
        values["address"] = _western_address(values) if is_western else _japanese_address(values)
        times = _range(values.get("start_time"), values.get("end_time"))
        values["hours"] = values.get("hours") or times
        for name in _DAYS:
            if values.get(name):
                days = (day_in_number(text) or text for text in (values[name], values.get("end", "")))
                values[name] = f"{_range(*days)} {times}".strip()
        if _DIGIT.search(values.get("closed", "")) or _CLOSED.search(values.get("state", "")):
            values["closed"] = "閉店しました" if self._is_japanese else "Permanently closed"
        else:
            values["closed"] = values.get("state", "") if _CALLED_OFF.search(values.get("state", "")) else ""
        if self._is_japanese and _PHONE_AS_NUMBER.fullmatch(values.get("phone", "")):
            values["phone"] = "0" + values["phone"]
        return [values[name] for name in self._shown] + [tidy(row[index]) for index in self._others]

    def _joined(self, name: str, row: list[str]) -> str:
        cells = [row[index] for index in self._read[name]]
        text = "\t".join(cells if name == "number" else dict.fromkeys(cells))  # a merged cell is in each column
        return _BETWEEN_NUMBERS.sub(_JOINTS[name], text).replace("\t", "" if self._is_japanese else " ")


def _labels(header_rows: Sequence[Sequence[str]]) -> list[str]:
    """The lowest text that names a field. Where a list has both places and their owners, the owners' is unread."""
    labels, own, group = [], [], ""
    for tiers in zip_longest(*header_rows, fillvalue=""):
        group = tiers[0] or group  # as CSV saves a merged cell
        labels.append(tidy(next(filter(field_of, tiers[::-1]), next(filter(None, tiers[::-1]), ""))))
        own.append(_UNREAD if _OF_OWNER.match(key(group + labels[-1])) else labels[-1])
    fields = fields_in(own)
    return own if "name" in fields and fields & {*_STREET_PARTS} and fields.isdisjoint(_NOT_OF_PLACES) else labels


def _blocks(header: list[str]) -> list[slice]:
    """The columns of each list, where several stand side by side."""
    names = [index for index, text in enumerate(header) if fields_in([text]) == {"name"}]
    again = [index for index in names if header[index] == header[names[0]] != header[index - 1] and index > names[0]]
    if not again or "address" not in fields_in(header[again[0] :]) & fields_in(header[: again[0]]):
        return [slice(len(header))]
    width = again[0] - names[0]
    first = next(index for index, text in enumerate(header) if text and text == header[index + width])
    return [slice(start, start + width) for start in range(first, len(header), width)]


def _range(first: str | None, last: str | None) -> str:
    return f"{first} ~ {last}" if first and last and first != last else first or ""


def _japanese_address(values: Values) -> str:
    address, postal_code = values.get("address", ""), values.get("postal_code", "")
    if before := _POSTAL_CODE.match(address):
        address, postal_code = address[before.end() :], before[1]
    if not _DIGIT.search(address):
        address += "".join(part for name in ("town", "number") if (part := values.get(name, "")) not in address)
    if not address:
        return ""
    region, city = find_region(values.get("region", "")), _CITY.match(address)
    has_city = city and city[0] in municipality_names()  # it may lie outside the town that lists it
    for area in (*(values.get(name, "") for name in ("ward", "city") if not has_city), region.code if region else ""):
        if area.endswith(_AREA_ENDINGS) and area not in address and not _PREFECTURE.match(address):
            shared = next((size for size in range(len(area), 1, -1) if address.startswith(area[-size:])), 0)
            address = area + address[shared:]
    for name in ("address2", "building"):
        if (part := values.get(name, "")) not in address:
            address += f" {part}" if _DIGIT.search(address) else part
    digits = "".join(_DIGIT.findall(postal_code))
    return f"〒{digits[:-4]:0>3}-{digits[-4:]} {address}" if 5 <= len(digits) <= 7 else address


def _western_address(values: Values) -> str:
    street, postal_code = values.get("address", ""), values.get("postal_code", "")
    if not street or f", {values.get('city')}," in street:
        return street
    last = f"{values.get('region', '')} {postal_code.zfill(5) if postal_code.isdigit() else postal_code}".strip()
    return ", ".join(filter(None, (street, values.get("address2"), values.get("building"), values.get("city"), last)))
