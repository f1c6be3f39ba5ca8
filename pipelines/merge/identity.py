"""For each kind of record: which claims are worth comparing, and which are one thing.

A site that lists two entries usually means two things, so within a site every stated fact must agree.
Sites word things differently and lag behind one another, so across sites less must agree, but the
thing must be identified beyond doubt.
"""

import re
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from pipelines.locales import locale_for
from pipelines.locales.names import name_key
from pipelines.merge.claim import Claim
from pipelines.text import fold, key

_BADGE = re.compile(r"【[^【】]*】|\[[^\[\]]*\]")
_NUMBER = re.compile(r"\d+")
_DISTINCTIVE_LENGTH = 10
_POSTING = ("location", "salary", "requirements", "employment_type")


class Rules:
    """The rules of an operator's own type: only equal records are one."""

    def name(self, claim: Claim) -> str:
        """What it is called: a correction leaves this as it was."""
        return key(str(next(filter(None, claim.fields.values()), "")))

    def site_block(self, claim: Claim) -> str:
        """Equal for all claims of a site that may be one thing."""
        return claim.signature

    def block(self, claim: Claim) -> str:
        """Equal for all claims of any site that may be one thing."""
        return self.site_block(claim)

    def facet(self, claim: Claim) -> str:
        """What best tells apart the claims of one block."""
        return self.name(claim)

    def anchor(self, claim: Claim) -> str:
        """What a better reading of its name leaves as it was."""
        return ""

    def same_in_site(self, one: Claim, other: Claim) -> bool:
        return True

    def same_across_sites(self, one: Claim, other: Claim) -> bool:
        return are_copies(one, other)

    def leads_to(self, entry: Claim, detail: Claim) -> bool:
        """Whether a list entry that links to the page of `detail` is about it."""
        return False


class PlaceRules(Rules):
    def name(self, claim: Claim) -> str:
        return name_key(claim.fields.get("name", ""))

    def site_block(self, claim: Claim) -> str:
        return claim.address_keys[0] if claim.address_keys else key(claim.fields.get("address", ""))

    def anchor(self, claim: Claim) -> str:
        return self.site_block(claim)

    def same_in_site(self, one: Claim, other: Claim) -> bool:
        if not self._same_spot(one, other):
            return False
        (short, plainer), (long, _) = sorted(((self.name(c), c) for c in (one, other)), key=lambda each: len(each[0]))
        if short == long:
            return True
        if not (set(one.sources).isdisjoint(other.sources) and _same_numbers(short, long)):
            return False  # one page does not call a place by two names
        if _equal(one, other, "phone"):  # it vouches for a brand left off, or a typo
            return long.endswith(short) or ratio(short, long) >= 90
        is_own_branch = one.site == other.site and self._is_generic(plainer)
        return is_own_branch and long.endswith(short) and not _differ(one, other, "phone")

    def same_across_sites(self, one: Claim, other: Claim) -> bool:
        if not self.same_in_site(one, other):
            return False
        if are_copies(one, other) or not (self._is_generic(one) and self._is_generic(other)):
            return True
        if "phone" in one.fields and "phone" in other.fields:
            return _equal(one, other, "phone")
        return all(_rooms(claim) for claim in (one, other))

    def leads_to(self, entry: Claim, detail: Claim) -> bool:
        same_street = self.site_block(entry) == self.site_block(detail)
        return same_street and self._same_spot(entry, detail) and _alike(self.name(entry), self.name(detail))

    def _same_spot(self, one: Claim, other: Claim) -> bool:
        if _differ(one, other, "region", "municipality"):
            return False
        settled = all(claim.address_keys and "municipality" in claim.fields for claim in (one, other))
        if settled and one.address_keys and other.address_keys and one.address_keys[1] != other.address_keys[1]:
            return False
        rooms, other_rooms = _rooms(one), _rooms(other)
        return rooms <= other_rooms or other_rooms <= rooms

    def _is_generic(self, claim: Claim) -> bool:
        locale = locale_for(claim.language)
        return bool(locale and re.fullmatch(locale.words("merge")["generic_name"], key(claim.fields.get("name", ""))))


