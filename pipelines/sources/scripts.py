"""The data in JavaScript: literals, JSON, and JSON within strings. Nothing is run."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from pipelines.locales.ja.addresses.scan import may_hold_address

# Each begins with plain letters, which is what the regex engine skips to quickly.
_ENDS_KEY = r"""\w{0,12}\\?["']?\s{0,3}:"""
_CUES = [re.compile(word + _ENDS_KEY) for word in ("ddr", "treet", "alary")] + [
    re.compile(r""":\s?\\?["']20\d\d[-/.年\\]"""),
    re.compile(r"\\u(?:4f4f\\u6240|6240\\u5728)"),  # 住所 and 所在
]
_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?)|(?<!:)//.*|/\*(?s:.*?)(?:\*/|\Z)"""
    r"""|(?P<literal>\[(?=\s*+[{\[])|\{(?=\s*+(?://.*+\s*+)?(?:"[^"\n]{1,80}"|'[^'\n]{1,80}'|[\w$]++)\s*+:))"""
    r"""|(?P<open>[{\[])|(?P<close>[}\]])"""
)
_MAX_NESTING = 200


def may_hold_data(script: str) -> bool:
    """The cheap scan, which spares most scripts the parse."""
    return any(cue.search(script) for cue in _CUES) or (not script.isascii() and may_hold_address(script))


def data_script(data: str, media_type: str = "application/json") -> str:
    """JSON as an element that no text within it can close."""
    return f'<script type="{media_type}">' + data.replace("<", r"\u003c") + "</script>"


def script_data(scripts: Iterable[str], depth: int = 4) -> Iterator[tuple[str, Any]]:
    """The value of each literal, with the words before it."""
    from chompjs import parse_js_object

    strings: list[str] = []
    with_code: list[str] = []  # objects with methods, which may yet hold plain literals
    for script in scripts:
        for name, literal in _literals(script, strings):
            try:
                if may_hold_data(literal):
                    yield name, _unflattened(parse_js_object(literal, loader_kwargs={"strict": False}))
            except (ValueError, RecursionError):
                with_code.append(literal[1:-1])
    if depth and (strings or with_code):  # strings are joined, since Next.js cuts its data into pieces anywhere
        yield from script_data([*with_code, "".join(strings)], depth - 1)


def _literals(script: str, strings: list[str]) -> Iterator[tuple[str, str]]:
    """The outermost literals, each after the words before it. Other strings that may hold data go to `strings`."""
    start = depth = deepest = 0
    for token in _TOKEN.finditer(script):
        if token["string"] and not depth and may_hold_data(token[0]):
            with suppress(ValueError):
                inside = token[0][1:-1].replace("\\'", "'")
                strings.append(json.loads('"' + re.sub(r'(\\.)|"', lambda it: it[1] or '\\"', inside) + '"'))
        elif token["literal"] or (token["open"] and depth):
            start, deepest = (start, max(deepest, depth)) if depth else (token.start(), 0)
            depth += 1
        elif token["close"] and depth:
            depth -= 1
            if not depth and deepest < _MAX_NESTING:
                yield script[max(start - 30, 0) : start], script[start : token.end()]


def _unflattened(data: Any) -> Any:
    """Nuxt writes all values in one array, and its objects hold their positions."""
    if not (isinstance(data, list) and data and data[0] in (["Reactive", 1], ["ShallowReactive", 1])):
        return data
    plain = {str(position): value for position, value in enumerate(data) if not isinstance(value, dict | list)}
    return [{name: plain.get(str(at)) for name, at in each.items()} for each in data if isinstance(each, dict)]
