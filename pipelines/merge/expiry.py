"""When an event or a posting becomes an old entry."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pipelines.locales import locale_for
from pipelines.merge.claim import Claim

_LAST_ZONE = "Etc/GMT+12"  # where the zone is unknown, a day is over only when it is over everywhere


def regions_of(claim: Claim) -> list[str]:
    return list(claim.fields.get("regions") or filter(None, [claim.fields.get("region")]))


def expires_at(claim: Claim) -> float | None:
    """The end of its last day, in the page's time zone."""
    fields = claim.fields
    try:
        next_day = date.fromisoformat(fields.get("deadline") or fields.get("end") or fields["start"]) + timedelta(1)
    except (KeyError, TypeError, ValueError, OverflowError):  # an operator's own type may hold anything there
        return None
    locale = locale_for(claim.language)
    zone = locale.addresses.timezone(next(iter(regions_of(claim)), None)) if locale else _LAST_ZONE
    return datetime.combine(next_day, time(), ZoneInfo(zone)).timestamp()