class JobRules(Rules):
    def name(self, claim: Claim) -> str:
        return f"{self.site_block(claim)} {_employer(claim)}"

    def site_block(self, claim: Claim) -> str:
        return _title_key(claim.fields.get("title", ""))

    def block(self, claim: Claim) -> str:
        # With no employer only a copy can be the same posting, and a copy states the same.
        stated = [] if _employer(claim) else [claim.fields.get(name, "") for name in _POSTING]
        return " ".join([self.name(claim), *stated])

    def facet(self, claim: Claim) -> str:
        return f"{_employer(claim)} {key(claim.fields.get('location', ''))}"

    def same_in_site(self, one: Claim, other: Claim) -> bool:
        if not self._same_position(one, other) or _differ(one, other, "salary_min", "salary_max", "deadline"):
            return False
        if _rows_differ(one, other, "title", "location"):
            return False
        # A title alone does not tie an employer's posting to one that names none.
        if _employer(one) != _employer(other) and not _equal(one, other, "location", "salary_min", "requirements"):
            return False
        texts = ("title", "location", "requirements", *(() if _equal(one, other, "salary_min") else ("salary",)))
        return all(_nested(one, other, name) for name in texts)

    def same_across_sites(self, one: Claim, other: Claim) -> bool:
        if not _employer(one):
            return are_copies(one, other)
        same_town = _same_areas(one, other) and _numbers_fit(one, other, "location")
        return self._same_position(one, other) and (_nested(one, other, "location") or same_town)

    def leads_to(self, entry: Claim, detail: Claim) -> bool:
        return _alike(self.site_block(entry), self.site_block(detail)) and not _two_employers(entry, detail)

    def _same_position(self, one: Claim, other: Claim) -> bool:
        return not _two_employers(one, other) and _nested(one, other, "employment_type")


class EventRules(Rules):
    def name(self, claim: Claim) -> str:
        return _title_key(claim.fields.get("name", ""))

    def site_block(self, claim: Claim) -> str:
        return f"{self.anchor(claim)} {self.name(claim)}"

    def anchor(self, claim: Claim) -> str:
        """A recurring event's day moves on, and on some sites sooner than on others."""
        return "recurring" if "recurrence" in claim.fields else str(claim.fields.get("start"))

    def facet(self, claim: Claim) -> str:
        return key(claim.fields.get("venue", ""))

    def same_in_site(self, one: Claim, other: Claim) -> bool:
        are_two = _differ(one, other, "end", "recurrence") or _rows_differ(one, other, "name", "venue")
        return not are_two and self._same_occasion(one, other)

    def same_across_sites(self, one: Claim, other: Claim) -> bool:
        # Every town has its 夏祭り, and its 公民館 to hold it in.
        located = "venue" in one.fields and "venue" in other.fields
        identified = located or len(self.name(one)) >= _DISTINCTIVE_LENGTH or are_copies(one, other)
        return identified and self._same_occasion(one, other)

    def leads_to(self, entry: Claim, detail: Claim) -> bool:
        same_time = _equal(entry, detail, "start") and not _differ(entry, detail, "start_time")
        return same_time and _alike(self.name(entry), self.name(detail))

    def _same_occasion(self, one: Claim, other: Claim) -> bool:
        # With no venue, an address is only a guess from the rest of the site.
        has_address = "venue" in one.fields and "venue" in other.fields
        same_spot = _nested(one, other, "venue") and (not has_address or _numbers_fit(one, other, "address"))
        same_time = not _differ(one, other, "start_time") and _weekdays(one) == _weekdays(other)
        return same_spot and same_time and not _differ(one, other, "region") and _nested(one, other, "name")


_RULES = {"place": PlaceRules(), "job": JobRules(), "event": EventRules()}
_EQUAL_ONLY = Rules()


def rules_for(kind: str) -> Rules:
    return _RULES.get(kind, _EQUAL_ONLY)


