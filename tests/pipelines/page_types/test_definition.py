import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pipelines.errors import TadoruError
from pipelines.page_types.definition import load_page_types

FEATURE = 'threshold = 1\n[[features]]\nweight = 1\nwords.en = ["flour"]\n'
START = "threshold = 1\n[[features]]\nweight = 1\n"


def load(folder, source, name="recipe.toml"):
    (folder / name).write_bytes(source if isinstance(source, bytes) else source.encode())
    return load_page_types([str(folder)])


def test_the_papers_seven_types_and_places_are_packaged_in_both_languages():
    types = load_page_types()
    assert list(types) == ["catalog", "event", "forum", "giveaway", "job", "links", "places", "report"]
    assert all(kind.link_words["ja"] and kind.link_words["en"] for kind in types.values())
    assert [name for name, kind in types.items() if kind.is_declared] == ["giveaway"]


def test_a_folder_adds_types_and_a_later_file_replaces_an_earlier_one(tmp_path):
    (later := tmp_path / "later").mkdir()
    for folder, threshold in ((tmp_path, "0.25"), (later, "0.5")):
        (folder / "links.toml").write_text(FEATURE.replace("1", threshold, 1))
    for ignored in ("README.md", "._recipe.toml", "recipe.toml~"):
        (tmp_path / ignored).write_text("not TOML")
    assert load(tmp_path, FEATURE)["links"].threshold == 0.25
    types = load_page_types([str(tmp_path), str(later)])
    assert types["links"].threshold == 0.5
    assert {"recipe", "job"} <= types.keys()


def test_a_file_from_notepad_is_read(tmp_path):
    assert load(tmp_path, FEATURE.replace("\n", "\r\n").encode("utf-8-sig"))["recipe"].threshold == 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "threshold is missing"),
        ("threshold = ", "not valid TOML"),
        ("# 料理".encode("cp932"), "UTF-8"),
        (FEATURE.encode("utf-16"), "UTF-8"),
        (FEATURE.replace("threshold", "treshold"), "did you mean 'threshold'"),
        (FEATURE.replace("weight", "Weight"), "number 1: unknown key 'Weight': did you mean 'weight'"),
        (FEATURE.replace("threshold = 1", 'threshold = "1"'), "must be a number"),
        (FEATURE.replace("threshold = 1", "threshold = nan"), "must be a number"),
        (FEATURE.replace("threshold = 1", "threshold = 0"), "above 0"),
        (FEATURE.replace("threshold = 1", "threshold = 2"), "no page can reach"),
        (FEATURE.replace("[[features]]", "[features]"), "double brackets"),
        (FEATURE.replace(".en", ".jp"), "unknown language 'jp'"),
        (FEATURE.replace(".en", ""), "name their language"),
        (FEATURE.replace('["flour"]', '"flour"'), "list of words"),
        (FEATURE.replace("flour", " "), "none of them empty"),
        (FEATURE.replace('"flour"', ""), "words is empty"),
        (FEATURE + "url = 'x'", "exactly one of words, url"),
        (FEATURE + "at_least = 3\nat_most = 2", "at_least is above at_most"),
        (FEATURE + "up_to = 0", "up_to"),
        (START, "exactly one of"),
        (START + "url = '(recipe'", "not a regular expression"),
        (START + "css = 'table['", "not a CSS selector"),
        (START + "measure = 'image'", "did you mean 'images'"),
        (START + "signal = 'records'", "unknown signal 'recipe.records'"),
        (START + "signal = 'jobs.records'", "did you mean 'job.records'"),
        (START + "signal = 'serve'\n[fields.serves]\nlabels.en = ['serves']", "did you mean 'recipe.serves'"),
        (FEATURE + "[fields.url]\nlabels.en = ['web']", "'url' is taken"),
        (FEATURE + "[fields.id]\nlabels.en = ['number']", "'id' is taken"),
        (FEATURE + "[fields.Serves]\nlabels.en = ['serves']", "lower-case"),
        (FEATURE + "[fields.serves]", "needs labels"),
        (FEATURE + "[fields.serves]\nlabel.en = ['serves']", "[fields.serves]: unknown key 'label'"),
        (FEATURE + "[fields.day]\nlabels.en = ['day']\nread = 'dates'", "did you mean 'date'"),
        (FEATURE + "[fields.day]\nlabels.en = ['day']\nrequired = 'yes'", "true or false"),
        (FEATURE + "[fields.name]\nfallback = 'heading'", "fields with labels"),
        ("min_values = 2\n" + FEATURE + "[fields.day]\nlabels.en = ['day']", "min_values"),
    ],
)
def test_a_fault_is_one_line_with_its_file_and_cause(tmp_path, source, cause):
    with pytest.raises(TadoruError) as raised:
        load(tmp_path, source)
    message = str(raised.value)
    assert message.startswith(str(tmp_path / "recipe.toml"))
    assert cause in message
    assert "\n" not in message


@pytest.mark.parametrize(
    "name", ["Recipe.toml", "recipe.TOML", "my recipe.toml", "料理.toml", "a.b.toml", "recipe.toml.txt", "all.toml"]
)
def test_a_name_that_keep_could_not_take_is_refused(tmp_path, name):
    with pytest.raises(TadoruError, match=f"{name}: a type's file is NAME.toml"):
        load(tmp_path, FEATURE, name)


@pytest.mark.parametrize(("name", "meant"), [("events", "event"), ("jobs", "job")])
def test_the_plural_of_a_type_is_not_a_new_type(tmp_path, name, meant):
    with pytest.raises(TadoruError, match=f"name it {meant}.toml"):
        load(tmp_path, FEATURE, f"{name}.toml")


def test_a_folder_must_exist_and_hold_a_type(tmp_path):
    with pytest.raises(TadoruError, match=r"cannot read the folder .*typos"):
        load_page_types([str(tmp_path / "typos")])
    with pytest.raises(TadoruError, match=r"holds no \.toml file"):
        load_page_types([str(tmp_path)])


def test_repr_is_the_same_in_every_process():
    code = "from pipelines.page_types.definition import load_page_types as load; print(ascii(load()))"
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True)
    assert printed.strip() == ascii(load_page_types())


def test_repr_changes_with_every_value(tmp_path):
    field = "[fields.day]\nlabels.en = ['day']\n"
    endings = ["", "at_least = 2", "at_most = 9", "up_to = 2", "[cues]\nen = ['oven']", "[links]\nen = ['oven']", field]
    endings += [field + "read = 'date'", field + "required = true", field + "fallback = 'heading'"]
    sources = [FEATURE + ending for ending in endings] + [FEATURE.replace("flour", "sugar")]
    assert len({repr(load(tmp_path, source)["recipe"]) for source in sources}) == len(sources)


_KEYS = "threshold weight words words.en url css signal measure at_most cues features fields labels.en read".split()
_VALUES = ["1", "-1", "9" * 400, "inf", "true", "''", "'('", "'job.'", "[]", "[1]", "['a']", "{}", "2026-01-01"]
_LINES = st.sampled_from(["[[features]]", "[fields.a]", "[cues]", "[[fields]]"]) | st.builds(
    "{} = {}".format, st.sampled_from(_KEYS), st.sampled_from(_VALUES)
)


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(start=st.sampled_from(["", "threshold = 1\n", START, FEATURE]), lines=st.lists(_LINES, max_size=3))
def test_any_file_is_read_or_refused_by_name(tmp_path, start, lines):
    try:
        assert load(tmp_path, start + "\n".join(lines))["recipe"].threshold > 0
    except TadoruError as error:
        assert "recipe.toml" in str(error)
