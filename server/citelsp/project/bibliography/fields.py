"""The values of BibTeX fields as plain text."""

import re
from collections.abc import Iterator
from functools import lru_cache

from citelsp.formats.latex.commands import latex_to_text

_MARKUP = re.compile(r"[\\$~`]|--|''")
_BARE_PERCENT = re.compile(r"(?<!\\)[%&#]")
_MATHS = re.compile(r"(?<!\\)\$([^$]{1,80})\$|\\\((.{1,80}?)\\\)|\\ensuremath\s*\{(\\?\w+)\}")
_MATHS_MARKUP = re.compile(r"(?<!\\)[_^]|\\(?:math[a-z]+|operatorname|text)\b")
_BRACE = re.compile(r"(?<!\\)[{}]")
_NO_BRACES = str.maketrans("", "", "{}")
_AND = re.compile(r"[{}]|\sand\s", re.IGNORECASE)
_COMMA = re.compile(r"[{}]|(?<!\\),")
_SPACE = re.compile(r"[{}]|(?<!\\)[\s~]")
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_SUFFIXES = frozenset({"jr", "jr.", "sr", "sr.", "ii", "iii"})


def plain(latex: str) -> str:
    if not _MARKUP.search(latex):
        return " ".join(latex.translate(_NO_BRACES).split())
    # Abstracts are pasted in as they are, and a % there is no comment.
    latex = _BARE_PERCENT.sub(r"\\\g<0>", " ".join(latex.split()))
    # Maths in a title is short and part of a name (α Centauri, CO2), so it is read as text.
    latex = _MATHS.sub(lambda maths: "{" + _MATHS_MARKUP.sub("", maths[1] or maths[2] or maths[3]) + "}", latex)
    return " ".join(latex_to_text(latex).split())


def first_year(date: str) -> str:
    return year[0] if (year := _YEAR.search(date)) else ""


def balanced(latex: str) -> bool:
    """It can stand between braces: BibTeX counts escaped braces too, and other readers do not."""
    for braces in (_BRACE.findall(latex), re.findall("[{}]", latex)):
        depth = 0
        for brace in braces:
            depth += 1 if brace == "{" else -1
            if depth < 0:
                return False
        if depth:
            return False
    return not latex.endswith("\\")


def family_names(names: str) -> tuple[str, ...]:
    """The family names in a BibTeX list of names. "and others" is kept, as the name "others"."""
    return tuple(family for name in _split_outside_braces(names, _AND) if (family := _family_name(name)))


def full_names(names: str) -> list[dict[str, str]]:
    """As CSL has them."""
    people = []
    for name in _split_outside_braces(names, _AND):
        family, (first, *rest) = _family_name(name), list(_split_outside_braces(name, _COMMA)) or [""]
        if "family=" in name:
            rest = [part[6:] for part in (first, *rest) if part.startswith("given=")]
        given = plain(rest[-1]) if rest else plain(first).rpartition(family or " ")[0]
        if family != "others":
            people.append({"family": family, "given": given, "suffix": plain(rest[0]) if rest[1:] else ""})
    return people


@lru_cache(maxsize=8192)
def _family_name(name: str) -> str:
    first, *rest = list(_split_outside_braces(name, _COMMA)) or [""]
    if "family=" in name:  # biblatex's extended form
        return next((plain(part[7:]) for part in (first, *rest) if part.startswith("family=")), "")
    if rest:
        return plain(first)
    words = list(_split_outside_braces(first, _SPACE))
    if len(words) > 1 and words[-1].lower() in _SUFFIXES:
        words.pop()
    # The family name starts at a particle such as "van", else it is the last word.
    start = next((index for index, word in enumerate(words) if word[0].islower()), len(words) - 1)
    return plain(" ".join(words[start:]))


def _split_outside_braces(text: str, separator_or_brace: re.Pattern[str]) -> Iterator[str]:
    depth = start = 0
    for mark in separator_or_brace.finditer(text):
        if mark[0] in ("{", "}"):
            depth += 1 if mark[0] == "{" else -1
        elif depth <= 0:
            if part := text[start : mark.start()].strip():
                yield part
            start = mark.end()
    if part := text[start:].strip():
        yield part
