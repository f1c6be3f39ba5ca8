from contextlib import closing

import pytest

from crawler.seeds.status import site_statuses
from pipelines.store.database import Store
from tests.support.stores import fill, run, visit

NIGHTS = [run(f"night-{number}", 1000 * number) for number in (1, 2, 3)]


def statuses(database_url):
    with closing(Store(database_url)) as store:
        return store.read(site_statuses)


@pytest.mark.parametrize(
    ("nights", "values", "suggestion"),
    [
        (1, {"records": 5}, "keep it"),
        (1, {"stop_reason": "budget", "records": 5}, "raise the budget"),
        (1, {"stop_reason": "budget", "records": 5, "pages": 5000}, "narrow it"),
        (1, {"stop_reason": "moved", "moved_to": "https://new.example/"}, "moved to https://new.example/"),
        (1, {"stop_reason": "needs a browser"}, "needs a browser"),
        (1, {"stop_reason": "robots", "pages": 0}, "try again"),
        (3, {"stop_reason": "robots", "pages": 0}, "drop it"),
        (3, {"withheld": 2}, "all of its 2 records are doubtful"),
        (2, {"stop_reason": "unreachable", "pages": 0}, "check the URL"),
        (3, {"stop_reason": "unreachable", "pages": 0}, "drop it"),
        (1, {"counts": {"promising link outside the seed's folder": 4}}, "widen it"),
        (1, {"held": 40}, "look at the site"),
        (1, {"language": "ko"}, "written in Korean (ko)"),
        (2, {"language": "en"}, "no records"),
        (3, {}, "drop it"),
    ],
)
def test_suggestions(tmp_path, nights, values, suggestion):
    url = f"sqlite:///{tmp_path}/tadoru.db"
    fill(url, runs=NIGHTS, visits=[visit(night, "a.example", **values) for night in NIGHTS[:nights]])
    assert statuses(url)[0].suggestion.startswith(suggestion)


def test_a_replay_updates_the_figures_but_not_the_stop_reason(database_url):
    replay = run("replay", 5000, spider="saved")
    visits = [
        visit(NIGHTS[0], "a.example", "budget", pages=40),
        visit(replay, "a.example", pages=40, records=6, new=6),
        visit(NIGHTS[0], "waiting.example", None, ended_at=None),
    ]
    fill(database_url, runs=[*NIGHTS, replay], visits=visits)
    crawled, waiting = statuses(database_url)
    assert (crawled.records, crawled.new, crawled.records_per_100_pages, crawled.stop_reason) == (6, 6, 15, "budget")
    assert (waiting.site, waiting.stop_reason) == ("waiting.example", None)
