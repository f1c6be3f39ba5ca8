"""Job postings: anchored on labelled values, and titled from the headings around them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pipelines.extractors import whereabouts
from pipelines.extractors.jobs import employers
from pipelines.extractors.jobs.fields import DUTIES, SALARY_LABEL
from pipelines.extractors.jobs.survey import JobSurvey
from pipelines.extractors.jobs.words import words_for
from pipelines.locales.salary import overall
from pipelines.text import fold

if TYPE_CHECKING:
    from collections.abc import Iterable

    from pipelines.locales import Locale
    from pipelines.reading.contract import Advice, Facts, LearnedPath, Observation, Scene, Tallies


class JobExtractor:
    def survey(self, scene: Scene) -> JobSurvey:
        return JobSurvey(scene)

    def advise(self, facts: Facts, site: Tallies) -> Advice:
        return employers.advise(facts, site) | {"whereabouts": whereabouts.advise(facts, site)} if facts else {}

    def classify(self, observations: list[Observation], scene: Scene, advice: Advice) -> None:
        locale = scene.page.locale
        if not (locale and observations):
            return
        locations = {observation.fields.get("location") or "" for observation in observations}
        # On a job board, 本社 and an omitted location are not the site's own address.
        located = whereabouts.locate(locations, scene, {} if advice[employers.BOARD] else advice["whereabouts"])
        for observation in observations:
            fields = observation.fields
            fields["regions"] = list(located[fields.get("location") or ""].regions) or None
            fields["category"] = _category(locale, fields.get("title") or "", fields.pop(DUTIES, None) or "")
            label = fields.pop(SALARY_LABEL, None) or ""
            fields.update(_pay(locale, f"{label}\n{fields['salary']}") if fields.get("salary") else {})

    def learned_paths(self, site: Tallies) -> Iterable[LearnedPath]:
        """None: a title's path is voted on within its page, and carrying it to others gains nothing."""
        return ()


def _category(locale: Locale, title: str, duties: str) -> str:
    """By the title; by the first line of the duties where the title is as vague as 総合職 or 正社員."""
    words, title = words_for(locale), fold(title)
    is_vague = not words.is_occupation(title) or words.is_only_staff(title) or words.find("vague_occupations", title)
    return words.category(title) or (is_vague and words.category(fold(duties))) or "other"


def _pay(locale: Locale, text: str) -> dict[str, Any]:
    salary = overall(locale.salaries.find_salaries(fold(text)))
    if not salary:
        return {}
    return {
        "salary_min": salary.minimum,
        "salary_max": salary.maximum,
        "salary_period": salary.period,
        "currency": salary.currency,
    }
