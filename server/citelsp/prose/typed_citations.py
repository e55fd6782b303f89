"""Citations typed by hand: [12], (Name et al., 2020), Name (2020) and raised numbers."""

import re
from collections.abc import Iterator

from citelsp.prose.marks import OPAQUE, RAISED

NUMBERED = r"\[[1-9]\d{0,2}(?:\s?[,;–—-]+\s?[1-9]\d{0,2}){0,30}(?:,\s?(?:pp?|[Cc]h|[Ss]ec|[Tt]hm)\.[^\[\]]{1,16})?\]"
_YEAR = r"(?:(?:1[6-9]|20)\d\d[a-z]?(?![\d.%]\d|\d)|in press|forthcoming|n\.d\.)"
_NAME = r"(?<![\w'’-])(?P<name>[A-ZÀ-ÞĀ-ſ][\w'’-]{1,40})(?:,?\set\.?\sal\.?|\sand\scolleagues)?"
AUTHOR_YEAR = rf"\([^()]{{0,300}}?\b(?:[A-ZÀ-ÞĀ-ſ][\w'’-]{{1,40}}|al\.?),?\s{_YEAR}(?:[,:][\dp. –-]{{1,16}})?\)"
_INITIALS = r"\s\[[A-Z]{2,10}\]"  # (World Health Organization [WHO], 2020)
_IN_BRACKETS = re.compile(rf"[(\[](?:{_INITIALS}|[^()\[\]]){{6,400}}[)\]]")
_NAME_AND_YEAR = re.compile(rf"{_NAME}(?:{_INITIALS})?,?\s{_YEAR}(?:/\d{{4}})?\s?(?:[,;:)\]]|and\b|pp?\.)")
_TITLE_AND_YEAR = re.compile(rf"[(\[;] ?[“\"][A-Z][^“”\"]{{5,200}}[”\"],?\s{_YEAR}")  # a work without an author
_NARRATIVE = re.compile(rf"{_NAME}\s?[(\[]{_YEAR}(?:[,;:][^()\[\]]{{0,30}})?[)\]]")
_NUMBERED = re.compile(NUMBERED)
_INTERVAL = re.compile(r"(?:\b(?:range|interval|array|vector|list|shape|size)s?(?:\s(?:of|is))?|[=∈×])\s?$")
_WORTH_A_LOOK = re.compile(r"[(\[]")
# Capitalised words that stand before a year without being an author.
_DATE_WORDS = frozenset(
    """January February March April May June July August September October November December Jan Feb Aug Sept Oct Nov
    Dec Spring Summer Autumn Fall Winter Since In From Until Before After Circa Year Version Figure Table
    AD CE""".split()
)
RAISED_NUMBERS = re.compile(r"[\[(]?[1-9]\d{0,2}(?:\s?[,;–—-]+\s?[1-9]\d{0,2}){0,30}[\])]?")
_RAISED = re.compile(rf"{RAISED}[^{OPAQUE}]*{OPAQUE}|[¹²³⁴-⁹][⁰¹²³⁴-⁹]{{0,2}}(?:[,˒⁻–-][¹²³⁴-⁹][⁰¹²³⁴-⁹]{{0,2}})*")
_AFTER_PUNCTUATION = re.compile(rf"(?:[^\W\d]|\d\d|[)\]%”’\"{OPAQUE}])[.,;:?!][”’\")]?\Z")
_AFTER_WORD = re.compile(r"(?:[a-z]{3}|[%”]|[A-Za-z]{2}\))\Z")
_AFTER_ANY_WORD = re.compile(r"(?:[^\W\d]{2}|[)%”’]|\b(?:19|20)\d\d|[A-Z]-?\d{1,2})\Z")
_AFTER_UNIT = re.compile(
    r"(?:met(?:re|er)|\b(?:inch|mile|yard|foot|feet|pixel|second|arcsec|arcmin|degree|unit"
    r"|sec|min|deg|rad|mol|kpc|pix|mas|sin|cos|tan|log|chi|eta|rho|tau|phi|psi|adj))e?s?\Z"
)


def find_raised_citations(text: str) -> Iterator[tuple[int, int]]:
    """Not powers, which are small and follow a unit or a symbol, nor an isotope's number, which a letter follows."""
    for raised in () if text.isascii() else _RAISED.finditer(text):
        start, end = raised.span()
        before, is_small = text[max(0, start - 12) : start], raised[0].strip(RAISED + OPAQUE) in ("1", "2", "3", *"¹²³")
        if text[end : end + 3].strip()[:1] in ("", *".,;:"):
            before = before.rstrip()
        if not text[end : end + 1].isalnum() and (
            _AFTER_PUNCTUATION.search(before)
            or ((_AFTER_WORD if is_small else _AFTER_ANY_WORD).search(before) and not _AFTER_UNIT.search(before))
        ):
            yield start, end


def find_typed_citations(text: str) -> Iterator[tuple[int, int]]:
    if not _WORTH_A_LOOK.search(text):
        return
    for match in _NUMBERED.finditer(text):
        if not _INTERVAL.search(text, max(0, match.start() - 16), match.start()):
            yield match.span()
    for match in _IN_BRACKETS.finditer(text):
        names = (author["name"] for author in _NAME_AND_YEAR.finditer(match[0]))
        if not _DATE_WORDS.issuperset(names) or _TITLE_AND_YEAR.search(match[0]):
            yield match.span()
    for match in _NARRATIVE.finditer(text):
        if match["name"] not in _DATE_WORDS:
            yield match.span()
