"""KML and KMZ: a row for each placemark."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

from pipelines.errors import UnreadablePageError
from pipelines.sources.columns import field_of
from pipelines.sources.decoding import decode
from pipelines.sources.objects import table_of
from pipelines.sources.tables import Sheet

_LINE_END = re.compile(r"<(?:br|/tr|/p|/div|/dd|/li)\b[^<>]*>", re.IGNORECASE)
_CELL_END = re.compile(r"</(?:t[dh]|dt)>\s*", re.IGNORECASE)
_LABELLED = re.compile(r"\s*([^:：\t]{1,20})[:：\t]\s*(.+)")


def kml_sheet(body: bytes, content_type: str) -> Sheet:
    if body.startswith(b"PK"):
        package = ZipFile(BytesIO(body))
        body = package.read(next(name for name in package.namelist() if name.lower().endswith(".kml")))
    text = decode(body, content_type)[1].strip()
    if "<!ENTITY" in text:
        raise UnreadablePageError("declares XML entities")
    root = etree.fromstring(text.encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False, recover=True))
    marks = [dict(_values(mark)) for mark in root.iterfind(".//{*}Placemark")]
    return Sheet(root.findtext("{*}Document/{*}name") or "", table_of(marks))


def _values(mark: etree._Element) -> Iterator[tuple[str, str]]:
    """Of two values under one label, the later stands."""
    description = _CELL_END.sub("\t", _LINE_END.sub("\n", mark.findtext("{*}description") or ""))
    prose = []
    for line in (LexborHTMLParser(description).text() or "").splitlines():
        if (found := _LABELLED.match(line)) and field_of(found[1]):
            yield found[1], found[2]
        else:
            prose.append(line)
    for tag in ("name", "address", "phoneNumber"):
        if text := mark.findtext("{*}" + tag):
            yield tag, text
    for data in mark.iter("{*}Data", "{*}SimpleData"):
        yield data.get("name", ""), data.findtext("{*}value") or data.text or ""
    yield from zip(("longitude", "latitude"), mark.findtext(".//{*}Point/{*}coordinates", "").split(","), strict=False)
    yield "description", " ".join(prose)
