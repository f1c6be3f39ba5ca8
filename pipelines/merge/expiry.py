"""When an event or a posting becomes an old entry, and when a recurring event is next held."""

from __future__ import annotations

import re
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pipelines.locales import locale_for
from pipelines.merge.claim import Claim

_LAST_ZONE = "Etc/GMT+12"  # where the zone is unknown, a day is over only when it is over everywhere
_BY_DAYS = re.compile("FREQ=(DAI|WEEK|MONTH|YEAR)LY")


def regions_of(claim: Claim) -> list[str]:
    return list(claim.fields.get("regions") or filter(None, [claim.fields.get("region")]))


def expires_at(claim: Claim) -> float | None:
    """The end of its last day, in the page's time zone."""
    fields = claim.fields
    if _recurs(claim):
        until = re.search(r"UNTIL=(\d{8})", fields["recurrence"])
        fields = {"end": fields.get("end") or (until and until[1])}
    try:
        next_day = date.fromisoformat(fields.get("deadline") or fields.get("end") or fields["start"]) + timedelta(1)
    except (KeyError, TypeError, ValueError, OverflowError):  # an operator's own type may hold anything there
        return None
    return datetime.combine(next_day, time(), _zone(claim)).timestamp()


def move_to_next_day(claim: Claim, moment: float) -> None:
    """Make a recurring event's `start` its first day from `moment` on or, when there is none, its last."""
    if not _recurs(claim):
        return
    from dateutil.rrule import rrulestr

    fields, today = claim.fields, datetime.combine(datetime.fromtimestamp(moment, _zone(claim)), time())
    try:
        days = rrulestr(fields["recurrence"], dtstart=datetime.fromisoformat(fields["start"]), ignoretz=True)
        if "COUNT=" in fields["recurrence"]:  # it counts from the first day, which is about to move
            fields["recurrence"] = re.sub(r"COUNT=\d+", f"UNTIL={days[-1]:%Y%m%d}", fields["recurrence"])
        last = datetime.fromisoformat(fields.get("end") or "9999-12-31")
        day = days.after(today, inc=True)
        day = day if day and day <= last else days.before(min(today, last), inc=True)
    except (ValueError, IndexError):
        return
    if day:
        fields |= {"start": f"{day:%Y-%m-%d}", "month": f"{day:%Y-%m}"}


def _recurs(claim: Claim) -> bool:
    return (
        claim.kind == "event" and "start" in claim.fields and bool(_BY_DAYS.search(claim.fields.get("recurrence", "")))
    )


def _zone(claim: Claim) -> ZoneInfo:
    locale = locale_for(claim.language)
    return ZoneInfo(locale.addresses.timezone(next(iter(regions_of(claim)), None)) if locale else _LAST_ZONE)
