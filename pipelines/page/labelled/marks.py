"""Finding the labels on a page's lines: on a line of their own, or as in 勤務地：…, 【勤務地】… and <b>勤務地</b>…."""

import re
from collections.abc import Iterator, Sequence

from pipelines.page.labelled import looks
from pipelines.page.labelled.looks import BULLET, CLOSING, EMPHASIS_TAGS, OPENING
from pipelines.page.labelled.value import Form, Mark
from pipelines.page.labelled.vocabulary import MAX_LABEL_LENGTH, MAX_PHRASE, Vocabulary
from pipelines.page.lines import HEADINGS, Line, Node, Run, common_ancestor

_MAX_LABEL_LINES = 3
_AFTERTHOUGHT = re.compile(r"[(※].*|[A-Za-z &/]+")

_BRACKETED = rf"[{OPENING}](?P<bracket>[^{OPENING}{CLOSING}]{{1,32}})[{CLOSING}] ?:?"
_AT_START = re.compile(rf"{BULLET}(?:{_BRACKETED}|(?P<colon>[^:。]{{1,40}}?) ?(?:(?<!\d):|:(?!\d\d))(?!//)) ?")
_FURTHER_ON = re.compile(
    rf"{_BRACKETED} ?|(?<=[ /|、,)])[■□●○◆◇・]?(?P<colon>[^\W\d]{{2,12}}(?: [A-Za-z]{{2,12}})?) ?: ?"
)
_SEPARATOR = re.compile(r"[ :|/…]*")
_LABEL_SIGN = re.compile(r"[:【\[]")


def find_marks(lines: Sequence[Line], vocabulary: Vocabulary) -> dict[int, list[Mark]]:
    """The labels of each line that has any."""
    marks: dict[int, list[Mark]] = {}
    unlisted: list[Mark] = []
    stop = 0
    for line in lines:
        is_worded = vocabulary.may_hold_label(line.folded) or _may_be_broken(line)
        if line.index < stop or not (is_worded or (len(line.runs) > 1 and _marked_up(line, vocabulary))):
            continue
        if mark := _alone(line, lines, vocabulary):
            marks[line.index], stop = [mark], mark.stop
        elif found := _inline_marks(line, vocabulary):
            marks[line.index] = found
        elif (fields := vocabulary.by_ending(line.folded)) is not None and looks.stands_out(line, lines):
            unlisted.append(Mark(line.span(), fields, "block", 0, len(line.text), line.index + 1))
    return _with_peers(marks, unlisted) if unlisted else marks


def _may_be_broken(line: Line) -> bool:
    """Whether a line opens a block of so few lines that they may be one label."""
    return line.block.first == line.index and 1 < line.block.stop - line.index <= _MAX_LABEL_LINES


def _with_peers(marks: dict[int, list[Mark]], unlisted: list[Mark]) -> dict[int, list[Mark]]:
    """A text that only ends as a label does is one if it is styled as a listed label of the page is."""
    styles = {looks.look(first.label.line) for first, *_ in marks.values() if first.is_alone and first.fields}
    marks |= {mark.label.line.index: [mark] for mark in unlisted if looks.look(mark.label.line) in styles}
    return dict(sorted(marks.items()))


def _alone(line: Line, lines: Sequence[Line], vocabulary: Vocabulary) -> Mark | None:
    if len(line.text) > MAX_PHRASE:
        return None
    fields, stop = _whole_label(line, lines, vocabulary)
    if is_phrase := fields is None and (line.folded.endswith(":") or looks.is_emphasised(line)):
        fields, stop = vocabulary.mentioned(line.folded), line.index + 1
    if fields is None or looks.is_menu_item(line) or _has_value(line, vocabulary):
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
        if block.tag in looks.LABEL_TAGS and len(joined) <= MAX_LABEL_LENGTH:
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


def _inline_marks(line: Line, vocabulary: Vocabulary) -> list[Mark]:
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


def _has_value(line: Line, vocabulary: Vocabulary) -> bool:
    """Whether a line that reads as one label, such as 【会場】ABC or 勤務地／仙台, is a label and its value."""
    start = _AT_START.match(line.folded)
    if start and start.end() < len(line.text):
        return vocabulary.match(start[start.lastgroup or 0]) is not None
    if line.block.tag in looks.LABEL_TAGS or len(line.runs) > 1 or vocabulary.exactly(line.folded) is not None:
        return False
    spaced = _spaced(line, vocabulary)
    rest = line.folded[spaced.rest :] if spaced else ""
    return any(map(str.isalnum, rest)) and not rest.startswith(("(", "※")) and vocabulary.match(rest) is None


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
            is_in_sentence = line.runs[-1].node is line.block and line.folded.startswith(vocabulary.particles, run.end)
            is_gloss = vocabulary.borrows and line.block.tag in HEADINGS and line.folded[: run.end].isascii()
            return None if is_in_sentence or is_gloss else _in_run(line, run, fields, 0)
    return None


def _spaced(line: Line, vocabulary: Vocabulary) -> Mark | None:
    if not (found := vocabulary.spaced_word(line.folded)):
        return None
    label = line.span(*found.span("word"))
    return Mark(label, vocabulary.match(label.folded), "space", 0, found.end(), line.index + 1)


def _styled_like(first: Mark, vocabulary: Vocabulary) -> Iterator[Mark]:
    """Further labels of a line, in the same element as its first where the value after that has another."""
    line, style = first.label.line, _style(first.label.node)
    runs = [run for run in line.runs if run.end > first.rest]
    for run in runs if runs and _style(runs[0].node) != style else ():
        if _style(run.node) == style and run.end - run.start <= MAX_LABEL_LENGTH:
            fields = vocabulary.match(line.folded[run.start : run.end])
            if fields is not None or run.node.tag in EMPHASIS_TAGS:
                yield _in_run(line, run, fields, run.start)


def _in_run(line: Line, run: Run, fields: frozenset[str] | None, start: int) -> Mark:
    gap = _SEPARATOR.match(line.folded, run.end)
    return Mark(line.span(run.start, run.end), fields, "markup", start, gap.end() if gap else run.end, line.index + 1)


def _style(node: Node) -> tuple[str, str]:
    return node.tag, node.get("class")
