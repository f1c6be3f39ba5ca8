import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.console.safety import hide_passwords, one_line, printable


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("postgresql://app:s3cret@db/tadoru", "postgresql://app:***@db/tadoru"),
        ("postgresql://app:s3@cr/et@db/tadoru failed", "postgresql://app:***@db/tadoru failed"),
        ("postgresql://:12345@db/tadoru", "postgresql://:***@db/tadoru"),
        ("postgresql://db/tadoru?password=s3cret&user=app", "postgresql://db/tadoru?password=***&user=app"),
        ("<GET https://app:s3cret@shop.example/>", "<GET https://app:***@shop.example/>"),
        ("http://shop.example:8080/@branch", "http://shop.example:8080/@branch"),
        (
            "https://maps.example/@38.2,140.8 mailto:a@shop.example",
            "https://maps.example/@38.2,140.8 mailto:a@shop.example",
        ),
    ],
)
def test_passwords_are_masked_and_nothing_else(text, shown):
    assert hide_passwords(text) == shown


def test_control_codes_are_spelt_out():
    assert one_line("本店\x1b[2J\x9b1m\r\n\u202e") == r"本店\x1b[2J\x9b1m \u202e"


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(max_codepoint=0x2100) | st.characters(categories=["Cs"])))
def test_printable_text_has_no_control_codes(text):
    assert not [c for c in printable(text) if unicodedata.category(c) in ("Cc", "Cs") and c not in "\n\t"]
