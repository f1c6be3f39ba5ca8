"""Labels that share a line with their values: 勤務地：…, 【勤務地】…, <b>勤務地</b>… and 勤務地　…."""

import re
from collections.abc import Iterator

from pipelines.page.labelled.looks import BULLET, CLOSING, EMPHASIS_TAGS, OPENING
from pipelines.page.labelled.value import Form, Mark
from pipelines.page.labelled.vocabulary import MAX_LABEL_LENGTH, Vocabulary
from pipelines.page.lines import HEADINGS, Line, Node, Run

_BRACKETED = rf"[{OPENING}](?P<bracket>[^{OPENING}{CLOSING}]{{1,32}})[{CLOSING}] ?:?"
_AT_START = re.compile(rf"{BULLET}(?:{_BRACKETED}|(?P<colon>[^:。]{{1,40}}?) ?(?:(?<!\d):|:(?!\d\d))(?!//)) ?")
_FURTHER_ON = re.compile(
    rf"{_BRACKETED} ?|(?<=[ /|、,)])[■□●○◆◇・]?(?P<colon>[^\W\d]{{2,12}}(?: [A-Za-z]{{2,12}})?) ?: ?"
)
_WORD_AT_START = re.compile(
    rf"{BULLET}(?:\(?\d{{1,2}}[.) ] ?|[①-⑳] ?)?"
    r"(?P<word>\w(?: \w){1,4}|[^\W\d]{2,10}(?:・[^\W\d]{2,6})?)(?: ?(?:[/|…‥→⇒=]+|[・.]{2,}) ?| )"
)
_SEPARATOR = re.compile(r"[ :|/…]*")
_LABEL_SIGN = re.compile(r"[:【\[]")


def inline_marks(line: Line, vocabulary: Vocabulary) -> list[Mark]:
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


def may_be_inline(folded: str, vocabulary: Vocabulary) -> bool:
    """False for a text in which only markup could set a label apart."""
    return bool(_LABEL_SIGN.search(folded) or _AT_START.match(folded) or _spaced_word(folded, vocabulary))


def has_value(line: Line, vocabulary: Vocabulary, is_label_tag: bool) -> bool:
    """Whether a line that reads as one label, such as 【会場】ABC or 勤務地／仙台, is a label and its value."""
    start = _AT_START.match(line.folded)
    if start and start.end() < len(line.text):
        return vocabulary.match(start[start.lastgroup or 0]) is not None
    if is_label_tag or len(line.runs) > 1 or vocabulary.exactly(line.folded) is not None:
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
    if not (found := _spaced_word(line.folded, vocabulary)):
        return None
    label = line.span(*found.span("word"))
    return Mark(label, vocabulary.match(label.folded), "space", 0, found.end(), line.index + 1)


def _spaced_word(folded: str, vocabulary: Vocabulary) -> re.Match[str] | None:
    found = _WORD_AT_START.match(folded) if vocabulary.spaces_end_labels else None
    if not found or found["word"].isascii():
        return None
    return found if vocabulary.match(found["word"]) or vocabulary.exactly(found["word"]) is not None else None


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
