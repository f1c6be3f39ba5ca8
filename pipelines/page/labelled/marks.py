"""Finding the labels on a page's lines, before anything is known of their values."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pipelines.page.labelled.vocabulary import MAX_LABEL_LENGTH, Vocabulary
from pipelines.page.lines import common_ancestor

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pipelines.page.labelled.value import Form
    from pipelines.page.lines import Line, Node, Run, Span

HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_LABEL_TAGS = frozenset({"th", "dt", *HEADING_LEVELS})
_EMPHASIS_TAGS = ("b", "strong", "u")
_MAX_LABEL_LINES = 3
_MAX_PHRASE = 80
_MAX_FIELD_LINES = 60
_NOT_FILLED_IN = ("hidden", "submit", "button", "image")

_OPENING, _CLOSING = r"【\[〔<〈《≪〖", r"】\]〕>〉》≫〗"
_BULLET = rf"[^\w{_OPENING}(「『\"$¥]{{0,4}}"
_BRACKETED = rf"[{_OPENING}](?P<bracket>[^{_OPENING}{_CLOSING}]{{1,32}})[{_CLOSING}] ?:?"
_AT_START = re.compile(rf"{_BULLET}(?:{_BRACKETED}|(?P<colon>[^:。]{{1,40}}?) ?(?:(?<!\d):|:(?!\d\d))(?!//)) ?")
_FURTHER_ON = re.compile(
    rf"{_BRACKETED} ?|(?<=[ /|、,)])[■□●○◆◇・]?(?P<colon>[^\W\d]{{2,12}}(?: [A-Za-z]{{2,12}})?) ?: ?"
)
_WORD_AT_START = re.compile(
    rf"{_BULLET}(?:\(?\d{{1,2}}[.) ] ?|[①-⑳] ?)?"
    r"(?P<word>\w(?: \w){1,4}|[^\W\d]{2,10})(?: ?(?:[/|…‥→⇒=]+|[・.]{2,}) ?| )"
)
_BULLET_AT_START = re.compile(_BULLET)
_SEPARATOR = re.compile(r"[ :|/…]*")
_GLOSS_CLASS = re.compile(r"(?<![a-z])(?:en|eng|english)(?![a-z])")
_LABEL_SIGN = re.compile(r"[:【\[]")
_AFTERTHOUGHT = re.compile(r"[(※].*|[A-Za-z &/]+")


@dataclass(slots=True, eq=False)
class Mark:
    """A label. `fields` is None for a text that only has a label's punctuation."""

    label: Span
    fields: frozenset[str] | None
    form: Form
    start: int  # of its bullet or bracket
    rest: int  # where the line goes on after it
    stop: int  # the line after its last
    is_phrase: bool = False  # a heading that only contains a label, and may as well be a name

    @property
    def is_alone(self) -> bool:
        return self.form == "block"


def find_marks(lines: Sequence[Line], vocabulary: Vocabulary) -> dict[int, list[Mark]]:
    """The labels of each line that has any."""
    marks: dict[int, list[Mark]] = {}
    stop = 0
    for line in lines:
        if line.index < stop:
            continue
        if mark := _alone(line, lines, vocabulary):
            marks[line.index], stop = [mark], mark.stop
        elif found := _inline(line, vocabulary):
            marks[line.index] = found
    return marks


def bullet(line: Line) -> str:
    """The symbols or the bracket that a line starts with."""
    symbols = _BULLET_AT_START.match(line.folded)
    return (symbols and symbols[0].strip()) or ("" if line.folded[0].isalnum() else line.folded[0])


def look(line: Line) -> tuple[str, ...]:
    """Equal for lines that are styled alike."""
    node = line.runs[0].node
    return line.block.tag, line.block.get("class"), node.tag, node.get("class"), bullet(line)


def is_emphasised(line: Line) -> bool:
    """Whether a line is a heading, or all in bold."""
    return line.block.tag in HEADING_LEVELS or all(map(_is_bold, line.runs))


def _is_bold(run: Run) -> bool:
    return run.node.tag in _EMPHASIS_TAGS or bool(run.node.parent and run.node.parent.tag in _EMPHASIS_TAGS)


