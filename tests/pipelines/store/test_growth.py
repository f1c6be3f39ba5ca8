"""The work of a run's queries, counted in SQLite's own steps, grows no faster than its sites and records."""

import itertools
import time
from contextlib import closing

from sqlalchemy import event

from pipelines.sites import Site
from pipelines.store import lists, merging, readers, runs
from pipelines.store.database import Store
from pipelines.store.overview import summarize_run
from pipelines.store.sites import moved_sites
from tests.support.claims import job, settle


def steps_of_three_runs(file, sites, each):
    keys, steps = [f"site{number}.example" for number in range(sites)], itertools.count()
    with closing(Store(f"sqlite:///{file}")) as store:
        event.listen(store.engine, "checkout", lambda raw, *_: raw.set_progress_handler(lambda: next(steps) < 0, 100))
        for key in keys:
            settle(store, key, [job(f"{key}/", f"営業{number}", employer=key) for number in range(each)])
        for name, listed, changes in (("first", keys, sites), ("renamed", keys, 0), ("renamed", keys[::2], sites // 2)):
            site_list = lists.SiteList(name, lists.Origin.FILE, ("job",))
            run = store.write(runs.begin_run, "focused", list(map(Site, listed)), {"list": name}, None, site_list.id)
            store.write(lists.take_up_list, site_list, run.id, time.time(), 0)
            reader = readers.FeedReader(run, only_changes=True, has_feed=True, target="feed")
            store.write(readers.open_reader, reader)
            with store.reading() as connection:
                rows = readers.select_feed(connection, reader, ["current"], 0.5)
                told = [(row["id"], row["version"], row["status"], row["change"]) for row in rows]
            assert len(told) == changes * each
            store.write(readers.move_reader, reader, told, is_finished=True)
            store.read(summarize_run, run.id)
            store.read(moved_sites)
            store.write(merging.end_records_without_entries, time.time())
            store.write(merging.prune_gone, time.time())
    return next(steps)


def test_four_times_as_much_is_four_times_the_work(tmp_path):
    small = steps_of_three_runs(tmp_path / "small", sites=20, each=20)
    assert steps_of_three_runs(tmp_path / "more sites", sites=80, each=20) < 4.5 * small
    assert steps_of_three_runs(tmp_path / "more records", sites=20, each=80) < 4.5 * small
