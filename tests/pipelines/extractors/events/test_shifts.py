from datetime import date, timedelta

import pytest

from tests.support.pages import records_of

ENTRIES = [
    "<h2>{day}</h2><h3>{name}</h3><p>{venue}</p>",
    "<p>{venue}</p><p>{day}</p><h3>{name}</h3>",
    "<dt>{name}</dt><dd>{venue}</dd><dd>{day}</dd>",
    "{day}<br>{venue}<br>{name}<br><br>",
    "{name}<br>{venue}<br>{day}<br><br>",
]


@pytest.mark.parametrize("size", [3, 30])
@pytest.mark.parametrize("entry", ENTRIES)
def test_no_field_of_a_flat_list_shifts_onto_its_neighbour(entry, size):
    days = [date(2026, 11, 7) + timedelta(weeks=week) for week in range(size)]
    wanted = [(f"第{number}回演奏会", day, f"ひばり{number}ホール") for number, day in enumerate(days, 1)]
    entries = (entry.format(name=name, day=f"{day:%Y/%m/%d}(土)", venue=venue) for name, day, venue in wanted)
    events = records_of(f"<title>イベント</title><h1>イベント</h1><div>{''.join(entries)}</div>", "event")
    assert [(event["name"], date.fromisoformat(event["start"]), event.get("venue")) for event in events] == wanted