def _alone(line: Line, lines: Sequence[Line], vocabulary: Vocabulary) -> Mark | None:
    if len(line.text) > _MAX_PHRASE:
        return None
    fields, stop = _whole_label(line, lines, vocabulary)
    if is_phrase := fields is None and (line.folded.endswith(":") or is_emphasised(line)):
        fields, stop = vocabulary.mentioned(line.folded), line.index + 1
    if fields is None or _is_menu_item(line) or _has_value(line, vocabulary):
        return None
    if vocabulary.borrows and line.folded.isascii() and _is_ornament(line, lines, fields, vocabulary):
        return None
    if stop < len(lines) and _is_gloss(lines[stop], line, fields, vocabulary):
        stop += 1
    return Mark(line.span(), fields, "block", 0, len(line.text), stop, is_phrase)


def _whole_label(line: Line, lines: Sequence[Line], vocabulary: Vocabulary) -> tuple[frozenset[str] | None, int]:
    """The fields of a line that is a label, and the line after it. A label may be broken over the lines of its cell."""
    fields = vocabulary.match(line.folded) if len(line.text) <= MAX_LABEL_LENGTH else None
    block, stop = line.block, line.index + 1
    if block.first == line.index and stop < block.stop <= line.index + _MAX_LABEL_LINES:
        others = [other.folded for other in lines[stop : block.stop]]
        joined = "".join([line.folded, *others])
        if block.tag in _LABEL_TAGS and len(joined) <= MAX_LABEL_LENGTH:
            whole = vocabulary.match(joined)
            fields, stop = (fields if whole is None else whole), block.stop
        elif block.tag == "td" and (whole := vocabulary.exactly(joined)) is not None:
            fields, stop = whole, block.stop
        elif block.tag == "td" and not joined.isascii() and all(map(_AFTERTHOUGHT.fullmatch, others)):
            stop = block.stop
    return fields, stop


def _has_value(line: Line, vocabulary: Vocabulary) -> bool:
    """Whether a line that reads as one label, such as 【会場】ABC or 勤務地／仙台, is a label and its value."""
    start = _AT_START.match(line.folded)
    if start and start.end() < len(line.text):
        return vocabulary.match(start[start.lastgroup or 0]) is not None
    if line.block.tag in _LABEL_TAGS or len(line.runs) > 1 or vocabulary.exactly(line.folded) is not None:
        return False
    spaced = _spaced(line, vocabulary)
    rest = line.folded[spaced.rest :] if spaced else ""
    return any(map(str.isalnum, rest)) and not rest.startswith(("(", "※")) and vocabulary.match(rest) is None


def _is_gloss(line: Line, label: Line, fields: frozenset[str], vocabulary: Vocabulary) -> bool:
    """Whether a line repeats the label before it in another script."""
    if line.folded.isascii() == label.folded.isascii() or len(line.text) > MAX_LABEL_LENGTH:
        return False
    if line.folded.isascii() and _GLOSS_CLASS.search(f"{line.block.get('class')} {line.runs[0].node.get('class')}"):
        return True
    return bool(fields & (vocabulary.exactly(line.folded) or frozenset()))


def _is_ornament(line: Line, lines: Sequence[Line], fields: frozenset[str], vocabulary: Vocabulary) -> bool:
    """Whether a word in Latin letters only decorates a heading, as REQUIREMENTS does beside 募集要項."""
    if line.block.tag in ("th", "td", "dt") or line.index + 1 == len(lines):
        return False
    before, after = lines[max(line.index - 1, 0)], lines[line.index + 1]
    if _is_gloss(after, line, fields, vocabulary):
        return False
    is_over_label = len(after.text) <= MAX_LABEL_LENGTH and vocabulary.match(after.folded) is not None
    if is_over_label or line.block.tag in ("h1", "h2") or after.block.tag in HEADING_LEVELS:
        return True
    return before.block.tag in HEADING_LEVELS and not common_ancestor(before.block, line.block).holds(after)


def _is_menu_item(line: Line) -> bool:
    return is_control(line) and not any(node.tag in _LABEL_TAGS for node in _own_nodes(line))