def are_copies(one: Claim, other: Claim) -> bool:
    return not set(one.copy_keys).isdisjoint(other.copy_keys)


def translation_keys(place: Claim) -> list[tuple[object, ...]]:
    """What reads the same in any language: the house number with the phone, or else with the region."""
    numbers = tuple(sorted(_NUMBER.findall(place.address_keys[0]))) if place.address_keys else ()
    return [(numbers, _phone(place)), (numbers, place.fields["region"])] if numbers else []


def same_in_translation(one: Claim, other: Claim) -> bool:
    if _differ(one, other, "region", "municipality", "postal_code") or len({_phone(one), _phone(other)} - {""}) > 1:
        return False
    is_vouched = bool(_phone(one) and _phone(other)) or _equal(one, other, "municipality", "postal_code")
    has_full_number = bool(one.address_keys and len(_NUMBER.findall(one.address_keys[0])) >= 3)
    rooms, other_rooms = _rooms(one), _rooms(other)
    return (is_vouched or has_full_number) and (rooms <= other_rooms or other_rooms <= rooms)


def _phone(claim: Claim) -> str:
    """The digits that its national and international forms share."""
    return "".join(_NUMBER.findall(claim.fields.get("phone", "")))[-9:]


def _weekdays(claim: Claim) -> list[str]:
    return re.findall(r"BY\w+=([^;]+)", claim.fields.get("recurrence", ""))


def _rows_differ(one: Claim, other: Claim, *names: str) -> bool:
    """Rows of one list that differ at all are two things, such as a show and its [Late Show]."""
    is_one_list = one.template == other.template and not set(one.sources).isdisjoint(other.sources)
    stated = [name for name in names if name in one.fields and name in other.fields]
    return is_one_list and any(key(one.fields[name]) != key(other.fields[name]) for name in stated)


def _numbers_fit(one: Claim, other: Claim, name: str) -> bool:
    numbers, others = (set(_NUMBER.findall(fold(claim.fields.get(name, "")))) for claim in (one, other))
    return numbers <= others or others <= numbers


def _equal(one: Claim, other: Claim, *names: str) -> bool:
    """Both state the same for at least one of the fields."""
    return any(name in one.fields and one.fields[name] == other.fields.get(name) for name in names)


def _differ(one: Claim, other: Claim, *names: str) -> bool:
    return any(name in one.fields and name in other.fields and one.fields[name] != other.fields[name] for name in names)


def _nested(one: Claim, other: Claim, name: str) -> bool:
    """One states nothing, or a part of what the other states."""
    short, long = sorted((key(one.fields.get(name, "")), key(other.fields.get(name, ""))), key=len)
    return short in long and set(_NUMBER.findall(short)) <= set(_NUMBER.findall(long))


def names_are_alike(one: Claim, other: Claim) -> bool:
    return _alike(*(key(claim.fields.get("name") or claim.fields.get("title") or "") for claim in (one, other)))


def _alike(name: str, other: str) -> bool:
    return name in other or other in name or (ratio(name, other) >= 70 and _same_numbers(name, other))


def _same_numbers(text: str, other: str) -> bool:
    return _NUMBER.findall(text) == _NUMBER.findall(other)


def _rooms(claim: Claim) -> set[str]:
    """The floor and room numbers, which tell tenants apart however the building's name is spelt."""
    return set(_NUMBER.findall(claim.address_keys[2])) if claim.address_keys else set()


def _employer(claim: Claim) -> str:
    return name_key(claim.fields["employer"]) if "employer" in claim.fields else ""


def _two_employers(one: Claim, other: Claim) -> bool:
    return len({_employer(one), _employer(other)} - {""}) > 1


def _same_areas(one: Claim, other: Claim) -> bool:
    locale = locale_for(one.language)
    if not locale:
        return False
    areas, other_areas = (locale.addresses.find_areas(fold(claim.fields.get("location", ""))) for claim in (one, other))
    return bool(areas) and set(areas) == set(other_areas)


@lru_cache(maxsize=4096)
def _title_key(title: str) -> str:
    return key(_BADGE.sub("", title)) or key(title)
