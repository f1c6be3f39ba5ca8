"""Time `export`, `report` and `seeds status` on stores of invented records, with peak memory.

    python benchmarks/large_store.py                  # 100,000 and 1,000,000 records
    python benchmarks/large_store.py 200000 --keep DIR    # and keep the store and the report

The records are written straight to the store: a half places, a quarter jobs, a quarter events, over 1,000 sites.
"""

import argparse
import multiprocessing
import random
import time
from collections.abc import Iterator
from contextlib import closing, nullcontext
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from harness import measure, scratch, tadoru

SITES = 1000
RUNS = 5
COMMANDS = {
    "export jsonl": ("export", "records", "-o", "out.jsonl"),
    "export csv": ("export", "records", "-o", "out.csv"),
    "export xlsx": ("export", "records", "-o", "out.xlsx"),
    "export ics": ("export", "records", "-o", "out.ics"),
    "report": ("report", "-o", "report"),
    "seeds status": ("seeds", "status"),
}


def fields_of(kind: str, number: int, region: str, rng: random.Random) -> dict[str, Any]:
    town = f"第{rng.randrange(40) + 1}市"
    address = f"{region}{town}本町{number % 9 + 1}-{number % 31 + 1}-{number}"
    day = (date.today() + timedelta(rng.randrange(1, 400))).isoformat()
    if kind == "place":
        place = {"name": f"あおば書房 第{number}店", "address": address, "normalized_address": address}
        return place | {"postal_code": "060-0001", "phone": "011-200-0000", "region": region, "municipality": town}
    if kind == "job":
        job = {"title": f"法人営業 第{number}課", "employer": "あおば商事", "location": address, "regions": [region]}
        category = rng.choice(("sales", "technical", "clerical", "professional", "planning", "other"))
        return job | {"salary": "月給25万円", "salary_min": 250_000, "deadline": day, "category": category}
    event = {"name": f"第{number}回 星空観察会", "start": day, "start_time": "19:00", "month": day[:7]}
    return event | {"venue": "あおば天文台", "address": address, "region": region}


def invented_records(count: int, regions: list[str]) -> Iterator[dict[str, Any]]:
    rng = random.Random(0)
    weights = [rng.lognormvariate(0, 1) for _ in regions]
    for number, region in enumerate(rng.choices(regions, weights, k=count)):
        kind = ("place", "job", "place", "event")[number % 4]
        fields, url = fields_of(kind, number, region, rng), f"https://site{rng.randrange(SITES)}.example/{number // 20}"
        yield {
            "id": f"r{rng.getrandbits(60):015x}",
            "kind": kind,
            "fields": fields,
            "regions": f"|{region}|",
            "month": fields.get("month"),
            "category": fields.get("category"),
            "url": url,
            "sources": [url],
            "method": "induced",
            "confidence": 0.9,
            **dict.fromkeys(("first_seen", "last_seen", "created_at", "changed_at"), time.time()),
        }


def fill(database_url: str, count: int) -> None:
    from pipelines.locales.regions import all_regions
    from pipelines.store import schema
    from pipelines.store.database import Store
    from pipelines.store.queries import chunks

    prefectures = [region.code for region in all_regions().values() if region.language == "ja"]
    runs = [{"id": f"night-{n}", "spider": "focused", "started_at": time.time() - n * 86400} for n in range(RUNS)]
    ending = {"stop_reason": "exhausted", "pages": 100, "records": count // SITES}
    visits = [
        {"run_id": run["id"], "site": f"site{n}.example", "ended_at": run["started_at"], **ending}
        for run in runs
        for n in range(SITES)
    ]

    def insert(connection: Any) -> None:
        connection.execute(schema.runs.insert().values(outcome="finished"), runs)
        connection.execute(schema.visits.insert(), visits)
        for rows in chunks(invented_records(count, prefectures), 5000):
            connection.execute(schema.records.insert(), rows)

    with closing(Store(database_url)) as store:
        store.write(insert)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", nargs="*", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--only", nargs="+", choices=COMMANDS, default=COMMANDS)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in DIR/SIZE, and leave the files there")
    parser.add_argument("--database-url", help="an empty PostgreSQL database, for one size")
    options = parser.parse_args()
    print(f"{'records':>10}  {'command':14}{'wall s':>8}{'CPU s':>8}{'peak MB':>9}")
    for size in options.sizes:
        with nullcontext(options.keep.resolve() / str(size)) if options.keep else scratch() as folder:
            folder.mkdir(parents=True, exist_ok=not options.keep)
            url = options.database_url or f"sqlite:///{folder}/tadoru.db"
            # In a process of its own, or a command's peak memory would start from this one's.
            filler = multiprocessing.Process(target=fill, args=(url, size))
            filler.start()
            filler.join()
            if filler.exitcode:
                raise SystemExit("could not fill the store")
            for name in options.only:
                cost = measure(tadoru(*COMMANDS[name], DATABASE_URL=url), folder)
                print(f"{size:10,}  {name:14}{cost.seconds:8.1f}{cost.cpu_seconds:8.1f}{cost.peak_mb:9.0f}", flush=True)


if __name__ == "__main__":
    main()
