import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.page.schema_org import declared_kinds, stated_records
from tests.support.pages import make_page

FAIR = {"@type": "Event", "name": "Fair", "startDate": "2027-03-06"}


def scripts(*sources):
    return make_page("".join(f"<script type='application/ld+json'>{source}</script>" for source in sources))


def stated(*things):
    return [record.fields for record in stated_records(scripts(*map(json.dumps, things)))]


@pytest.mark.parametrize(
    "source",
    [
        '<!-- {"@type": "schema:Event", "name": "A &amp;\n<b>B</b> // C,]", "startDate": "2027-03-06"}; -->',
        '{"@type": "Event", /* a note */ "name": "A & B // C,]", // another\n "startDate": "2027-03-06", }',
        '[{"@type": "Event", "name": "A \\& B // C,]", "startDate": "2027/3/6"},]',
        '{"@type": "Event", "name": "A & B // C,]", "startDate": "2027-03-06"}'.replace('"', "&quot;"),
    ],
)
def test_a_script_is_repaired_and_a_broken_one_costs_only_itself(source):
    records = stated_records(scripts('{"@type": "Store",', "[" * 5000, source))
    assert [record.fields for record in records] == [{"name": "A & B // C,]", "start": "2027-03-06"}]


def test_a_reference_is_followed_and_a_venue_is_no_record():
    hall = {"@id": "#hall", "@type": "Place", "name": "Elm Hall", "address": "1 Elm St, Salem, OR 97301"}
    (event,) = stated({"@graph": [FAIR | {"location": {"@type": "Place", "@id": "#hall"}}, hall]})
    assert (event["venue"], event["region"]) == ("Elm Hall", "OR")


def test_microdata_reads_like_json_ld():
    page = make_page(
        """<div itemscope itemtype="http://schema.org/Library"><a itemprop=name href=/x>Elm Library</a>
        <meta itemprop=telephone content=555>
        <p itemprop=address itemscope><i itemprop=streetAddress>1 Elm St</i></div>"""
    )
    assert [each.fields for each in stated_records(page)] == [
        {"name": "Elm Library", "address": "1 Elm St", "phone": "555"}
    ]


@pytest.mark.parametrize(
    ("address", "start"),
    [("1 Elm St, Salem, OR 97301", ("2027-03-05", "18:30")), ("宮城県名取市増田3-28-6", ("2027-03-06", "11:30"))],
)
def test_utc_becomes_the_venues_time(address, start):
    (event,) = stated(FAIR | {"startDate": "2027-03-06T02:30:00.000Z", "location": {"address": address}})
    assert (event["start"], event["start_time"]) == start


def test_a_schedule_is_a_rule_that_starts_on_its_next_day():
    schedule = {"startDate": "2026-01-01", "byDay": "https://schema.org/Friday", "repeatFrequency": "P1W"}
    (event,) = stated({"@type": "Event", "name": "Fair", "eventSchedule": schedule | {"startTime": "09:00:00"}})
    assert (event["start"], event["start_time"], event["recurrence"]) == ("2026-10-16", "09:00", "FREQ=WEEKLY;BYDAY=FR")


def test_placeholders_state_nothing():
    job = {"@type": "JobPosting", "title": "Cook", "hiringOrganization": "{{company}}", "employmentType": "N/A"}
    assert stated(job | {"baseSalary": {"value": 0}, "validThrough": "0001-01-01"}) == [{"title": "Cook"}]


@pytest.mark.parametrize(("name", "kinds"), [("JobPosting", {"job"}), ("MusicEvent", {"event"}), ("WebSite", set())])
def test_declared_kinds(name, kinds):
    assert declared_kinds(scripts(json.dumps({"@type": name}))) == kinds


KEYS = ["@id", "@graph", "@value", "name", "address", "streetAddress", "location", "jobLocation", "geo", "offers"]
KEYS += ["baseSalary", "value", "eventSchedule", "byDay", "repeatFrequency", "eventStatus", "openingHoursSpecification"]
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["Store", "#a", "", "P0D", "P1W", "2027-02-30"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(["Store", "Event", "JobPosting"]), JSON)
def test_any_json_gives_plain_values(type_name, value):
    for fields in stated(dict.fromkeys(KEYS, value) | FAIR | {"@type": type_name}):
        assert all(isinstance(each, str | int | float) for each in fields.values())