def is_control(line: Line) -> bool:
    """Whether a line is a link, a button or the caption of a form's field."""
    nodes = _own_nodes(line) if line.runs[0].node is line.runs[-1].node else ()
    return any(node.tag == "button" or node.get("href") or node.get("for") for node in nodes)


def is_choice(line: Line) -> bool:
    """Whether a line stands by a form's field. A search form has labels too, but its values are choices."""
    block = line.block
    if block.stop - block.first > _MAX_FIELD_LINES:
        return False
    inputs = sum(field.get("type") not in _NOT_FILLED_IN for field in block.element.iter("input"))
    return 2 * inputs >= block.stop - block.first


def _own_nodes(line: Line) -> Iterator[Node]:
    """The elements that hold this line and no other."""
    for node in line.runs[0].node.lineage():
        if node.stop - node.first > 1:
            return
        yield node


def _inline(line: Line, vocabulary: Vocabulary) -> list[Mark]:
    first = _leading(line, vocabulary)
    marks = [first] if first else []
    position = first.rest if first else 1
    punctuated = _FURTHER_ON.finditer(line.folded, position) if _LABEL_SIGN.search(line.folded, position) else ()
    further = [mark for found in punctuated if (mark := _punctuated(line, found, vocabulary)).fields is not None]
    if first and first.label.node is not line.block and len(line.runs) > 2:
        further = sorted([*further, *_styled_like(first, vocabulary)], key=lambda mark: mark.start)
    for mark in further:
        if mark.start > position:
            marks.append(mark)
            position = mark.rest
    return marks


def _styled_like(first: Mark, vocabulary: Vocabulary) -> Iterator[Mark]:
    """Further labels of a line, in the same element as its first where the value after that has another."""
    line, style = first.label.line, _style(first.label.node)
    runs = [run for run in line.runs if run.end > first.rest]
    for run in runs if runs and _style(runs[0].node) != style else ():
        if _style(run.node) == style and run.end - run.start <= MAX_LABEL_LENGTH:
            fields = vocabulary.match(line.folded[run.start : run.end])
            if fields is not None or run.node.tag in _EMPHASIS_TAGS:
                yield _in_run(line, run, fields, run.start)


def _style(node: Node) -> tuple[str, str]:
    return node.tag, node.get("class")


def _in_run(line: Line, run: Run, fields: frozenset[str] | None, start: int) -> Mark:
    gap = _SEPARATOR.match(line.folded, run.end)
    return Mark(line.span(run.start, run.end), fields, "markup", start, gap.end() if gap else run.end, line.index + 1)


def _leading(line: Line, vocabulary: Vocabulary) -> Mark | None:
    punctuated = _AT_START.match(line.folded)
    mark = _punctuated(line, punctuated, vocabulary) if punctuated else None
    if mark and mark.fields is not None:
        return mark
    return _marked_up(line, vocabulary) or _spaced(line, vocabulary) or mark


def _punctuated(line: Line, found: re.Match[str], vocabulary: Vocabulary) -> Mark:
    form: Form = "bracket" if found["bracket"] else "colon"
    label = line.span(*found.span(form))
    return Mark(label, vocabulary.match(label.folded), form, found.start(), found.end(), line.index + 1)


def _marked_up(line: Line, vocabulary: Vocabulary) -> Mark | None:
    """A label in an element of its own, such as `<b>` or `<span>`, with the value after it."""
    for run in line.runs[:-1][:2]:
        if run.end > MAX_LABEL_LENGTH or (run.start and line.folded[run.start - 1].isalnum()):
            break
        is_own = run.node.tag != "a" and (run.node is not line.block or line.runs[-1].node is not line.block)
        if is_own and (fields := vocabulary.match(line.folded[run.start : run.end])) is not None:
            return _in_run(line, run, fields, 0)
    return None


def _spaced(line: Line, vocabulary: Vocabulary) -> Mark | None:
    found = _WORD_AT_START.match(line.folded) if vocabulary.spaces_end_labels else None
    if not found or found["word"].isascii() or (fields := vocabulary.exactly(found["word"])) is None:
        return None
    return Mark(line.span(*found.span("word")), fields, "space", 0, found.end(), line.index + 1)
