"""The parts of an address: a street, then units and a city, then an ending of region and postal code."""

import re

from pipelines.locales.en.addresses.areas import CITY_WORD, REGION
from pipelines.locales.en.addresses.words import one_of

ZIP_CODE = r"\d{5}(?:-\d{4})?"
CANADIAN_CODE = r"[A-Z]\d[A-Z][ ]?\d[A-Z]\d"
BRITISH_CODE = r"[A-Z]{1,2}\d[A-Z\d]?[ ]\d[A-Z]{2}"

_GAP = r"(?:,?[ ][-|•·][ ]|[,.]?[ ]|,)"
_DIRECTION = rf"(?:[NS]\.[EW]\b|{one_of('directions')})\.?"
_NOT_A_NAME = rf"{one_of('not_names')}|{one_of('months')}\.?,? \d"
_NAME_WORD = rf"(?:(?=[A-ZÀ-Þ])(?!{_NOT_A_NAME})[\w'’-]{{1,25}}+(?:(?<!\w{{4}})\.)?|\d{{1,3}}(?i:st|nd|rd|th)\b)"
_NAME = rf"{_NAME_WORD}(?: (?:(?:of|the|de|del|la) ){{0,2}}{_NAME_WORD}){{0,4}}"
_TYPE = rf"(?:(?P<sure_type>{one_of('street_types')})|(?=[A-Z]){one_of('doubtful_street_types')})"
# Village Center Circle has two types; in Oak Ave St. Louis, the second starts the city.
_SECOND_TYPE = rf"(?:\.? (?=[A-Z]){one_of('street_types', 'doubtful_street_types')}(?!\.? [A-Z][a-z]+,))?"
_ABBREVIATION_DOT = r"(?:(?<!\w{5})(?<!Road|Lane)(?<!Way)\.)?"
_UNIT_WORD = one_of("units")
_POST_DIRECTION = rf"(?:,? (?=[A-Z]){_DIRECTION}(?=$|[,.;)]| [^A-Z]| {_UNIT_WORD})|,? [NS]\.?[EW]\b\.?| [NSEW]\b\.?)?"
_ROUTE = r"(?:(?:u\.?s\.?|state|county|old) )?(?:highway|hwy\.?|route|rte?\.?|road)"
_HIGHWAY = rf"(?i:{_ROUTE}|loop|us|sr|fm|cr|i|interstate)[- ]\d{{1,4}}[A-Z]?\b"

HOUSE = re.compile(
    r"""(?=[\dPOTNSW])(?<![\w$#/.+-])(?<!\d[:,])
    (?: (?P<box>P\.?\ ?O\.?\ ?(?i:box)\ \d{1,6}\b)
      | (?:[1-9]\d{0,5}(?:-\ ?\d{1,5}|-?[A-Za-z]|\ 1/2)?|One|Two|Three|[NSW]\d{1,3}[NSW]\d{1,5})\ (?=[A-Z\d])
    )""",
    re.X,
)
TYPED_STREET = re.compile(
    rf"(?P<direction>{_DIRECTION} )?(?:(?P<highway>{_HIGHWAY})|Avenue (?:[A-Z]\b|of the {_NAME_WORD})"
    rf"|(?:{_NAME}? |(?=Broadway)){_TYPE}{_SECOND_TYPE}{_ABBREVIATION_DOT}){_POST_DIRECTION}"
)
UNTYPED_STREET = re.compile(
    rf"(?P<direction>{_DIRECTION} )?(?:\d{{1,5}} {_DIRECTION}|{_NAME_WORD}(?: (?!{_UNIT_WORD}){_NAME_WORD}){{0,4}})"
)
UNIT = re.compile(
    rf"""{_GAP}\(?(?: (?:{_UNIT_WORD}\.?\ ?\#?|\#\ ?)(?:[A-Z]{{0,2}}-?\d[\w-]{{0,8}}|[A-Z]\b)
               | (?:\d{{1,3}}(?i:st|nd|rd|th)|[A-Z][a-z]+)\ (?i:floor|flr?\b\.?|level)(?!\ \d+\b(?<!\d{{5}}))
    )(?:(?<=\w)\)(?=,|$))?""",
    re.X,
)
ENDING = re.compile(
    rf"""(?:,\ ?|\ )(?:
        (?P<region>{REGION}|[A-Z][A-Za-z](?=\.?\ ?\d{{5}}))(?P<dot>(?<=\.[A-Z])\.)?
        (?:\.?,?\ ?(?P<code>{ZIP_CODE}|{CANADIAN_CODE})\b|(?!\ [A-Z][a-z]+,|\ \d{{1,4}}\b|,?\ {REGION}))
      | (?P<british>{BRITISH_CODE})\b | (?P<zip>{ZIP_CODE})(?![\w-]|\ [A-Z][a-z]*[.,]?\ [A-Z])
    )""",
    re.X,
)
# A city with no region after it counts only where nothing else follows.
BARE_CITY = re.compile(rf", (?P<city>{CITY_WORD}(?: {CITY_WORD}){{0,2}})(?=$|\.?$|\)| \d+\w\w Fl)")
# Between a street and its ending, these show that the two do not belong together.
PROSE = re.compile(
    rf"(?<![\w'’.-])(?!{one_of('joiners')})[a-z]|[:;!?@$]|\d{{3}}[-.) ]{{1,3}}\d{{3}}[-. ]\d{{4}}|[a-z]{{5}}\. "
)
PART_BREAK = re.compile(r" ?[,|•·] ?| - ")
