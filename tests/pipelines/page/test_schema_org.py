import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.page.schema_org import address_of, declared_kinds, kind_of, text_of, things_of
from tests.support.pages import make_page


def scripts(*sources):
    return make_page("".join(f"<script type='application/ld+json'>{source}</script>" for source in sources))


def test_a_broken_script_costs_only_itself():
    page = scripts('{"@type": "Store",', "[" * 5000, '<!-- {"@type": "schema:Event", "name": "A &amp;\n<b>B</b>"}; -->')
    assert [(thing["@type"], text_of(thing["name"])) for thing in things_of(page, {})] == [(["Event"], "A & B")]


def test_a_reference_is_filled_in_and_a_nested_object_knows_its_place():
    hall = {"@id": "#hall", "@type": "Place", "name": "Elm Hall", "address": "1 Elm St"}
    event, _ = things_of(scripts(json.dumps({"@graph": [{"@type": "Event", "location": {"@id": "#hall"}}, hall]})), {})
    location = event["location"]
    assert (text_of(location), location["@role"], location["@within"]) == ("Elm Hall", "location", ("Event",))


def test_microdata_reads_like_json_ld():
    page = make_page(
        """<div itemscope itemtype="http://schema.org/Library"><a itemprop=name href=/x>Elm Library</a>
        <meta itemprop=telephone content=555>
        <p itemprop=address itemscope><i itemprop=streetAddress>1 Elm St</i></div>"""
    )
    [library] = things_of(page, {})
    assert declared_kinds(page) == {kind_of(library)} == {"place"}
    assert (text_of(library["name"]), text_of(library["telephone"])) == ("Elm Library", "555")
    assert address_of(library["address"]) == {"streetAddress": "1 Elm St"}


@pytest.mark.parametrize(("name", "kinds"), [("JobPosting", {"job"}), ("MusicEvent", {"event"}), ("WebSite", set())])
def test_declared_kinds(name, kinds):
    assert declared_kinds(scripts(json.dumps({"@type": name}))) == kinds


KEYS = st.sampled_from(["@type", "@id", "@graph", "@value", "name", "address", "streetAddress"])
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["Store", "#a", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(JSON)
def test_any_json_is_read_as_text(value):
    for thing in things_of(scripts(json.dumps({"@type": "Store", "name": value, "address": value})), {}):
        assert all(
            isinstance(text, str) for text in (text_of(thing.get("name")), *address_of(thing.get("address")).values())
        )
