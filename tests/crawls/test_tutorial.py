"""docs/tutorial.md, run as it is written."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.operator import PROJECT


def test_the_tutorial_works_as_written(serve, tmp_path):
    site = serve({"/": (PROJECT / "docs/examples/site/index.html").read_text("utf-8")})
    tutorial = (PROJECT / "docs/tutorial.md").read_text("utf-8").replace("127.0.0.1:8000", site.key)
    _server, *steps = re.findall(r"```sh\n(.*?)```", tutorial, re.DOTALL)
    shutil.copytree(PROJECT / "seeds", tmp_path / "seeds")
    shutil.copy(PROJECT / "scrapy.cfg", tmp_path)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(PROJECT), "DATABASE_URL": ""}

    def run(step):
        site.hits.clear()
        done = subprocess.run(["sh", "-ec", step], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    def rows_of(file):
        with (tmp_path / file).open(encoding="utf-8-sig", newline="") as rows:
            return list(csv.DictReader(rows))

    crawl, review, explain, correct, publish, query = steps
    names = dict(re.findall(r"\| (仙台市\S+) \| (\S+) \|", tutorial))
    assert "scrapy review" in run(crawl)
    run(review)
    first, *_ = rows = rows_of("review.csv")
    assert first["name"] != names[first["address"]]
    assert names[first["address"]] in first["context"]
    assert first["address"] in run(explain)

    first["name"] = names[first["address"]]
    with (tmp_path / "review.csv").open("w", encoding="cp932", newline="") as file:
        csv.writer(file).writerows([first, *(row.values() for row in rows)])
    run(correct)
    assert site.hits == []
    run(publish)
    assert {row["address"]: row["name"] for row in rows_of("places.csv")} == names
    assert (tmp_path / "report/index.html").is_file()
    assert all(map(run(query).__contains__, names.values()))
