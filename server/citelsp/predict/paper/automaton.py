"""The finite-state automaton that knows the citations of the paper's Table 1.

    [1]   [Author]   (Author, 1991)   (A, B and C, 1991)   (A, B et al. 1991)   (A, B & C, 1991)

It reads text as a model generates it, so the last word may be unfinished.
"""

import re
from enum import Enum


class Verdict(Enum):
    CITATION = "citation"
    UNDECIDED = "undecided"
    OTHER = "other"


_LEXEME = re.compile(r"\d+[a-z]?|[^\W\d_][\w'’-]*|[^ ]")
_YEAR = re.compile(r"(?:1[6-9]|20)\d\d[a-z]?")
_START_OF_YEAR = re.compile(r"[12]|(?:1[6-9]|20)\d?")
_KEYWORDS = ("and", "et", "al")

_TRANSITIONS: dict[str, dict[str, str]] = {
    "start": {"[": "bracket", "(": "before name"},
    "bracket": {"NUMBER": "number", "NAME": "label"},
    "number": {"]": "end", ",": "before number", "-": "before number", "–": "before number"},
    "before number": {"NUMBER": "number"},
    "label": {"]": "end"},
    "before name": {"NAME": "name"},
    "name": {"NAME": "name", ",": "comma", "and": "before name", "&": "before name", "et": "et"},
    "comma": {"NAME": "name", "and": "before name", "&": "before name", "et": "et", "YEAR": "year"},
    "et": {"al": "al"},
    "al": {".": "al.", ",": "before year", "YEAR": "year"},
    "al.": {",": "before year", "YEAR": "year"},
    "before year": {"YEAR": "year"},
    "year": {")": "end", ";": "end"},  # a semicolon ends the first citation of several
}


def _symbols(lexeme: str, *, may_grow: bool) -> list[str]:
    """What a lexeme is, or can still become."""
    if lexeme[0].isupper():
        return ["NAME"]
    if lexeme[0].isdigit():
        is_year = _YEAR.fullmatch(lexeme) or (may_grow and _START_OF_YEAR.fullmatch(lexeme))
        return ["NUMBER"] * lexeme.isdigit() + ["YEAR"] * bool(is_year)
    return [lexeme, *(keyword for keyword in _KEYWORDS if may_grow and keyword.startswith(lexeme))]


def judge(text: str) -> Verdict:
    """Whether `text` starts with a citation, cannot, or is too short to tell."""
    state = "start"
    for match in _LEXEME.finditer(text):
        moves = _TRANSITIONS[state]
        symbols = _symbols(match[0], may_grow=match.end() == len(text))
        state = next((moves[symbol] for symbol in symbols if symbol in moves), "")
        if not state:
            return Verdict.OTHER
        if state == "end":
            return Verdict.CITATION
    return Verdict.UNDECIDED
