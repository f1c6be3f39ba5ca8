"""Claims for the tests of merging, and a store that takes them one site at a time."""

import time

from pipelines.locales import parse_address
from pipelines.merge.claim import Claim
from pipelines.merge.entries import Circumstances, update_entries
from pipelines.sites import site_key
from pipelines.store.merging import apply_changes, site_entries
from pipelines.store.records import RecordFilter, select_records


def claim(kind, url, *, link=None, copy_key=None, captured=1.0, address_keys=None, confidence=0.9, **fields):
    url = f"http://{url}"
    source = {"site": site_key(url), "language": "ja", "url": url, "sources": [url], "link": link and f"http://{link}"}
    dates = {"captured": captured, "first_seen": captured, "last_seen": captured}
    source |= {"copy_keys": [copy_key or url], "address_keys": address_keys, "is_doubtful": confidence < 0.5}
    return Claim(kind, fields, "label", confidence, **source, **dates)


def place(url, name, address="宮城県仙台市青葉区本町3-8-1", **more):
    parsed = parse_address(address)
    area = {"region": parsed.region, "municipality": parsed.municipality} if parsed.region else {}
    keys = {"address_keys": list(parsed.keys), "normalized_address": parsed.normalized}
    return claim("place", url, name=name, address=address, **keys, **area, **more)


def job(url, title="営業", **more):
    return claim("job", url, title=title, **more)


def event(url, name="星空観察会", start="2099-11-07", **more):
    return claim("event", url, name=name, start=start, **more)


def settle(store, site, claims, *, run="run", unanswered=(), cut_short=False, kinds=("place", "job", "event")):
    """End a visit in which every page that the site ever had gave an answer, but for `unanswered`."""

    def transaction(connection):
        now, entries = time.time(), site_entries(connection, site)
        urls = {url for each in [*claims, *(entry.claim for entry in entries)] for url in each.sources}
        answered = urls - {f"http://{url}" for url in unanswered}
        visit = Circumstances(run, now, urls, answered, kinds, cut_short)
        apply_changes(connection, site, update_entries(entries, claims, visit), now, now)

    store.write_alone(transaction)


def settle_all(store, claims):
    for site in dict.fromkeys(each.site for each in claims):
        settle(store, site, [each for each in claims if each.site == site])
    return records(store)


def records(store, **wanted):
    with store.reading() as connection:
        return list(select_records(connection, RecordFilter(**{"statuses": (), "min_confidence": 0.5} | wanted)))
