#!/usr/bin/env python3
"""What one worker costs a PostgreSQL server, on a first crawl and on a revisit. Linux only.

    python benchmarks/database_load.py [SITES]

SITES is a folder of saved sites, as for serve.py. The server is a temporary one of the benchmark's own, without fsync.
"""

import argparse
import os
import sys
import time
from collections import Counter
from pathlib import Path

import psycopg
from harness import DEMO_SITES, HERE, scratch, serving, start, tadoru

sys.path.insert(0, str(HERE.parent))
from tests.support.postgres import Postgres

TOTALS = """
SELECT xact_commit AS transactions, pg_current_wal_lsn() - '0/0' AS wal_bytes, pg_database_size(datname) AS stored_bytes
FROM pg_stat_database WHERE datname = %s
"""
SAMPLE = """
SELECT (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND granted),
       (SELECT count(*) FROM pg_stat_activity WHERE datname = %s)
"""
LAST_RUN = "SELECT counts FROM runs ORDER BY started_at DESC LIMIT 1"


class Meter:
    """Watches a database from another one, so that its own queries are not counted."""

    def __init__(self, server: Postgres, url: str) -> None:
        address, _, self.database = url.rpartition("/")
        self.connection = psycopg.connect(f"{address}/postgres", autocommit=True)
        self.postmaster = (server.folder / "data/postmaster.pid").read_text().split()[0]

    def totals(self) -> Counter[str]:
        time.sleep(1)  # for the worker's backends to exit and report
        cursor = self.connection.execute(TOTALS, [self.database])
        totals = {
            column.name: float(value) for column, value in zip(cursor.description, cursor.fetchone(), strict=True)
        }
        return Counter(totals | {"server_cpu": self._server_cpu()})

    def watch(self, command: list[str], folder: Path) -> dict[str, float]:
        """Run a worker, sampling its connections and the lock under which sites are merged."""
        worker, locked, connections = start(command, folder), 0.0, 0
        began = last = time.perf_counter()
        while worker.poll() is None:
            time.sleep(0.005)
            is_locked, connected = self.connection.execute(SAMPLE, [self.database]).fetchone()
            now = time.perf_counter()
            locked, connections, last = locked + is_locked * (now - last), max(connections, connected), now
        if worker.returncode:
            sys.exit((folder / "output.txt").read_text())
        return {"seconds": last - began, "locked": locked, "connections": connections}

    def _server_cpu(self) -> float:
        children = Path(f"/proc/{self.postmaster}/task/{self.postmaster}/children").read_text().split()
        pids = {self.postmaster, *children} - {str(self.connection.info.backend_pid)}
        # User and system time, of each process and of the children that it has reaped.
        ticks = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15] for pid in pids)
        return sum(int(tick) for four in ticks for tick in four) / os.sysconf("SC_CLK_TCK")


def report(title: str, run: dict[str, int], cost: dict[str, float]) -> None:
    thousands = run["pages"] / 1000
    print(
        f"{title}: {run['pages']:,} pages of {run['sites']} sites, {run['records']:,} records, {cost['seconds']:.1f} s"
    )
    print(f"  connections, at most             {cost['connections']:8.0f}")
    print(f"  per 1,000 pages: server CPU      {cost['server_cpu'] / thousands:8.2f} s")
    print(f"                   merge lock held {cost['locked'] / thousands:8.2f} s")
    print(f"                   transactions    {cost['transactions'] / thousands:8.0f}")
    print(f"                   WAL written     {cost['wal_bytes'] / thousands / 1e6:8.1f} MB")
    print(f"                   growth on disk  {cost['stored_bytes'] / thousands / 1e6:8.1f} MB")


def main(sites: Path) -> None:
    server = Postgres()
    try:
        url = server.new_database()
        meter = Meter(server, url)
        with serving(sites) as served, scratch() as folder:
            # The tables are made first, since that happens only once.
            meter.watch(tadoru("seeds", "import", served.seeds, DATABASE_URL=url), folder)
            for title in ("First crawl", "Revisit"):
                before = meter.totals()
                watched = meter.watch(tadoru("crawl", "focused", DATABASE_URL=url), folder)
                spent = {name: total - before[name] for name, total in meter.totals().items()}
                with psycopg.connect(url) as connection:
                    report(title, connection.execute(LAST_RUN).fetchone()[0], watched | spent)
    finally:
        server.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sites", nargs="?", type=Path, default=DEMO_SITES)
    main(parser.parse_args().sites.resolve())
