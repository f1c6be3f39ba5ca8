"""Where a venue or an office is, when all that a page gives is its name, a word such as 本社, or nothing.

An extractor adds `ask` to its facts, puts `advise` in its advice, and calls `locate` when it classifies. The
answers come from `address_facts`, which any page of the site may state.
"""

from pipelines.extractors.whereabouts.facts import address_facts
from pipelines.extractors.whereabouts.locator import Whereabouts, advise, ask, locate

__all__ = ["Whereabouts", "address_facts", "advise", "ask", "locate"]
