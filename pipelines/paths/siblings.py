"""A site's path cache. It lives in the facts that its pages state, so it persists with them and has no order."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from pipelines.paths.path import Path
from pipelines.reading.contract import LearnedPath, Tallies
from pipelines.text import digest

TOPIC = "paths"
PAIR, HARVESTED_PAIR = "pair", "harvested pair"
_TAUGHT = (PAIR, HARVESTED_PAIR)
_TEXT = "#"
BORROWS = {"borrows": 1}  # what a page states that has the template and no path of its own
_TEXTS_SAMPLED = 3
_NUMBER = re.compile(r"\d+")


class Lesson(NamedTuple):
    """A path, the evidence for it, and the label under which it ended."""

    method: str
    label: str
    path: Path

    def dumps(self) -> str:
        return f"{self.method}\t{self.label}\t{self.path.dumps()}"

    @classmethod
    def loads(cls, text: str) -> Lesson:
        method, label, path = text.split("\t")
        return cls(method, label, Path.loads(path))

    def counts(self, texts: Sequence[str], anchors: int) -> dict[str, int]:
        """One page's results with it, as facts. A few hash digits stand for the texts, to show whether they vary."""
        results = {"hits": len(texts), "misses": anchors - len(texts), "pages": 1}
        results |= {_TEXT + digest(text)[0]: 1 for text in texts[:_TEXTS_SAMPLED]}
        return {f"{self.dumps()}\t{name}": count for name, count in results.items() if count}


def hierarchy_of(url: str) -> str:
    """The first folder and the depth: `/shop/12/map.html` and `/shop/kobe/` are both in `/shop/*/`."""
    folders = urlsplit(url).path.split("/")[1:-1]
    kept = [_NUMBER.sub("*", folder) for folder in folders[:1]] + ["*"] * len(folders[1:])
    return "".join(f"/{folder}" for folder in kept) + "/"


def topic_of(url: str, template: str) -> str:
    return f"{TOPIC}\t{hierarchy_of(url)}\t{template}"


def site_topic_of(template: str) -> str:
    """For what a template's pages share whatever their URL, as when each shop has a folder of its own."""
    return f"{TOPIC}\t\t{template}"


def lessons_in(tally: Mapping[str, int]) -> dict[Lesson, Counter[str]]:
    """Each lesson of a topic, with its `hits`, `misses` and `pages`.

    An induced path counts once it has led to different texts: until then it may lead to the site's own name.
    """
    results: dict[str, Counter[str]] = defaultdict(Counter)
    for fact in sorted(tally.keys() - BORROWS.keys()):
        lesson, _, name = fact.rpartition("\t")
        results[lesson][name] = tally[fact]
    lessons = {Lesson.loads(lesson): counts for lesson, counts in results.items()}
    return {
        lesson: counts
        for lesson, counts in lessons.items()
        if lesson.method in _TAUGHT or sum(name.startswith(_TEXT) for name in counts) > 1
    }


def learned_paths(site: Tallies) -> Iterator[LearnedPath]:
    """A path that pages also induced has one row. A page that only borrows one counts among its pages, not its hits."""
    for topic in sorted(topic for topic in site if topic.startswith(f"{TOPIC}\t/")):
        _, hierarchy, template = topic.split("\t")
        lessons = lessons_in(site[topic])
        rows: dict[Path, tuple[str, Counter[str]]] = {}
        for lesson in sorted(lessons, key=lambda lesson: (lesson.method != PAIR, -lessons[lesson]["pages"])):
            rows.setdefault(lesson.path, (lesson.method, Counter()))[1].update(lessons[lesson])
        borrowers = sum(site[topic].get(fact, 0) for fact in BORROWS)
        for path, (method, counts) in rows.items():
            pages, borrowers = counts["pages"] + (borrowers if method in _TAUGHT else 0), 0
            yield LearnedPath(hierarchy, template, str(path), method, counts["hits"], counts["misses"], pages)
