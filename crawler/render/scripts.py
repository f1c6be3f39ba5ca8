"""Scripts already downloaded. A site's pages share most of theirs, and each download costs a turn at the host."""

from __future__ import annotations

from collections import OrderedDict
from typing import NamedTuple

_CAPACITY = 32 * 1024 * 1024


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


class ScriptCache:
    """By site and URL. The least recently used go first."""

    def __init__(self) -> None:
        self._answers: OrderedDict[tuple[str, str], Answer] = OrderedDict()
        self._size = 0

    def get(self, key: tuple[str, str]) -> Answer | None:
        if key in self._answers:
            self._answers.move_to_end(key)
        return self._answers.get(key)

    def put(self, key: tuple[str, str], answer: Answer) -> None:
        if answer.status != 200 or key in self._answers:
            return
        self._answers[key] = answer
        self._size += len(answer.body)
        while self._size > _CAPACITY:
            self._size -= len(self._answers.popitem(last=False)[1].body)
