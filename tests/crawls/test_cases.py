"""The small pages of cases.toml, in one crawl. The head of that file describes them."""

import os
import tomllib
from datetime import UTC, datetime, time
from itertools import permutations
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.operator import Operator

CASES = {case["id"]: case for case in tomllib.loads(Path(__file__).with_name("cases.toml").read_text("utf-8"))["case"]}


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    operator = Operator(tmp_path_factory.mktemp("cases"))
    for name, case in CASES.items():
        captured = datetime.combine(case["captured"], time(3), UTC).timestamp()
        for path, html in (case.get("pages") or {"page.html": case["html"]}).items():
            file = operator.folder / "sites" / f"{name}.example" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(html, "utf-8")
            os.utime(file, (captured, captured))
    operator.crawl(spider="saved", source="sites", pairs="")
    return operator.export("records", "--all")


def as_written(record, field):
    """A field as a case writes it: with no trace of its host, or of the day on which this runs."""
    value = record.get(field)
    if isinstance(value, str):
        return "current" if value == "expired" else value.removeprefix(f"http://{urlsplit(record['url']).netloc}")
    return sorted(value) if isinstance(value, list) and value else "" if value in (None, []) else value


def agrees(record, field, wanted):
    choices = wanted if isinstance(wanted, list) else [wanted]
    exact = (sorted(each) if isinstance(each, list) else each for each in choices)
    return as_written(record, field) in [
        pytest.approx(each, abs=1e-4) if isinstance(each, float) else each for each in exact
    ]


@pytest.mark.parametrize("name", CASES)
def test_a_site_gives_its_records_and_no_others(records, name):
    found = [record for record in records if any(f"//{name}.example/" in url for url in record["sources"])]
    wanted = CASES[name]["records"]
    assert len(found) == len(wanted), found
    assert all(len({urlsplit(url).netloc for url in record["sources"]}) == 1 for record in found)
    assert any(
        all(agrees(record, *field) for record, want in zip(order, wanted, strict=True) for field in want.items())
        for order in permutations(found)
    ), found
