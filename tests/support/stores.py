"""Rows written straight to a store, for tests of the tools that read it."""

import itertools
import time
from contextlib import closing

from pipelines.store import schema
from pipelines.store.database import Store

_numbers = itertools.count(1)


def record(kind, *, sources=("https://shop.example/list",), row=None, **fields):
    """`row` overrides columns, such as `gone_at`."""
    regions = fields.get("regions") or list(filter(None, [fields.get("region")]))
    values = {
        "id": f"r{next(_numbers):06}",
        "kind": kind,
        "fields": fields,
        "regions": f"|{'|'.join(regions)}|" if regions else None,
        "month": fields.get("month"),
        "category": fields.get("category"),
        "url": sources[0],
        "sources": list(sources),
        "method": "label",
        "confidence": 0.9,
        **dict.fromkeys(("first_seen", "last_seen", "created_at", "changed_at"), time.time()),
        **dict.fromkeys(("expires_at", "gone_at")),
    }
    return values | (row or {})


def run(name, started_at, outcome="finished", spider="focused"):
    return {"id": name, "spider": spider, "started_at": started_at, "outcome": outcome}


def visit(run, site, stop_reason="exhausted", **values):
    ending = {"ended_at": run["started_at"] + 1, "stop_reason": stop_reason, "pages": 10, "records": 0}
    return {"run_id": run["id"], "site": site, "host": site} | ending | values


def fill(database_url, **tables):
    def insert(connection):
        for name, rows in tables.items():
            for _, alike in itertools.groupby(rows, dict.keys):
                connection.execute(schema.metadata.tables[name].insert(), list(alike))

    with closing(Store(database_url)) as store:
        store.write(insert)
