"""Family names, as the prose and a bibliography spell them."""

import re
from functools import lru_cache

from citelsp.reference import squeezed

_PARTICLE = r"(?:v[ao]n|de[nrl]?|della|d[aiou]s?|l[ae]|te[nr]|al|el|bin|zu)"
CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ɏḀ-ỿ]"
SURNAME = rf"(?:(?i:{_PARTICLE}) ){{0,2}}(?:[dl]['’]|[ae]l-)?{CAPITAL}[^\W\d_]*(?:[-–'’][^\W\d_]{{2,}})*"
AND_OTHERS = r",? (?:et\.? ?al\b\.?|(?:and|&) (?:colleagues|co-?workers|co-?authors|collaborators))"

_PARTICLES = re.compile(rf"(?i)^(?:{_PARTICLE}[ -]|d['’])+")
_ORDINARY_ENDING = re.compile(r"(?:[st]ion|ment|[ae]nce|ity|ness|ics|ism|ogy|ies|[a-z]{3}(?:ted|sed|ved|hed))$")
_DATES = frozenset(
    """January February March April May June July August September October November December Jan Feb Mar Apr Jun Jul
    Aug Sep Sept Oct Nov Dec Spring Summer Autumn Fall Winter Easter Christmas""".split()
)
# What else stands before a year: other words, products and places.
_NOT_PEOPLE = frozenset(
    """Since In From Until Before After Circa Year Version Figure Table Early Late Mid Born Died Est Class Cohort Wave
    Round Census Survey Act Report Release Update Data Dataset Challenge Panel Phase Study Trial Model Source
    Copyright Windows Office Excel Word Matlab Stata Python Fortran Ubuntu Server Studio Google Microsoft Apple Nature
    Interspeech Africa America Asia Europe Argentina Australia Austria Bangladesh Belgium Brazil Britain Canada Chile
    China Colombia Denmark Egypt England Ethiopia Finland France Germany Ghana Greece Haiti Hungary India Indonesia
    Iran Iraq Ireland Israel Italy Japan Kenya Korea Mexico Nepal Netherlands Nigeria Norway Pakistan Peru Poland
    Portugal Russia Rwanda Scotland Spain Sweden Switzerland Syria Tanzania Thailand Turkey Uganda Ukraine Vietnam
    Wales California Texas Amsterdam Athens Barcelona Beijing Berlin Boston Brussels Cambridge Chicago Copenhagen
    Geneva Glasgow Helsinki Kyoto Lisbon London Madrid Montreal Moscow Oxford Paris Princeton Rio Rome Seoul Stockholm
    Sydney Tokyo Vancouver Vienna Wuhan Springer Wiley Elsevier""".split()
)


@lru_cache(maxsize=1 << 14)
def spellings(name: str) -> frozenset[str]:
    """Two names are the same if they share one: "van der Maaten" is "Maaten", and "Müller" is "Mueller"."""
    spelt_out = name.translate({ord("ä"): "ae", ord("ö"): "oe", ord("ü"): "ue", ord("ø"): "oe", ord("å"): "aa"})
    return frozenset(squeezed(form) for one in (name, spelt_out) for form in (one, _PARTICLES.sub("", one))) - {""}


def is_date_word(word: str) -> bool:
    return word in _DATES


def could_be_surname(name: str) -> bool:
    """By its looks alone."""
    parts = re.split("[ –-]", _PARTICLES.sub("", name))
    is_shaped = all(
        len(part) > 1 and re.sub(r"^(?:Ma?c|Fitz|D[aei]|L[ae]|O['’])?.", "", part).islower() for part in parts
    )
    return is_shaped and name not in _DATES | _NOT_PEOPLE and not _ORDINARY_ENDING.search(name)
