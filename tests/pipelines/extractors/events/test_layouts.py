import tomllib
from pathlib import Path

import pytest

from tests.support.pages import records_of

LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text("utf-8"))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(layout):
    events = records_of(LAYOUTS[layout]["html"], "event")
    found = [" | ".join(event.get(field, "") for field in ("name", "start", "venue")) for event in events]
    assert found == LAYOUTS[layout]["events"]
