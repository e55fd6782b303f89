"""How the author writes a citation, and the text of a new one."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citelsp.errors import CitelspError
from citelsp.prose.sentence import TYPED, Language, Sentence

_PANDOC = "[@]"
_SETTING = re.compile(
    r"(?P<stop>\.?)(?P<space>~|\\,|\\ | |)"
    r"(?:\\?(?P<command>[A-Za-z]*[Cc]ite[A-Za-z]*)(?:\{\})?|(?P<markdown>\[@\]|\{(?:foot)?cite(?::[a-z]+)?\})(?:``)?)"
)
_SPACE_BEFORE = re.compile(r"(~|\\,|\\ |\s|)\Z")
# These print a part of a citation, or a bare one for use inside the author's own brackets.
_PARTIAL = re.compile(
    r"author|year|title|date|url|num|text|alt|alp|alias|online|full|field|name|list|vol|nocite|citen$|^shortcite$"
    r"|NP$|cite[tAN]s?$|:c?ts?\b|label",
    re.IGNORECASE,
)
# TeX takes these for syntax, and BibTeX ends a key at a comma or a space.
_LATEX_KEY = re.compile(r"(?!.*\^\^)[^\s,{}%#\\~]+")
_ROLE_KEY = re.compile(r"[^\s,;`{}]+")
# Pandoc's manual: punctuation may stand only singly and inside a key, unless the key is in braces.
_PANDOC_KEY = re.compile(r"\w+(?:[:.#$%&\-+?~/]\w+)*")
_QUOTED_PANDOC_KEY = re.compile(r"[^\s{}\[\];`<>\\]+")


class Style(NamedTuple):
    command: str  # as in `Citation.command`: "citep", "[@]" or "{cite:p}"
    space: str  # between the word and the citation
    after_punctuation: bool = False

    @property
    def language(self) -> Language:
        return "markdown" if self.command[0] in "[{" else "latex"

    def holds(self, key: str) -> bool:
        """Whether the key can be written at all, with quoting where the syntax has it."""
        pattern = _LATEX_KEY if self.language == "latex" else _ROLE_KEY
        return key.isprintable() and bool((_QUOTED_PANDOC_KEY if self.command == _PANDOC else pattern).fullmatch(key))

    def written(self, keys: Sequence[str]) -> str:
        """The keys as they stand inside a citation: `a,b` or `@a; @b`."""
        for key in keys:
            if not self.holds(key):
                raise CitelspError(f"The key {key!r} cannot be written in a citation; rename it in the bibliography.")
        if self.command != _PANDOC:
            return ",".join(keys)
        return "; ".join(f"@{key}" if _PANDOC_KEY.fullmatch(key) else f"@{{{key}}}" for key in keys) or "@"

    def citation(self, keys: Sequence[str] = ()) -> str:
        """What a fix inserts. Its last character closes it, so the cursor belongs just before that."""
        written = self.written(keys)
        if self.command == _PANDOC:
            return f"{self.space}[{written}]"
        if self.language == "markdown":
            return f"{self.space}{self.command}`{written}`"
        return f"{self.space}\\{self.command}{{{written}}}"

    def __str__(self) -> str:
        """As the citationStyle setting would say it."""
        return "." * self.after_punctuation + self.citation()


def read_style(setting: str) -> Style | None:
    """Only a citation command is accepted, so that a project's settings cannot make a fix insert other code."""
    match = _SETTING.fullmatch(setting)
    if match is None or match["command"] == "nocite":
        return None
    if match["markdown"]:
        return Style(match["markdown"], " " if match["space"] or not match["stop"] else "", bool(match["stop"]))
    name_only = setting == match["command"]
    return Style(match["command"], "~" if name_only else match["space"], bool(match["stop"]))


def habits(sentences: Iterable[Sentence], source: str) -> Counter[Style]:
    """Count the ways in which a file writes the citations that are asides, as a new one will be."""
    counted: Counter[Style] = Counter()
    for sentence in sentences:
        for citation in sentence.wording.citations:
            if citation.command == TYPED or citation.narrative or citation.command == "@" or not citation.keys:
                continue
            start = sentence.base + citation.start
            space = _SPACE_BEFORE.search(source[max(start - 2, 0) : start])
            written = space[1] if space else ""
            counted[Style(citation.command, " " if written.isspace() else written, citation.after_punctuation)] += 1
    return counted


def learn_style(counted: Counter[Style], fallback: Style) -> Style:
    """The commonest command, side of the punctuation and space; `fallback` where the manuscript shows none."""
    usable = [(style, count) for style, count in counted.items() if _insertable(style, fallback.language)]
    if not usable:
        return fallback
    for field in ("command", "after_punctuation", "space"):
        votes: Counter[object] = Counter()
        for style, count in usable:
            votes[getattr(style, field)] += count
        winner = max(votes, key=lambda choice: (votes[choice], choice == getattr(fallback, field)))
        usable = [(style, count) for style, count in usable if getattr(style, field) == winner]
    return usable[0][0]


def _insertable(style: Style, language: Language) -> bool:
    known = read_style(style.command) is not None
    return known and style.language == language and not _PARTIAL.search(style.command)
