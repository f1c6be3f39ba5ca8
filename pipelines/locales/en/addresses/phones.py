"""North American and British telephone numbers."""

import re

from pipelines.locales.address import first_voice_number, national_form

_NUMBER = re.compile(
    r"""(?=[+(\d])(?<![\w-])(?:
        (?:\+?1[-. ]?)? \(?(?P<area>[2-9]\d\d)(?:\)[-. ]?|[-./ ]|[ ]-[ ])
        (?P<exchange>\d{3})(?:[-. ]|[ ]-[ ])(?P<line>\d{4})
      | (?P<unbroken>\+1[ ]?[2-9]\d{9}|(?:(?<=:[ ])|(?<=:)|^)[2-9]\d\d[2-9]\d{6})
      | (?P<british>(?:\+44[ ]?(?:\(0\)[ ]?)?|\(?0)[1-378]\d{1,3}\)?[ ]\d{3,4}[ ]?\d{3,4}|\+44\d{10})
    )(?!-?\d)""",
    re.X,
)


def find_phone(text: str) -> str | None:
    found = first_voice_number(text, _NUMBER, fax=r"fax|facsimile|\bf\b|\bt[td][yd]\b", voice=r"\btel|phone|voice")
    if not found:
        return None
    if found["area"]:
        return f"({found['area']}) {found['exchange']}-{found['line']}"
    return national_form(found[0], "GB" if found["british"] else "US")
