"""How the author writes a citation, and the text of a new one."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from citelsp.errors import CitelspError
from citelsp.prose.sentence import Language, Sentence

_PANDOC = "[@]"
_SETTING = re.compile(
    r"(?P<stop>\.?)(?P<space>~|\\,|\\ | |)"
    r"(?:\\?(?P<command>[A-Za-z]*[Cc]ite[A-Za-z]*)(?:\{\})?|(?P<markdown>\[@\]|\{(?:foot)?cite(?::[a-z]+)?\})(?:``)?)"
)
_SPACE_BEFORE = re.compile(r"(~|\\,|\\ |\s|)\Z")
# The commands that print a whole citation as an aside. Others print a part, or need the author's own brackets.
_ASIDES = frozenset(
    {"cite", "citep", "parencite", "autocite", "footcite", "smartcite", "supercite", "footfullcite", "upcite"}
    | {"sidecite", _PANDOC, "{cite}", "{cite:p}", "{cite:ps}", "{footcite}", "{footcite:p}", "{footcite:ps}"}
)
# For an author who has so far cited only in running text.
_ASIDE_FOR = {
    **dict.fromkeys(("citet", "citealt", "citealp"), "citep"),
    **{"textcite": "autocite", "@": _PANDOC, "{cite:t}": "{cite:p}", "{footcite:t}": "{footcite:p}"},
}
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

    def after(self, character: str) -> "Style":
        """Directly after some characters, Markdown would read a bracket as an image, a link or a footnote."""
        return self._replace(space=" ") if self.language == "markdown" and character in "!]^\\)}`$" else self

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


class Habit(NamedTuple):
    style: Style
    # How much it says of the way to write a new aside: 2 it is one, 1 it serves as a noun, 0 it is a narrative form.
    weight: int


def habits(sentences: Iterable[Sentence], source: str) -> Counter[Habit]:
    """Count the ways in which a file writes its citations."""
    counted: Counter[Habit] = Counter()
    for sentence in sentences:
        for citation in sentence.wording.citations:
            if citation.keys:
                start = sentence.base + citation.start
                before, is_wrapped = (
                    source[max(start - 2, 0) : start],
                    not source.startswith(citation.command, start + 1),
                )
                if habit := _habit(
                    citation.command, before, is_wrapped, citation.grammatical, citation.after_punctuation
                ):
                    counted[habit] += 1
    return counted


@lru_cache(maxsize=4096)
def _habit(written: str, before: str, is_wrapped: bool, grammatical: bool, after_punctuation: bool) -> Habit | None:
    command = re.sub("cites$", "cite", written.lower())
    style = Style(_ASIDE_FOR.get(command, command), _SPACE_BEFORE.findall(before)[0], after_punctuation)
    if style.command not in _ASIDES:
        return None
    usual_space = "~" if style.language == "latex" else " "
    if style.space.isspace():
        style = style._replace(space=" ")
    elif not style.space and not after_punctuation:
        # No space shows after a bracket, or before the author's own macro that brings one along.
        if grammatical or before[-1:] in "([{" or (is_wrapped and style.language == "latex"):
            return Habit(style._replace(space=usual_space), int(command in _ASIDES))
    elif style.language == "markdown" and style.space:
        style = style._replace(space=usual_space)
    return Habit(style, 0 if command not in _ASIDES else 1 if grammatical else 2)


def learn_style(counted: Counter[Habit], fallback: Style) -> Style:
    """The commonest command, side of the punctuation and space; `fallback` where the manuscript shows none."""
    habits = [habit for habit in counted if habit.style.language == fallback.language]
    if not habits:
        return fallback
    weight = max(habit.weight for habit in habits)
    habits = [habit for habit in habits if habit.weight == weight]
    for field in ("command", "after_punctuation", "space"):
        votes: Counter[object] = Counter()
        for habit in habits:
            votes[getattr(habit.style, field)] += counted[habit]
        winner = max(votes, key=lambda choice: (votes[choice], choice == getattr(fallback, field)))
        habits = [habit for habit in habits if getattr(habit.style, field) == winner]
    # A narrative citation never follows the full stop, so it cannot gainsay packages that ask for superscripts.
    return fallback if weight < 2 and fallback.after_punctuation else habits[0].style
