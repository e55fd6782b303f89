"""Family names, as the prose and a bibliography spell them."""

import re
from functools import lru_cache

from citelsp.reference import squeezed

_PARTICLE = r"(?:v[ao]n|de[nrl]?|della|d[aiou]s?|l[ae]|te[nr]|al|el|bin|zu)"
CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ɏḀ-ỿ]"
SURNAME = rf"(?:(?i:{_PARTICLE}) ){{0,2}}(?:[dl]['’]|[ae]l-)?{CAPITAL}[^\W\d_]*(?:[-–'’][^\W\d_]{{2,}})*"
AND_OTHERS = r",? (?:et\.? ?al\b\.?|(?:and|&) (?:colleagues|co-?workers|co-?authors|collaborators))"

_PARTICLES = re.compile(rf"(?i)^(?:{_PARTICLE}[ -]|d['’])+")


@lru_cache(maxsize=1 << 14)
def spellings(name: str) -> frozenset[str]:
    """Two names are the same if they share one: "van der Maaten" is "Maaten", and "Müller" is "Mueller"."""
    spelt_out = name.translate({ord("ä"): "ae", ord("ö"): "oe", ord("ü"): "ue", ord("ø"): "oe", ord("å"): "aa"})
    return frozenset(squeezed(form) for one in (name, spelt_out) for form in (one, _PARTICLES.sub("", one))) - {""}
