"""`scrapy fit`, on the project's written pages."""

import re

import numpy as np
import pytest

from tests.support.operator import PROJECT, Operator

LABELS = [PROJECT / "labelled" / name for name in ("layouts.toml", "decoys.toml")]
SHOPS = """<meta charset="utf-8"><title>店舗一覧</title><h1>店舗一覧</h1>
<div><h3>こもれび書店 北口店</h3><p>宮城県仙台市青葉区中央1-2-3</p></div>
<div><h3>こもれび書店 港店</h3><p>宮城県塩竈市港町2-4-6</p></div>"""


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    operator = Operator(tmp_path_factory.mktemp("fit"))
    return operator, operator.run("fit", *LABELS, "-o", "weights").stdout


def arrays(operator, folder, kind):
    return dict(np.load(operator.folder / folder / f"{kind}.npz"))


def test_it_prints_figures_on_folds_with_intervals(fitted):
    for measure in ("ja place name", "en job title", "ja event name"):
        assert re.search(rf"{measure} +\d+ +[01]\.\d+ \([01]\.\d+-[01]\.\d+\)", fitted[1])


def test_the_same_labels_and_seed_give_the_same_weights(fitted):
    operator, _ = fitted
    operator.run("fit", *LABELS, "-o", "again")
    np.testing.assert_equal(arrays(operator, "again", "event"), arrays(operator, "weights", "event"))


@pytest.mark.parametrize("turn", ["lines", "first", "second"])
def test_the_kinds_learn_to_choose_a_name_together(fitted, turn):
    fields = {"place": "name", "job": "title", "event": "name"}
    outputs = {arrays(fitted[0], "weights", kind)[f"{name}.{turn}.output"].tobytes() for kind, name in fields.items()}
    assert len(outputs) == 1


def test_a_crawl_reads_with_the_new_weights(fitted):
    operator, _ = fitted
    (operator.folder / "shops.html").write_text(SHOPS, "utf-8")
    packaged, own = (
        operator.crawl(spider="saved", source="shops.html", settings={"MIN_CONFIDENCE": 0.1} | settings)
        for settings in ({}, {"PAGE_TYPE_FOLDERS": "weights"})
    )
    assert sorted(row["name"] for row in own) == ["こもれび書店 北口店", "こもれび書店 港店"]
    assert [row["confidence"] for row in own] != [row["confidence"] for row in packaged]


def test_too_few_labels_are_refused(tmp_path):
    (tmp_path / "few.toml").write_text(
        '[[case]]\nid = "a"\ncaptured = 2027-01-05\nhtml = "<p>空</p>"\nrecords = []', "utf-8"
    )
    result = Operator(tmp_path).run("fit", "few.toml", "-o", "weights", check=False)
    assert result.returncode == 1
    assert "too few labels" in result.stderr
