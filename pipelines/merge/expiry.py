"""When an event or a posting becomes an old entry, and when a recurring event is next held."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pipelines.locales import locale_for
from pipelines.locales.date import next_day
from pipelines.merge.claim import Claim

_LAST_ZONE = "Etc/GMT+12"  # where the zone is unknown, a day is over only when it is over everywhere


def regions_of(claim: Claim) -> list[str]:
    return list(claim.fields.get("regions") or filter(None, [claim.fields.get("region")]))


def expires_at(claim: Claim) -> float | None:
    """The end of its last day, in the page's time zone."""
    fields = claim.fields
    if _recurs(claim):
        last = "UNTIL=" in fields["recurrence"] and _day_from(claim, date(2200, 1, 1))
        fields = {"end": fields.get("end") or last}
    try:
        over = date.fromisoformat(fields.get("deadline") or fields.get("end") or fields["start"]) + timedelta(1)
    except (KeyError, TypeError, ValueError, OverflowError):  # an operator's own type may hold anything there
        return None
    return datetime.combine(over, time(), _zone(claim)).timestamp()


def move_to_next_day(claim: Claim, moment: float) -> None:
    """Make a recurring event's `start` its first day from `moment` on or, when there is none, its last."""
    if _recurs(claim):
        start = _day_from(claim, datetime.fromtimestamp(moment, _zone(claim)).date())
        claim.fields |= {"start": start, "month": start[:7]}


def _day_from(claim: Claim, today: date) -> str:
    start: str = claim.fields["start"]
    return str(next_day(claim.fields["recurrence"], date.fromisoformat(start), today) or start)


def _recurs(claim: Claim) -> bool:
    return claim.kind == "event" and "start" in claim.fields and "recurrence" in claim.fields


def _zone(claim: Claim) -> ZoneInfo:
    locale = locale_for(claim.language)
    return ZoneInfo(locale.addresses.timezone(next(iter(regions_of(claim)), None)) if locale else _LAST_ZONE)
