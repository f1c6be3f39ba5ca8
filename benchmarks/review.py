"""How much an operator settles by answering the first rows of `scrapy review`, against as many random records.

    python -m benchmarks.review CORPUS --folds FOLDER

The operator is simulated from the corpus's labels: `ok` for a right record, the label's name for a misnamed one, and
`drop` for the rest. FOLDER/K holds the weights fitted without fold K, so that no site is read with weights that saw it.
"""

import argparse
import csv
import json
import random
import shutil
import sqlite3
import subprocess
import tempfile
import zlib
from collections import Counter
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.score import (
    STATED,
    Record,
    agrees,
    align,
    choices,
    load_sites,
    same_address,
    write_known_pairs,
    write_warc,
)
from pipelines.merge import MIN_CONFIDENCE


def scrapy(store: Path, *words: str) -> str:
    command = ["scrapy", *words, f"-sDATABASE_URL=sqlite:///{store}", "-sLOG_LEVEL=WARNING"]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def crawl(corpus: Path, sites: list[Record], folds: Path, store: Path) -> None:
    folders = sorted(folds.iterdir())
    archive, pairs = store.with_name("fold.warc.gz"), store.with_name("pairs.csv")
    write_known_pairs(sites, 0, pairs)
    for number, folder in enumerate(folders):
        owners = (site["source"]["repo"].split("/")[0].lower().encode() for site in sites)
        own = [site for site, owner in zip(sites, owners, strict=True) if zlib.crc32(owner) % len(folders) == number]
        write_warc(corpus, own, 0, archive)
        scrapy(store, "crawl", "saved", f"-asource={archive}", f"-apairs={pairs}", f"-sPAGE_TYPE_FOLDERS={folder}")


def stored_records(store: Path) -> list[Record]:
    lines = scrapy(store, "export", "records", "--all", "--min-confidence", "0").splitlines()
    return [record for record in map(json.loads, lines) if record["status"] != "gone"]


def answers(sites: list[Record], records: list[Record]) -> dict[str, dict[str, str]]:
    """What the operator would say of each record. Those that are shown have the first claim to a label."""
    said = {}
    for site in sites:
        for kind in STATED:
            labels = [each for page in site["pages"] for each in page["records"] if each["kind"] == kind]
            own = [each for each in records if each["kind"] == kind and urlsplit(each["url"]).netloc == site["site"]]
            for shown in (True, False):
                pairs = list(align([each for each in own if is_shown(each) == shown], labels))
                labels = [want for got, want in pairs if want and not got]
                said |= {got["id"]: answer(got, want, labels) for got, want in pairs if got}
    return said


def answer(got: Record, want: Record | None, unclaimed: list[Record]) -> dict[str, str]:
    name = "title" if got["kind"] == "job" else "name"
    if want and (want.get("optional") or not want.get(name) or agrees(STATED[got["kind"]][0], got, want)):
        return {"verdict": "ok"}
    if got["kind"] == "place":
        here = (each for each in unclaimed if any(same_address(got["address"], a) for a in choices(each["address"])))
        want = next(here, None)
    return {name: choices(want[name])[0]} if want else {"verdict": "drop"}


def whole_drops(
    rows: list[Record], records: list[Record], said: dict[str, dict[str, str]]
) -> dict[str, dict[str, str]]:
    """The rows whose record and listed siblings are all false. The operator sees no more of a template than that."""
    real = (each for each in records if said[each["id"]].get("verdict") != "drop")
    names = {(urlsplit(each["url"]).netloc, each.get("name") or each["title"]) for each in real}
    return {
        row["id"]: {"verdict": "drop all"}
        for row in rows
        if said[row["id"]].get("verdict") == "drop"
        and names.isdisjoint((urlsplit(row["url"]).netloc, name) for name in row["siblings"].split(" | "))
    }


def is_shown(record: Record) -> bool:
    return bool(record["confidence"] >= MIN_CONFIDENCE)


def faults(sites: list[Record], store: Path) -> Counter[str]:
    """A withheld record is settled once it is rightly shown, or is wrong and no longer waits for review."""
    records = stored_records(store)
    said = answers(sites, records)
    with closing(sqlite3.connect(store)) as database:
        waiting = {id_ for (id_,) in database.execute("SELECT id FROM records WHERE review IS NULL")}
    count: Counter[str] = Counter()
    for record in records:
        verdict = said[record["id"]].get("verdict")
        count["shown and wrong"] += is_shown(record) and verdict != "ok"
        count["withheld and real"] += not is_shown(record) and verdict != "drop"
        count["withheld, false and waiting"] += not is_shown(record) and verdict == "drop" and record["id"] in waiting
    return count


def after_answering(sites: list[Record], store: Path, given: dict[str, dict[str, str]]) -> Counter[str]:
    copy, file = store.with_name("copy.db"), store.with_name("answers.csv")
    shutil.copy(store, copy)
    with file.open("w", encoding="utf-8", newline="") as rows:
        writer = csv.DictWriter(rows, ("id", "verdict", "name", "title"))
        writer.writeheader()
        writer.writerows({"id": id_} | cells for id_, cells in given.items())
    scrapy(copy, "correct", str(file))
    return faults(sites, copy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=100)
    parser.add_argument("--samples", type=int, default=3, help="of random records")
    parser.add_argument("--keep", type=Path, help="a folder for the store, which is then crawled only once")
    args = parser.parse_args()

    sites = load_sites(args.corpus, [])
    with tempfile.TemporaryDirectory() as folder:
        store = (args.keep or Path(folder)).absolute() / "review.db"
        if not store.exists():
            crawl(args.corpus, sites, args.folds, store)
        records = stored_records(store)
        said, before = answers(sites, records), faults(sites, store)
        rows = list(map(json.loads, scrapy(store, "review", "-o", "-").splitlines()))
        print(f"{len(said):,} records, {len(rows):,} rows to review; before: {dict(before)}")
        first = {row["id"]: said[row["id"]] for row in rows[: args.rows]}
        trials = {"review": first, "review, with drop all": first | whole_drops(rows[: args.rows], records, said)}
        for seed in range(args.samples):
            trials[f"random {seed}"] = dict(random.Random(seed).sample(sorted(said.items()), args.rows))
        for name, given in trials.items():
            after = after_answering(sites, store, given)
            print(f"{name}: settled {before.total() - after.total()} of {before.total()}; after: {dict(after)}")


if __name__ == "__main__":
    main()
