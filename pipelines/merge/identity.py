"""For each kind of record: which claims are worth comparing, and which are one thing.

A site that lists two entries usually means two things, so within a site every stated fact must agree.
Sites word things differently and lag behind one another, so across sites less must agree, but the
thing must be identified beyond doubt.
"""

from __future__ import annotations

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

    def same_in_site(self, one: Claim, other: Claim) -> bool:
        if not self._same_spot(one, other):
            return False
        short, long = sorted((self.name(one), self.name(other)), key=len)
        if short == long:
            return True
        # One page does not call a place by two names; elsewhere the phone vouches for a brand left off, or a typo.
        vouched = _equal(one, other, "phone") and set(one.sources).isdisjoint(other.sources)
        return vouched and _same_numbers(short, long) and (long.endswith(short) or ratio(short, long) >= 90)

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
        # With no employer only a copy can be the same posting, and a copy has the same fields.
        return self.name(claim) if _employer(claim) else claim.signature

    def facet(self, claim: Claim) -> str:
        return f"{_employer(claim)} {key(claim.fields.get('location', ''))}"

    def same_in_site(self, one: Claim, other: Claim) -> bool:
        if not self._same_position(one, other) or _differ(one, other, "salary_min", "salary_max", "deadline"):
            return False
        # A title alone does not tie an employer's posting to one that names none.
        if _employer(one) != _employer(other) and not _equal(one, other, "location", "salary_min", "requirements"):
            return False
        texts = ("title", "location", "requirements", *(() if _equal(one, other, "salary_min") else ("salary",)))
        return all(_nested(one, other, name) for name in texts)

    def same_across_sites(self, one: Claim, other: Claim) -> bool:
        if not _employer(one):
            return are_copies(one, other)
        return self._same_position(one, other) and (_nested(one, other, "location") or _same_areas(one, other))

    def leads_to(self, entry: Claim, detail: Claim) -> bool:
        return _alike(self.site_block(entry), self.site_block(detail)) and not _two_employers(entry, detail)

    def _same_position(self, one: Claim, other: Claim) -> bool:
        return not _two_employers(one, other) and _nested(one, other, "employment_type")


class EventRules(Rules):
    def name(self, claim: Claim) -> str:
        return _title_key(claim.fields.get("name", ""))

    def site_block(self, claim: Claim) -> str:
        return f"{claim.fields.get('start')} {self.name(claim)}"

    def facet(self, claim: Claim) -> str:
        return key(claim.fields.get("venue", ""))

    def same_in_site(self, one: Claim, other: Claim) -> bool:
        return self._same_occasion(one, other) and not _differ(one, other, "end") and _nested(one, other, "name")

    def same_across_sites(self, one: Claim, other: Claim) -> bool:
        # Every town has its 夏祭り, and its 公民館 to hold it in.
        located = "venue" in one.fields and "venue" in other.fields
        identified = located or len(self.name(one)) >= _DISTINCTIVE_LENGTH or are_copies(one, other)
        return identified and self._same_occasion(one, other)

    def leads_to(self, entry: Claim, detail: Claim) -> bool:
        same_time = _equal(entry, detail, "start") and not _differ(entry, detail, "start_time")
        return same_time and _alike(self.name(entry), self.name(detail))

    def _same_occasion(self, one: Claim, other: Claim) -> bool:
        return not _differ(one, other, "start_time", "region") and _nested(one, other, "venue")


_RULES = {"place": PlaceRules(), "job": JobRules(), "event": EventRules()}
_EQUAL_ONLY = Rules()


def rules_for(kind: str) -> Rules:
    return _RULES.get(kind, _EQUAL_ONLY)


def are_copies(one: Claim, other: Claim) -> bool:
    return not set(one.copy_keys).isdisjoint(other.copy_keys)


def _equal(one: Claim, other: Claim, *names: str) -> bool:
    """Both state the same for at least one of the fields."""
    return any(name in one.fields and one.fields[name] == other.fields.get(name) for name in names)


def _differ(one: Claim, other: Claim, *names: str) -> bool:
    return any(name in one.fields and name in other.fields and one.fields[name] != other.fields[name] for name in names)


def _nested(one: Claim, other: Claim, name: str) -> bool:
    """One states nothing, or a part of what the other states."""
    short, long = sorted((key(one.fields.get(name, "")), key(other.fields.get(name, ""))), key=len)
    return short in long and set(_NUMBER.findall(short)) <= set(_NUMBER.findall(long))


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
    areas, other_areas = (locale.addresses.find_areas(fold(claim.fields["location"])) for claim in (one, other))
    return bool(areas) and set(areas) == set(other_areas)


@lru_cache(maxsize=4096)
def _title_key(title: str) -> str:
    return key(_BADGE.sub("", title)) or key(title)
