"""Accuracy on a labelled corpus may not fall below benchmarks/floors.toml."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.operator import PROJECT

CORPUS = Path(os.environ.get("TUNE_CORPUS") or PROJECT.parent / "shared/corpus/tune")
RUNS = tomllib.loads((PROJECT / "benchmarks/floors.toml").read_text("utf-8"))


@pytest.mark.skipif(not CORPUS.is_dir(), reason="no labelled corpus: name one in TUNE_CORPUS")
@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_accuracy_has_not_fallen(run):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, "benchmarks/score.py", "--json", "--corpus", CORPUS, *run["options"]]
    output = subprocess.run(command, cwd=PROJECT, env=environment, check=True, stdout=subprocess.PIPE).stdout
    figures = json.loads(output.splitlines()[-1])
    reached = {name: (figures[name]["precision"], figures[name]["site_recall"]) for name in run["floors"]}
    fallen = {
        name: reached[name]
        for name, (precision, recall) in run["floors"].items()
        if reached[name][0] < precision or reached[name][1] < recall
    }
    assert not fallen
