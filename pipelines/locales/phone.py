"""Telling a telephone number from a fax, in any locale."""

import re

_LABEL_REACH = 14


def first_voice_number(text: str, number: re.Pattern[str], fax: str, voice: str) -> re.Match[str] | None:
    """The first number that has no fax label of its own, before it or in brackets after it."""
    previous_end = 0
    for found in number.finditer(text):
        label = text[max(previous_end, found.start() - _LABEL_REACH) : found.start()]
        suffix = re.compile(rf"\((?:{fax})\)| \((?:{fax})\)(?!\W{{0,3}}\d)", re.I).match(text, found.end())
        previous_end = suffix.end() if suffix else found.end()
        if not suffix and (not re.search(fax, label, re.I) or re.search(voice, label, re.I)):
            return found
    return None


def national_form(digits: str, country: str) -> str:
    """Group a number that was written without separators."""
    import phonenumbers  # slow to import, and few numbers need it

    return phonenumbers.format_number(phonenumbers.parse(digits, country), phonenumbers.PhoneNumberFormat.NATIONAL)
