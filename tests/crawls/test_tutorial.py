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

    crawl, explain, replay, export = steps
    assert "exhausted" in run(crawl)
    assert "to the pairs file" in run(explain)
    run(replay)
    assert site.hits == []
    run(export)
    with (tmp_path / "places.csv").open(encoding="utf-8-sig") as file:
        names = {row["name"] for row in csv.DictReader(file)}
    assert names == {"また、あした。", "ねこと、ひるね。", "きょうも、いい日。"}
    assert (tmp_path / "report/index.html").is_file()
