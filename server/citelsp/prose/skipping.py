"""Prose that is listed but not checked, and why."""

import re
from functools import lru_cache

SWITCHED_OFF = "switched off"
NOT_ENGLISH = "not English"
TOO_SHORT = "too short"
HEADING = "heading"
RAW_CODE = "raw code"  # prose in another language's syntax, where a citation of this one would not work

_STATEMENT = r"(?: statements?| section| information| declarations?)?"
_RESULT = r"(?:the )?(?:main )?(?:theorem|lemma|proposition|corollar|claim|result|equation|eq\b)"
# Each default stands for the usual ways to title such a section, or to name its environment.
_KINDS = {
    "abstract": r"(?:\w* ?)abstracts?|abstract ?(?:page|box|long|separate)|highlights|significance statement"
    r"|author summary|plain language summary|zusammenfassung|résumé|resumen",
    "acknowledgements": r"acknowledge?ments?(?: (?:and|&|of) .*)?|.* (?:and|&) acknowledge?ments?|acks?|acknow|thanks",
    "proof": rf"proofs?|(?:ieee|my|sub)proof|pf|proof ?(?:of|sketch|idea)"
    rf"|(?:sketch of )?(?:the )?proofs? of {_RESULT}.*",
    "exercises": r"exercises|solutions to (?:the |selected )?exercises",
    "keywords": r"(?:ieee)?key ?words?|index terms|ccs concepts",
    "references": r"references?(?: cited)?|bibliography|works cited|literature cited",
    "funding": rf"(?:funding|financial (?:support|disclosure)){_STATEMENT}|funding sources?|sources of funding",
    "author contributions": r"(?:(?:credit )?author(?:s|ship|s'|s’|'s|’s)? contributions?|contributorship)"
    + _STATEMENT,
    "competing interests": rf"(?:declarations? of )?(?:competing (?:financial )?interests?|conflicts? of interests?)"
    rf"{_STATEMENT}|declarations? of interests?|disclosures?(?: statement)?",
    "data availability": rf"(?:(?:data|code|software|materials?)(?:,? and |, | )){{1,3}}availability{_STATEMENT}"
    r"|availability of (?:data|code).*",
    "declarations": r"declarations?|declaration of (?:authorship|originality)|ethics (?:approval|declarations?).*",
    "title page": r"title ?page",
    "dedication": r"dedication|epigraph",
    "biography": r"(?:ieee|author )?biograph(?:y|ies)(?:nophoto)?|about the authors?|(?:curriculum )?vitae?",
    "checklist": r"(?:\w+ )?(?:paper|reproducibility) checklist|checklist",
}
DEFAULT_SKIP_SECTIONS = tuple(_KINDS)

_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _KINDS.items()}
_NUMBERING = re.compile(r"^(?:appendix \w{1,2}[.:]? |(?:\d+|[a-z]|[ivx]+)(?:\.\d+)*[.):] |\d+(?:\.\d+)* )")
_LONGEST_TITLE = 200


def _normalised(name: str) -> str:
    return _NUMBERING.sub("", " ".join(name[:_LONGEST_TITLE].casefold().split())).strip(" .:*")


@lru_cache(maxsize=4096)
def reason_to_skip(name: str, skip_sections: tuple[str, ...]) -> str | None:
    """The entry of `skip_sections` that this heading or environment falls under."""
    name = _normalised(name)
    for entry in skip_sections:
        wanted = _normalised(entry)
        if name and (name == wanted or ((pattern := _kind_of(wanted)) and pattern.fullmatch(name))):
            return entry
    return None


def _kind_of(entry: str) -> re.Pattern[str] | None:
    spelling = entry.replace("acknowledgment", "acknowledgement")
    return _PATTERNS.get(spelling) or _PATTERNS.get(spelling + "s") or _PATTERNS.get(spelling.removesuffix("s"))
