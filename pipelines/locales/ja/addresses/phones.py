"""Japanese telephone numbers."""

import re

from pipelines.locales.address import first_voice_number, national_form

_GAP = r"(?:[ ]?[-ー()・.][ ]?|[ ])"
_NUMBER = re.compile(
    rf"""(?:\+81[- ]?(?:\(0\)[ ]?|0)?|0(?<!\d0)(?<!\d-0))
    (?: (?P<groups>[1-9]\d{{0,3}}{_GAP}{{1,2}}\d{{1,4}}{_GAP}\d{{3,4}}|(?:120|570)-\d{{6}}|120-\d{{3,4}}-\d{{2}})
      | [1-9]\d{{8,9}}
    )(?!-?\d)""",
    re.X,
)


def find_phone(text: str) -> str | None:
    found = first_voice_number(text, _NUMBER, fax="fax|ファ[ック]{1,2}ス|📠|\\bF[:.]", voice="tel|電話|☎|℡")
    if not found:
        return None
    groups = re.findall(r"\d+", found["groups"] or found[0])
    if not found["groups"]:
        return national_form(found[0], "JP")
    return "0" + "-".join(groups) if len("".join(groups)) in (9, 10) else None
