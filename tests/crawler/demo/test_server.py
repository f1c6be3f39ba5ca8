import re
from datetime import date
from importlib.resources import files

from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.demo.server import WRITTEN_ON, as_of

EVENTS = (files("crawler.demo") / "sites/harbour/event/index.html").read_text("utf-8")


def test_every_format_moves_by_whole_weeks():
    page = "2027年3月6日（土）～3月7日（日） 2026.12.21 2027-02-11 Thursday, February 11, 2027 0229-55-0105"
    assert as_of(date(2027, 1, 18), page) == (
        "2027年3月20日（土）～3月21日（日） 2027.01.04 2027-02-25 Thursday, February 25, 2027 0229-55-0105"
    )


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.dates(date(2020, 1, 1), date(2100, 1, 1)) | st.just(WRITTEN_ON))
def test_coming_events_stay_ahead_and_on_their_weekday(today):
    found = re.findall(r"(\d{4})年(\d+)月(\d+)日（(.)）", as_of(today, EVENTS))
    days = [(date(*map(int, numbers)), weekday) for *numbers, weekday in found]
    assert [day > today for day, _ in days] == [True, True, True, False]
    assert all("月火水木金土日"[day.weekday()] == weekday for day, weekday in days)
