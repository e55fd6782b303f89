"""How the author writes a citation, and the text of a new one. Each format has a subclass of `Style`."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from citelsp.errors import CitelspError
from citelsp.prose.placement import Placement
from citelsp.prose.reminders import is_placeholder_key
from citelsp.prose.sentence import Citation, Sentence

SETTING_START = r"(?P<stop>\.?)(?P<space>~|\\,|\\ | |)"
_SPACE_BEFORE = re.compile(r"(~|\\,|\\ |\s|)\Z")


class Filling(NamedTuple):
    start: int
    end: int
    text: str
    cursor: int  # within the text


@dataclass(frozen=True)
class Style(ABC):
    command: str  # as in `Citation.command`: "citep", "[@]" or "{cite:p}"
    space: str  # between the word and the citation
    after_punctuation: bool = False
    wrapping: tuple[str, str] = ("", "")  # what the author puts round it, such as brackets

    spaces: ClassVar[tuple[str, ...]] = (" ",)  # the usual one first
    # The commands that print a whole citation as an aside. Others print a part, or need the author's own brackets.
    asides: ClassVar[tuple[str, ...]]
    aside_for: ClassVar[Mapping[str, str]]  # for an author who has so far cited only in running text

    @classmethod
    @abstractmethod
    def from_setting(cls, setting: str) -> "Style | None":
        """Only a citation command is accepted, so that a project's settings cannot make a fix insert other code."""

    @abstractmethod
    def holds(self, key: str) -> bool:
        """Whether the key can be written at all, with quoting where the syntax has it."""

    @abstractmethod
    def citation(self, keys: Sequence[str] = ()) -> str:
        """What a fix inserts. The cursor belongs `tail` characters before its end."""

    @abstractmethod
    def fill(self, source: str, citation: Citation, keys: Sequence[str]) -> Filling:
        """Only the reminder or the gap is replaced, so that real keys and page numbers beside it stay."""

    def annotated(self, keys: Sequence[str], before: str, after: str) -> str | None:
        """As `citation`, with notes in this format's markup, such as "see" and "p. 3". None if it cannot hold them."""
        return None

    def narrative(self, keys: Sequence[str], after: str = "") -> str | None:
        """What prints as "He et al. (2016)" in running text. None if the style has no such form."""
        return None

    def written(self, keys: Sequence[str]) -> str:
        """The keys as they stand inside a citation."""
        for key in keys:
            if not self.holds(key):
                raise CitelspError(f"The key {key!r} cannot be written in a citation; rename it in the bibliography.")
        return ",".join(keys)

    @property
    def tail(self) -> int:
        return 1 + len(self.wrapping[1])

    def placed(self, source: str, sentence: Sentence, placement: Placement) -> tuple[int, "Style"]:
        """The offset at which a citation goes, and how it must be written there."""
        return placement.after_punctuation if self.after_punctuation else placement.insert_at, self

    @classmethod
    def wrapping_of(cls, source: str, start: int, end: int) -> tuple[int, tuple[str, str]]:
        """What the author has put round the citation at this span, and where that starts."""
        return start, ("", "")

    def given(self, usual: "Style", only_narrative: bool) -> "Style":
        """This style, learned from citations, with what the packages say in `usual`."""
        return self

    def __str__(self) -> str:
        """As the citationStyle setting would say it."""
        return "." * self.after_punctuation + self.citation()


def reminder_span(source: str, citation: Citation) -> tuple[int, int] | None:
    for key in citation.keys:
        if key and is_placeholder_key(key):
            alone = re.compile(rf"(?<![^\s,;@{{`]){re.escape(key)}(?![^\s,;}}\]`.])")
            # From the keys on, since a note before them may say TODO as well.
            if match := alone.search(source, citation.keys_span.start, citation.end):
                return match.span()
    return None


class Habit(NamedTuple):
    style: Style
    # How much it says of the way to write a new aside: 2 it is one, 1 it serves as a noun, 0 it is a narrative form.
    weight: int


def habits(kind: type[Style], sentences: Iterable[Sentence], source: str) -> Counter[Habit]:
    """Count the ways in which a file writes its citations."""
    seen: Counter[tuple[str, str, tuple[str, str], bool, bool, bool]] = Counter()
    for sentence in sentences:
        reach = -1  # of what is wrapped together with the citation before
        for citation in sentence.wording.citations:
            start, end, command = sentence.base + citation.start, sentence.base + citation.end, citation.command
            if start <= reach:
                reach = end + 5
            elif not all(map(is_placeholder_key, citation.keys)):
                in_macro = source.startswith("\\", start) and not source.startswith(command, start + 1)
                start, wrapping = kind.wrapping_of(source, start, end)
                before, reach = source[max(start - 2, 0) : start], end + 5 if wrapping[0] else -1
                seen[command, before, wrapping, in_macro, citation.grammatical, citation.after_punctuation] += 1
    counted: Counter[Habit] = Counter()
    for way, count in seen.items():
        if habit := _habit(kind, *way):
            counted[habit] += count
    return counted


def _habit(
    kind: type[Style],
    written: str,
    before: str,
    wrapping: tuple[str, str],
    in_macro: bool,
    grammatical: bool,
    late: bool,
) -> Habit | None:
    command = re.sub("cites$", "cite", written.lower())
    aside, space = kind.aside_for.get(command, command), _SPACE_BEFORE.findall(before)[0]
    if aside not in kind.asides:
        return None
    if wrapping[0]:
        late = before.rstrip("~ ").endswith(tuple(".,;:!?"))
    if aside != command and wrapping[0] == "(":
        wrapping = "", ""  # its parenthetical form has brackets of its own
    # No space shows after a bracket, or before the author's own macro that brings one along.
    if not (space or late or wrapping[0]) and (grammatical or in_macro or before[-1:] in "([{"):
        return Habit(kind(aside, kind.spaces[0]), int(aside == command))
    style = kind(aside, space if space in ("", *kind.spaces) else " ", late, wrapping)
    return Habit(style, 2 if wrapping[0] else 0 if aside != command else 1 if grammatical else 2)


def learn_style(counted: Counter[Habit], fallback: Style) -> Style:
    """The commonest command, side of the punctuation and space; `fallback` where the manuscript shows none."""
    if not counted:
        return fallback
    weight = max(habit.weight for habit in counted)
    habits = [habit for habit in counted if habit.weight == weight]
    for field in ("command", "wrapping", "after_punctuation", "space"):
        votes: Counter[object] = Counter()
        for habit in habits:
            votes[getattr(habit.style, field)] += counted[habit]
        winner = max(votes, key=lambda choice: (votes[choice], choice == getattr(fallback, field)))
        habits = [habit for habit in habits if getattr(habit.style, field) == winner]
    # A narrative citation never follows the full stop, so it cannot gainsay packages that ask for superscripts.
    return fallback if weight < 2 and fallback.after_punctuation else habits[0].style.given(fallback, not weight)
