"""What `check` found, in the terms that every format needs."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from citelsp.cli.console import counted
from citelsp.prose.lines import Position
from citelsp.prose.sentence import Sentence

NEEDED = "citation-needed"
UNFINISHED = "citation-unfinished"


class Candidate(NamedTuple):
    key: str
    title: str
    score: float
    label: str  # authors, year and title
    fits: bool  # likely enough to be shown to a person


@dataclass(slots=True, eq=False)
class Entry:
    """A missing or unfinished citation."""

    code: str
    path: str
    sentence: Sentence
    offset: int  # where `insert` goes, or an unfinished citation's keys
    position: Position  # of `offset`
    span: tuple[Position, Position]  # the word that the citation follows, or the unfinished citation
    message: str
    confidence: float = 1.0
    insert: str = ""
    also: tuple[tuple[int, Position], ...] = ()  # further places, as `offset` and `position`
    candidates: tuple[Candidate, ...] = ()

    @property
    def best(self) -> Candidate | None:
        return self.candidates[0] if self.candidates and self.candidates[0].fits else None

    @property
    def headline(self) -> str:
        return f"{self.message.removesuffix('.')} ({self.confidence:.0%})" if self.code == NEEDED else self.message


@dataclass(slots=True)
class FileReport:
    path: str
    source: str
    sentences: Sequence[Sentence]
    checked: int  # the sentences that the model judged
    entries: list[Entry] = field(default_factory=list)  # in source order
    # Places in the other checked sentences. Only the page with a slider asks for them.
    reserve: list[Entry] = field(default_factory=list)
    accepted: int = 0


@dataclass(slots=True)
class Report:
    title: str
    files: list[FileReport]
    top: int | None = None
    threshold: float | None = None  # None where the method decides by a rule of its own
    presets: Mapping[str, float] = field(default_factory=dict)  # the threshold of each named sensitivity
    notices: Sequence[str] = ()
    complete: bool = True  # every file could be read

    @property
    def entries(self) -> list[Entry]:
        return [entry for file in self.files for entry in file.entries]

    @property
    def listed(self) -> list[Entry]:
        """All in source order; or, with `top`, the surest findings and then every unfinished citation."""
        if self.top is None:
            return self.entries
        surest = sorted(with_code(self.entries, NEEDED), key=lambda entry: -entry.confidence)
        return surest[: self.top] + with_code(self.entries, UNFINISHED)

    @property
    def summary(self) -> str:
        checked = counted(sum(file.checked for file in self.files), "sentence")
        parts = [f"{tally(self.entries).capitalize()} in {counted(len(self.files), 'file')} ({checked} checked)."]
        if self.top is not None and len(self.listed) < len(self.entries):
            parts.append(f"Showing the surest {self.top}.")
        if accepted := sum(file.accepted for file in self.files):
            parts.append(f"Not shown: {accepted:,} accepted.")
        return " ".join(parts)


def with_code(entries: Sequence[Entry], code: str) -> list[Entry]:
    return [entry for entry in entries if entry.code == code]


def tally(entries: Sequence[Entry]) -> str:
    findings, unfinished = len(with_code(entries, NEEDED)), len(with_code(entries, UNFINISHED))
    text = counted(findings, "finding") if findings else "no findings"
    return f"{text}, {counted(unfinished, 'unfinished citation')}" if unfinished else text


def index_in_text(sentence: Sentence, offset: int) -> int:
    """How much of the sentence's plain text comes before an offset into the file."""
    return bisect_left(sentence.wording.mapped.starts, offset - sentence.base)
