"""A job: who offers it and where, its pay in figures, its category, and how and by when to apply."""

import re
from itertools import chain

from pipelines.loaders.entry import links_in
from pipelines.loaders.readings import dates_in, link_of
from pipelines.loaders.record import DERIVED, RecordLoader
from pipelines.loaders.regions import Locator
from pipelines.loaders.site import BOARD, OWNER, owner_of
from pipelines.loaders.status import status_of, without_status
from pipelines.locales.names import name_key
from pipelines.locales.salary import overall
from pipelines.page.labelled import labels_of
from pipelines.page.layout import layout_of
from pipelines.text import fold, key

_ASIDE = re.compile(r"\([^()]*\)|【[^【】]*】|\[[^\[\]]*\]|〈[^〈〉]*〉|<[^<>]*>|《[^《》]*》")
_QUALIFIER = re.compile(r", | - |:| [/|] ")
_FIGURES = ("salary_min", "salary_max", "salary_period", "currency")
_MAX_EMPLOYER = 60
_MAX_PAY_LINE = 40


class JobLoader(RecordLoader):
    interpreted = DERIVED.union(
        ("title", "employer", "location", "employment_type", "deadline", "duties", "apply_url"),
        ("salary", "salary_label"),
    )

    def fill(self) -> bool:
        title = without_status(self.entry.name, self.locale)
        location = self.text("location")
        regions = Locator(self.entry, self.site).locate(location).regions
        self.add(title=self._without_recruiting(title), employer=self._employer(title), location=location)
        self.add(regions=list(regions) or None, requirements=self.text("requirements"), hours=self.text("hours"))
        self.add(employment_type=self._employment_type(title), deadline=self._deadline(), apply_url=self._apply_url())
        self.add(category=self._category(title) or self._category(self.text("duties").partition("\n")[0]) or "other")
        self.add(status=status_of("job", self.entry))
        self._add_pay()
        if len(regions) <= 1:
            self.add_point(regions[0] if regions else None)
        return bool(title)

    def _without_recruiting(self, title: str) -> str:
        """Only before an occupation: what else follows such words is more often the employer."""
        front = self.words.recruiting.match(fold(title))
        rest = title[front.end() :] if front else ""
        return rest if rest and self._category(rest) and not self.words.organisations.search(fold(rest)) else title

    def _employer(self, title: str) -> str | None:
        """A posting that names nobody is the site owner's, unless the site lists other people's postings."""
        entry, words, owner = self.entry, self.words, owner_of(self.entry.page)
        named = self.text("employer").partition("\n")[0]
        if len(named) > _MAX_EMPLOYER or (words.no_name.search(fold(named)) and not words.organisations.search(named)):
            named = ""
        if not self.site.ask(BOARD):
            return named or (owner if owner and key(title) not in key(owner) else self.site.ask(OWNER))
        if owner and entry.page.title.startswith(owner) and words.organisations.search(owner):
            return named or owner
        is_agency = "employer" not in entry.values and name_key(named) == name_key(owner or "")
        return None if is_agency else named  # an agency often declares itself as the employer

    def _employment_type(self, title: str) -> str | None:
        """Labelled, or else in the title, in a badge beside it or in a heading over it."""
        entry, types = self.entry, self.words.employment_types
        if labelled := entry.values.get("employment_type"):
            return next(filter(types.search, lines := labelled.split("\n")), lines[0])
        span = entry.spans.get("title")
        beside = entry.page.lines[max(span.line.index - 1, entry.start) : span.line.index + 4] if span else []
        for line in (*beside, *(layout_of(entry.page).headings_over(span.line) if span else ())):
            found = list(types.finditer(line.folded))
            if found and ((span and line is span.line) or len(key(types.sub("", line.folded))) <= len("募集要項")):
                return line.text[found[0].start() : found[-1].end()]
        named = types.search(title)
        return named[0] if named else entry.stated.get("employment_type")

    def _deadline(self) -> str | None:
        text = fold(self.entry.values.get("deadline", ""))
        if not (dates := dates_in(text, self.entry)):
            return self.entry.stated.get("deadline")
        last = dates[-1] if "~" in text[dates[0].end : dates[-1].start] else dates[0]
        is_open_ended = not last.last and text[last.end :].lstrip().startswith("~")
        return None if is_open_ended else (last.last or last.first).isoformat()

    def _apply_url(self) -> str | None:
        entry, words = self.entry, self.words
        named = (url for _, url in entry.links_called(words.apply))
        values = labels_of(entry.page).between(entry.start, entry.stop) if entry.stop else []
        labelled = (span for value in values if words.apply_label.search(value.label.folded) for span in value.spans)
        under_label = (url for span in labelled for _, url in links_in(span, entry.page))
        return link_of("apply_url", entry) or next(chain(named, under_label), None)

    def _category(self, text: str) -> str | None:
        """By the last word that has one, in the main phrase before any other."""
        text = self.words.plural.sub("", self.words.tracks.sub(" ", fold(text)))
        phrases = (*_QUALIFIER.split(_ASIDE.sub("", text)), text)
        return next((found[-1] for found in map(self.words.table("categories").find, phrases) if found), None)

    def _add_pay(self) -> None:
        entry = self.entry
        written = entry.values.get("salary") or self._unlabelled_pay() or entry.stated.get("salary", "")
        label = entry.values.get("salary_label", "")
        self.add(salary=written)
        if pay := overall(self.locale.salaries.find_salaries(fold(f"{label}\n{written}"))):
            self.add(**dict(zip(_FIGURES, (pay.minimum, pay.maximum, pay.period, pay.currency), strict=True)))
        else:
            self.add(**{name: entry.stated.get(name) for name in _FIGURES})

    def _unlabelled_pay(self) -> str | None:
        """An amount whose own words call it pay. Of a sentence, only the figures and a word that names the period."""
        for line in self.entry.matching(self.words.money):
            for pay in self.locale.salaries.find_salaries(line.folded):
                if pay.is_certain and (pay.term or pay.period in ("hour", "year")):
                    before = line.folded[: pay.start].rstrip(" :")
                    is_named = not pay.term.isascii() and before.endswith(pay.term)
                    start = len(before) - len(pay.term) if is_named else pay.start
                    return line.text[start : None if is_named and len(line.text) <= _MAX_PAY_LINE else pay.end]
        return None
