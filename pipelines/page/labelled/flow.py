"""How far a value reaches, where no table cell bounds it."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import islice, zip_longest

from pipelines.page.grids import ancestor_at
from pipelines.page.labelled.looks import bullet, is_control, is_emphasised, look
from pipelines.page.labelled.value import MAX_VALUE_LINES, Labelled, Mark
from pipelines.page.labelled.vocabulary import MAX_LABEL_LENGTH
from pipelines.page.lines import HEADINGS, Line, Node, Span

_NUMBER = re.compile(r"(\(?)(\d{1,2})([.)、 ])(?!\d)")
_NOTE_SIGNS = ("※", "(", "*")
_LIST_BULLETS = ("", "・", "-", "•", *_NOTE_SIGNS)
_BULLETED = 2  # a rank
_MIN_PARAGRAPH = 90  # characters
_MAX_PARAGRAPH = 8  # lines


class Flow:
    def __init__(self, lines: Sequence[Line], marks: Mapping[int, list[Mark]]) -> None:
        self._lines = lines
        self._marks = marks

    def values(self, used: Container[Mark]) -> Iterator[Labelled]:
        """Of the known labels that no table has used."""
        for marks in self._marks.values():
            for mark, following in zip_longest(marks, marks[1:]):
                if mark.fields is not None and mark not in used:
                    spans = [span for span in self._value(mark, following) if span.start < span.end]
                    if spans:
                        yield Labelled(mark.label, mark.fields, spans, mark.form)

    def _value(self, mark: Mark, following: Mark | None) -> list[Span]:
        """The value of a label. `following` is the next label on its line."""
        line = mark.label.line
        if following:
            return [line.span(mark.rest, mark.rest + len(line.folded[mark.rest : following.start].rstrip(" /|、,")))]
        if mark.rest < len(line.text):
            return [line.span(mark.rest), *(other.span() for other in self._run_on(mark))]
        return [other.span() for other in self._below(mark)]

    def _run_on(self, mark: Mark) -> Sequence[Line]:
        """The lines that continue a value which began beside its label."""
        line = mark.label.line
        outer = line.block.parent or line.block
        for index in range(mark.stop, limit := min(outer.stop, mark.stop + MAX_VALUE_LINES)):
            other = self._lines[index]
            belongs = line.block.holds(other) or other.folded.startswith(_NOTE_SIGNS)
            if not belongs or self._starts_another(mark, other, has_text=True) or is_emphasised(other):
                return self._lines[mark.stop : index]
        return self._lines[mark.stop : limit]

    def _below(self, mark: Mark) -> Sequence[Line]:
        """The value of a label that has its line to itself."""
        line = mark.label.line
        container = next((node for node in line.block.lineage() if node.stop > mark.stop), None)
        if not container:
            return []
        first = self._lines[mark.stop]
        if any(node.tag in ("dl", "form") for node in islice(line.block.lineage(), line.block.depth - container.depth)):
            return []  # its value is empty, or a form's field
        box = ancestor_at(first.block, container.depth + 1)
        if box.tag == "dd":
            return self._descriptions(mark.stop, container)
        limit = min(container.stop, mark.stop + MAX_VALUE_LINES)
        is_boxed = box is not container and box.stop == container.stop and container.first == line.index
        if is_boxed and box.stop - box.first > 1:
            return self._lines[mark.stop : limit]
        is_distinct = look(first) != look(line)
        paragraph = first.block if is_distinct and _is_paragraph_of(line, first.block) else None
        for index in range(mark.stop, limit):
            other, has_text = self._lines[index], index > mark.stop
            if has_text and other.block is paragraph:
                continue
            if (
                self._starts_another(mark, other, has_text)
                or _is_heading_after(line, other, has_text)
                or (is_distinct and len(other.text) <= MAX_LABEL_LENGTH and look(other) == look(line))
                or (has_text and _is_past_the_value(self._lines[index - 1], other, first))
            ):
                return self._lines[mark.stop : index]
        return self._lines[mark.stop : limit]

    def _descriptions(self, start: int, container: Node) -> Sequence[Line]:
        stop, limit = start, min(container.stop, start + MAX_VALUE_LINES)
        while stop < limit and (box := ancestor_at(self._lines[stop].block, container.depth + 1)).tag == "dd":
            stop = box.stop
        return self._lines[start : min(stop, limit)]

    def _starts_another(self, mark: Mark, line: Line, has_text: bool) -> bool:
        """Whether a line starts a peer of `mark`, and not a part of its value."""
        other = self._marks[line.index][0] if line.index in self._marks else None
        sign = bullet(mark.label.line)
        if has_text and _is_next_in_number(mark.label.line, line):
            return True
        if not other or other.start:
            return has_text and sign not in _LIST_BULLETS and bullet(line) == sign
        is_alike = look(line) == look(mark.label.line)
        if other.fields is None:
            # Under 給与：, the lines 大卒：… and 高卒：… are the value.
            lists_parts = mark.rest == len(mark.label.line.text) and mark.stop in self._marks
            return has_text and not lists_parts and (is_alike or (not mark.is_alone and _rank(other) >= _rank(mark)))
        if has_text and _rank(mark) < _BULLETED and _are_rivals(mark, other):
            return True
        if mark.is_alone and not other.is_alone and not sign:
            return has_text and is_alike and mark.label.folded.endswith(":")
        return is_alike or (has_text and _rank(other) >= _rank(mark))


def _is_paragraph_of(label: Line, block: Node) -> bool:
    """Whether a short block is all one value. A label with a bullet may have its peers inside it."""
    is_short = block.stop - block.first <= _MAX_PARAGRAPH
    return is_short and block is not label.block and block.first >= label.index and not bullet(label)


def _is_next_in_number(label: Line, line: Line) -> bool:
    """Under 4. 給与, a line that starts with 5. is the next item, whatever its words."""
    own = _NUMBER.match(label.folded)
    return bool(own and line.folded.startswith(f"{own[1]}{int(own[2]) + 1}{own[3]}"))


def _is_heading_after(label: Line, line: Line, has_text: bool) -> bool:
    """A heading ends a value, unless it is of a lower level than the label or is itself the value."""
    level, own_level = HEADINGS.get(line.block.tag), HEADINGS.get(label.block.tag)
    return bool(level and (level <= own_level if own_level else has_text))


def _is_past_the_value(previous: Line, line: Line, first: Line) -> bool:
    """A value that nothing else ends stops at a button or a footer, or at a paragraph below its list."""
    if line.block is previous.block or look(line) == look(first) or _is_listed(line):
        return False
    is_paragraph = len(line.text) >= _MIN_PARAGRAPH or line.text.endswith(".")
    is_footer = any(node.tag == "footer" for node in line.opened_nodes())
    return is_footer or is_control(line) or (is_paragraph and _is_listed(previous))


def _is_listed(line: Line) -> bool:
    return line.block.tag == "li" or bool(line.block.parent and line.block.parent.tag == "li")


def _are_rivals(mark: Mark, other: Mark) -> bool:
    """Whether two labels name different fields of one type."""
    own, others = mark.fields or frozenset(), other.fields or frozenset()
    types, other_types = ({field.partition(".")[0] for field in fields} for fields in (own, others))
    return not own & others and bool(types & other_types)


def _rank(mark: Mark) -> int:
    """How prominent a label is. One that is less so may stand inside another's value."""
    line = mark.label.line
    if level := HEADINGS.get(line.block.tag):
        return 10 - level
    if line.block.tag in ("dt", "th") or mark.form == "markup" or is_emphasised(line):
        return _BULLETED + 1
    return _BULLETED if bullet(line) not in _LIST_BULLETS else int(mark.is_alone)
