"""Finding the labels on a page's lines, before anything is known of their values."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from pipelines.page.labelled.inline import has_value, inline_marks, may_be_inline
from pipelines.page.labelled.looks import is_control, is_emphasised, look, own_nodes
from pipelines.page.labelled.value import Mark
from pipelines.page.labelled.vocabulary import MAX_LABEL_LENGTH, Vocabulary
from pipelines.page.lines import HEADINGS, Line, common_ancestor
from pipelines.text import remembered

_LABEL_TAGS = frozenset({"th", "dt", *HEADINGS})
_MAX_LABEL_LINES = 3
_MAX_PHRASE = 80
_GLOSS_CLASS = re.compile(r"(?<![a-z])(?:en|eng|english)(?![a-z])")
_AFTERTHOUGHT = re.compile(r"[(※].*|[A-Za-z &/]+")


def find_marks(lines: Sequence[Line], vocabulary: Vocabulary) -> dict[int, list[Mark]]:
    """The labels of each line that has any."""
    marks: dict[int, list[Mark]] = {}
    unlisted: list[Mark] = []
    stop, may_hold_label = 0, _test_of_wording(vocabulary)
    for line in lines:
        if line.index < stop or not (len(line.runs) > 1 or may_hold_label(line.folded) or _may_be_broken(line)):
            continue
        if mark := _alone(line, lines, vocabulary):
            marks[line.index], stop = [mark], mark.stop
        elif found := inline_marks(line, vocabulary):
            marks[line.index] = found
        elif (fields := vocabulary.by_ending(line.folded)) is not None and _stands_out(line, lines):
            unlisted.append(Mark(line.span(), fields, "block", 0, len(line.text), line.index + 1))
    return _with_peers(marks, unlisted) if unlisted else marks


@lru_cache(maxsize=8)
def _test_of_wording(vocabulary: Vocabulary) -> Callable[[str], bool]:
    """Most lines are ruled out by their text alone."""

    @remembered
    def may_hold_label(folded: str) -> bool:
        return (
            may_be_inline(folded, vocabulary)
            or (len(folded) <= MAX_LABEL_LENGTH and vocabulary.match(folded) is not None)
            or (len(folded) <= _MAX_PHRASE and vocabulary.mentioned(folded) is not None)
            or vocabulary.by_ending(folded) is not None
        )

    return may_hold_label


def _may_be_broken(line: Line) -> bool:
    """Whether a line opens a block of so few lines that they may be one label."""
    return line.block.first == line.index and 1 < line.block.stop - line.index <= _MAX_LABEL_LINES


def _with_peers(marks: dict[int, list[Mark]], unlisted: list[Mark]) -> dict[int, list[Mark]]:
    """A text that only ends as a label does is one if it is styled as a listed label of the page is."""
    styles = {look(first.label.line) for first, *_ in marks.values() if first.is_alone and first.fields}
    marks |= {mark.label.line.index: [mark] for mark in unlisted if look(mark.label.line) in styles}
    return dict(sorted(marks.items()))


def _stands_out(line: Line, lines: Sequence[Line]) -> bool:
    """Whether a line is set apart from the next as a label is from its value."""
    if line.index + 1 == len(lines) or line.block.tag in ("h1", "h2", "dd", "li") or _is_menu_item(line):
        return False
    row = next((node for node in line.block.lineage() if node.stop > line.index + 1), line.block)
    if row.tag == "tr":
        return row.first == line.index
    is_styled = line.block.tag in _LABEL_TAGS or line.block.get("class") or is_emphasised(line)
    return bool(is_styled or row.first == line.index) and look(line) != look(lines[line.index + 1])


def _alone(line: Line, lines: Sequence[Line], vocabulary: Vocabulary) -> Mark | None:
    if len(line.text) > _MAX_PHRASE:
        return None
    fields, stop = _whole_label(line, lines, vocabulary)
    if is_phrase := fields is None and (line.folded.endswith(":") or is_emphasised(line)):
        fields, stop = vocabulary.mentioned(line.folded), line.index + 1
    if fields is None or _is_menu_item(line) or has_value(line, vocabulary, is_label_tag=line.block.tag in _LABEL_TAGS):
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
    if _may_be_broken(line):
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
    if is_over_label or line.block.tag in ("h1", "h2") or after.block.tag in HEADINGS:
        return True
    return before.block.tag in HEADINGS and not common_ancestor(before.block, line.block).holds(after)


def _is_menu_item(line: Line) -> bool:
    return is_control(line) and not any(node.tag in _LABEL_TAGS for node in own_nodes(line))
