import pytest

from crawler.report.folder import LEDGER, drafting
from pipelines.errors import TadoruError


def publish(folder, files):
    with drafting(folder) as draft:
        for name, text in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_text(text)


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != LEDGER)
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


def test_only_the_last_reports_files_are_replaced_or_removed(tmp_path):
    publish(tmp_path, {"index.html": "1", "data/0.js": "1", "data/1.min.js": "1", "sites.html": "1"})
    for name in ("data/2.js", "notes.txt", "sites.html"):
        (tmp_path / name).write_text("mine")
    publish(tmp_path, {"index.html": "2", "data/0.js": "2"})
    mine = dict.fromkeys(("data/2.js", "notes.txt", "sites.html"), "mine")
    assert contents(tmp_path) == {"index.html": "2", "data/0.js": "2"} | mine


@pytest.mark.parametrize("name", ["index.html", "data"])
def test_a_file_in_the_way_stops_the_report_and_changes_nothing(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(TadoruError, match="not a file that the report wrote"):
        publish(tmp_path, {"index.html": "1", "list.html": "1", "data/0.js": "1"})
    assert contents(tmp_path) == {name: "mine"}
