"""Maths is cut out unread: inline it is one word, and displayed it is a pause that a sentence may run through."""

import re

from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import SOFT_NEWLINE, Cursor
from citelsp.formats.latex.vocabulary import pairs
from citelsp.prose.paragraph import MATHS
from citelsp.prose.typed_citations import RAISED_NUMBERS

_TEXT_WITHIN = r"\\(?:text[a-z]*|[mh]box|intertext)\s*\{(?:[^{}\n]++|\{[^{}\n]*+\})*+\}"
_COMMON = rf"{_TEXT_WITHIN}|%[^\n]*|{SOFT_NEWLINE}|\\(?=\n)"
_DOLLAR = re.compile(rf"((?:[^$\\%\n]++|{_COMMON}|\\.)*+)\$")
_DOLLARS = re.compile(rf"\$((?:[^$\\%\n]++|{_COMMON}|\\.|\$(?!\$))*+)\$\$")
_ROUND = re.compile(rf"((?:[^\\%\n]++|{_COMMON}|\\[^()\n])*+)\\\)")
_SQUARE = re.compile(rf"((?:[^\\%\n]++|{_COMMON}|\\[^\[\]\n])*+)\\\]")
_REST_OF_LINE = re.compile(r"(?:[^\n\\%]++|\\(?![a-zA-Z]*cite)[^\n])*+")
_SECOND_DOLLAR = re.compile(r"\$")

_SIGNS = pairs(r"\times=× \pm=± \sim=∼ \approx=≈ ^\circ=° \mu=μ \leq=≤ \le=≤ \geq=≥ \ge=≥ \%=%")
_SIGN = re.compile(r"\^?\\[a-z]+|\\%")
_SPACING = re.compile(r"\\[,;:! ]|[\s{}~]")
_PLAIN = re.compile(r"[-+<>∼≈≤≥±]?(?:\d+(?:[.,]\d+)*(?:[-–±×/]\d+(?:\.\d+)?)?)?[%°×]?|μ|[_^]\d+")
_RAISED = re.compile(r"(?:\{\})?\^(\d|\{.*\})")
_FONT = re.compile(r"\\(?:text[a-z]*|math[a-z]{2}|mbox|rm|bf)\b")
_LONGEST_PLAIN = 30
_TRAILING = re.compile(
    r"(?:\s|[{}&~]|\\[\\,;:! ]|\\(?:q?quad|nonumber|notag|qedhere|qed)\b|\\(?:label|tag\*?|end)\{[^{}]*\}|%[^\n]*)*+"
)
_PUNCTUATION = re.compile(r"\\(?:right|left|[bB]igg?[lr]?)\s*\.|\\.|%[^\n]*|([.,;])")


def maths_word(formula: str) -> str:
    """A plain number or sign reads as itself, and all else as a placeholder."""
    if len(formula) > _LONGEST_PLAIN:
        return MATHS
    formula = _SPACING.sub("", formula)
    formula = _SIGN.sub(lambda sign: _SIGNS.get(sign[0], sign[0]), formula)
    return formula.lstrip("_^") if _PLAIN.fullmatch(formula) else MATHS


def raised_numbers(formula: str) -> str:
    """Those of a formula that is only a superscript."""
    raised = _RAISED.fullmatch(formula)
    return numbers_in(_FONT.sub("", raised[1])) if raised else ""


def numbers_in(superscript: str) -> str:
    numbers = _SPACING.sub("", superscript[:200]).replace("--", "–")
    return numbers if RAISED_NUMBERS.fullmatch(numbers) else ""


def final_punctuation(formula: str) -> str:
    tail = formula[-200:]
    marks = [match for match in _PUNCTUATION.finditer(tail) if match[1]]
    return next((mark[1] for mark in marks[-4:] if _TRAILING.fullmatch(tail, mark.end())), "")


def inline(reader: Reader, cursor: Cursor, formula: Cursor | None) -> None:
    raw = formula.raw if formula else MATHS
    if formula and raw.startswith("^") and "cite" in raw:  # a citation raised by hand
        first = len(reader.out.events)
        reader.skim(formula)
        reader.out.restate_citations(first, *cursor.span)
        return
    if numbers := raised_numbers(raw):
        reader.out.raised(numbers, *cursor.span)
        return
    if formula and "cite" in raw:
        reader.skim(formula)
    stop = raw[-1] if raw.endswith((".", ",")) and final_punctuation(raw) else ""
    if word := maths_word(raw.removesuffix(stop)):
        reader.out.symbol(word, *cursor.span)
    if stop:
        reader.out.atom(stop, *cursor.span)


def display(reader: Reader, cursor: Cursor, formula: Cursor) -> None:
    raw, first = formula.raw, len(reader.out.events)
    if "cite" in raw or "\\input" in raw or "\\footnote" in raw:
        reader.skim(formula)
        if not reader.out.is_blank:
            start = cursor.span[0]
            reader.out.restate_citations(first, start, start)
    reader.out.display(*cursor.span, final_punctuation(raw))


def _delimited(reader: Reader, cursor: Cursor) -> None:
    closed = _ROUND if cursor.command == "(" else _SQUARE
    if cursor.command == "$$":
        closed = _DOLLARS if cursor.peek(_SECOND_DOLLAR) else _DOLLAR
    match = cursor.take(closed)
    formula = Cursor(cursor.source, *match.span(1)) if match else None
    if closed in (_DOLLARS, _SQUARE):
        display(reader, cursor, formula or cursor.rest_of_paragraph())
        return
    if formula is None:
        cursor.take(_REST_OF_LINE)
    inline(reader, cursor, formula)


def _ensure_maths(reader: Reader, cursor: Cursor) -> None:
    inline(reader, cursor, cursor.argument("m"))


HANDLERS: dict[str, Handler] = {**dict.fromkeys(("$$", "(", "["), _delimited), "ensuremath": _ensure_maths}
