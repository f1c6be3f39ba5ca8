"""A place: its address in every form, its own phone, its website and its brand."""

import re
from collections import Counter
from collections.abc import Iterator
from html import unescape
from itertools import islice
from urllib.parse import parse_qsl

from pipelines.loaders.entry import is_in_footer
from pipelines.loaders.readings import link_of, written_url
from pipelines.loaders.record import DERIVED, RecordLoader
from pipelines.loaders.site import owner_of
from pipelines.loaders.status import status_of, without_status
from pipelines.locales import locale_of, parse_address
from pipelines.locales.address import Address
from pipelines.locales.names import name_key
from pipelines.page.addresses import stated_areas
from pipelines.page.labelled import labels_of
from pipelines.page.lines import Line
from pipelines.page.page import Page, view
from pipelines.page.urls import TRACKING, normalize
from pipelines.text import fold, tidy

_FRONT = re.compile(r"([^:|]{2,30}?) ?[:|] ?(?=\w)")
_DIGITS = re.compile(r"\d{3}")
_INTERNATIONAL = re.compile(r"(?<!(?i:fax).)(?<!(?i:fax)..)\+[1-9][\d ().-]{7,18}\d")
_FAX_ICON = re.compile(r"<(?:img|i|span)\b[^<>]*fax[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_MAP = re.compile(r"[/.]maps?[./?]|goo\.gl/")
_NOISE = re.compile(rf"%E2%80%8[B-F]|%E2%81%A0|%EF%BB%BF|(?<=[?&])(?:{TRACKING})=[^&]*&?", re.IGNORECASE)
_COUNTS_CLICKS = re.compile(
    r"""//(?:track(?:ing)?|clicks?|px|ads?|aff?|affiliates?)\.[^/]+\.[^/]+/.
    | [/.](?:a8\.net|accesstrade\.net|valuecommerce\.com|afl\.rakuten\.co\.jp|awin1\.com|doubleclick\.net)/
    | /(?:click|redirect|track|jump|out|url|affiliate)(?:\.\w+|/)?\?""",
    re.VERBOSE,
)
_MAX_ICON_LINES = 8
_COMMON_NUMBER = 3  # a number that a page repeats so often is not one place's


class PlaceLoader(RecordLoader):
    interpreted = DERIVED.union(("name", "address", "phone", "postal_code", "website"))

    def fill(self) -> bool:
        entry, stated = self.entry, self.entry.stated
        if entry.address:
            text, address = entry.address.text, entry.address.address
        else:
            address = parse_address(text := tidy(self.text("address")), stated_areas(entry.page))
            text = text[address.start :]
        name = self._name(address)
        self.add(name=name, address=text, normalized_address=address.normalized, address_keys=address.keys)
        self.add(postal_code=address.postal_code or self._postal_code(), phone=self._phone(name, address.region))
        self.add(region=address.region, municipality=address.municipality, status=status_of("place", entry))
        self.add(website=self._website(), hours=self.text("hours"), brand=self.text("brand") or self._brand(name, text))
        self.add(postal_code=stated.get("postal_code"), website=_own_url(stated.get("website")))
        self.add_point(address.region)
        return bool(name and text)

    def _name(self, address: Address) -> str:
        """Without its own area in front, as in 東京都：本社, or the person who runs it behind."""
        name = without_status(self.entry.name, self.locale)
        region, city = address.region, address.municipality
        if (front := _FRONT.match(fold(name))) and front[1] in (region, city, f"{region}{city}"):
            name = name[front.end() :]
        person = self.words.representative.search(fold(name))
        return name[: person.start()] if person else name

    def _postal_code(self) -> str | None:
        """One that stands apart from its address, as in a column of its own. Unlabelled, it may be a local phone."""
        entry = self.entry
        is_phone = entry.spans["phone"].line if "phone" in entry.spans else None
        texts = [fold(entry.values.get("postal_code", "")), *(e.folded for e in entry.lines if e is not is_phone)]
        found = next(filter(None, map(self.words.postal_code.search, texts)), None)
        return found[1] if found and found[1] != fold(entry.values.get("phone", "")) else None

    def _phone(self, name: str, region: str | None) -> str | None:
        """Not a fax, nor a number that serves other places too."""
        words, find, page = self.words, locale_of(region or "", self.locale).addresses.find_phone, self.entry.page
        numbers: list[str] = []
        for text in self._texts_with_numbers():
            shared = None if words.shared_phone.search(name) else words.shared_phone.search(text)
            if number := find(text[: shared.start()] if shared else text):
                numbers.append(number)
                if len(numbers) > 1 or number not in _common_numbers(page):
                    break
        if numbers:
            return numbers[0] if numbers[-1] in _common_numbers(page) else numbers[-1]
        labelled = filter(words.phone_label.search, self._texts_with_numbers())
        found = (_INTERNATIONAL.search(text) or words.local_phone.search(text) for text in labelled)
        local = next(filter(None, found), None)
        stated = self.entry.stated.get("phone")
        return local[0] if local else stated and (find(fold(stated)) or stated)

    def _texts_with_numbers(self) -> Iterator[str]:
        """The labelled value, then the entry's lines from its address down, then those above; each with its label."""
        entry = self.entry
        if "phone" in entry.values and not _has_fax_icons(entry.page):
            yield from (f"tel {text}" for text in fold(entry.values["phone"]).split("\n"))
        at = entry.address.span.line.index if entry.address else 0
        lines = entry.matching(_DIGITS)
        for line in sorted(lines, key=lambda line: (line.index < at, abs(line.index - at))):
            if line.index == at or not is_in_footer(line, entry.page) or is_in_footer(entry.page.lines[at], entry.page):
                yield self._with_label(line)
        for line in entry.lines:
            hrefs = (node.get("href") for run in line.runs for node in islice(run.node.lineage(), 3))
            if not _DIGITS.search(line.folded) and not is_in_footer(line, entry.page):
                yield from (href for href in hrefs if href.startswith("tel:"))

    def _with_label(self, line: Line) -> str:
        page, block = self.entry.page, line.block
        is_small = block.stop - block.first <= _MAX_ICON_LINES
        if is_small and _has_fax_icons(page) and _FAX_ICON.search(markup := block.element.html or ""):
            return fold(tidy(unescape(_TAG.sub(" ", _FAX_ICON.sub(" FAX ", markup)))))
        value = labels_of(page).at(line)
        if value and value.label.line is not line and value.spans[0].line is line:
            return f"{value.label.folded} {line.folded}"
        return line.folded

    def _website(self) -> str | None:
        """A labelled link, or one to another site that calls itself the website or spells out its URL."""
        entry, own = self.entry, "/".join(self.entry.page.url.split("/")[:3])
        links = entry.links_called(self.words.website)
        named = (url for line, url in links if own not in url and not is_in_footer(line, entry.page))
        is_labelled = "website" in entry.values
        urls = (link_of("website", entry), written_url(entry.values["website"], entry)) if is_labelled else named
        return next(filter(None, map(_own_url, urls)), None)

    def _brand(self, name: str, address: str) -> str | None:
        """The site's owner, if the name has the owner's in it or is only that of a branch."""
        if not (owner := owner_of(self.entry.page)):
            return None
        own, chain = name_key(name), name_key(owner)
        is_local = own[: len(own) if own.isascii() else 2] in name_key(address) and self.words.branch.search(name)
        is_branch = (own.isascii() or " " not in name) and (is_local or self.words.sure_branch.search(name))
        is_directory = self.words.directory.search(f"{owner} {self.entry.page.title}")
        return owner if own != chain and not is_directory and (own.startswith(chain) or is_branch) else None


def _own_url(url: str | None) -> str | None:
    """Without zero-width characters or tracking. A map gives none, nor a counter of clicks that hides its target."""
    if url and _COUNTS_CLICKS.search(url):
        targets = (value for _, value in parse_qsl(url.partition("?")[2]) if value.startswith(("http://", "https://")))
        url = next(map(normalize, targets), None)
    return _NOISE.sub("", url).rstrip("?&") if url and not _MAP.search(url) else None


@view
def _has_fax_icons(page: Page) -> bool:
    return any(word in page.html for word in ("fax", "Fax", "FAX")) and bool(_FAX_ICON.search(page.html))


@view
def _common_numbers(page: Page) -> set[str]:
    if not page.locale:
        return set()
    texts = Counter(line.folded for line in page.lines if _DIGITS.search(line.folded))
    repeated = (page.locale.addresses.find_phone(text) for text, count in texts.items() if count >= _COMMON_NUMBER)
    return set(filter(None, repeated))
