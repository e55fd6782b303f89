"""What `check` found, in the terms that every format needs."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from citelsp.review import Position
from citelsp.review.check import all_rules, needs_model
from citelsp.review.diagnostic import Diagnostic, Edit, Fix
from citelsp.review.draft import Draft
from citelsp.review.listing import headline, id_of, section_of
from citelsp.review.suggestions import Suggestion, candidates
from citelsp.wording import counted, shown_path


@dataclass(slots=True, eq=False)
class Entry:
    """A diagnostic, with its lines and columns."""

    diagnostic: Diagnostic
    draft: Draft
    path: str
    position: Position
    span: tuple[Position, Position]
    also: tuple[Position, ...]  # its further places
    candidates: Sequence[Suggestion] = ()

    @staticmethod
    def of(diagnostic: Diagnostic, draft: Draft) -> "Entry":
        at, (start, end) = draft.lines(diagnostic.path).position, diagnostic.span
        also = tuple(at(place.insert_at) for place in diagnostic.places[1:])
        return Entry(diagnostic, draft, shown_path(diagnostic.path), at(diagnostic.offset), (at(start), at(end)), also)

    @property
    def confidence(self) -> float:
        return 1.0 if self.diagnostic.confidence is None else self.diagnostic.confidence

    @property
    def best(self) -> Suggestion | None:
        return self.candidates[0] if self.candidates and self.candidates[0].fits else None

    @property
    def headline(self) -> str:
        return headline(self.diagnostic)

    @property
    def id(self) -> str:
        return id_of(self.diagnostic)

    @property
    def section(self) -> str:
        return section_of(self.diagnostic, self.draft)

    @property
    def fixes(self) -> Sequence[Fix]:
        return self.diagnostic.rule.fixes(self.diagnostic, self.draft)

    def span_of(self, edit: Edit) -> tuple[Position, Position]:
        lines = self.draft.lines(edit.path)
        return lines.position(edit.start), lines.position(edit.end)


@dataclass(slots=True)
class FileReport:
    path: str
    draft: Draft
    entries: list[Entry]  # in source order
    reserve: list[Entry]  # what a lower threshold would add; only the page with a slider asks for it
    accepted: int
    in_other_sections: int = 0

    @property
    def checked(self) -> int:
        """The sentences in which the model looked for a missing citation."""
        return len(self.draft.wanted) if needs_model(self.draft.settings) else 0


@dataclass(slots=True)
class Report:
    title: str
    files: list[FileReport]
    top: int | None = None
    threshold: float | None = None  # None where the method decides by a rule of its own
    presets: Mapping[str, float] = field(default_factory=dict)  # the threshold of each named sensitivity
    notices: Sequence[str] = ()
    complete: bool = True  # every file and paragraph could be read

    @property
    def entries(self) -> list[Entry]:
        return [entry for file in self.files for entry in file.entries]

    @property
    def listed(self) -> list[Entry]:
        """All in source order; or, with `top`, the surest of the model's findings and then all that is certain."""
        if self.top is None:
            return self.entries
        certain = [entry for entry in self.entries if entry.diagnostic.confidence is None]
        judged = [entry for entry in self.entries if entry.diagnostic.confidence is not None]
        return sorted(judged, key=lambda entry: -entry.confidence)[: self.top] + certain

    @property
    def judged(self) -> bool:
        return any(needs_model(file.draft.settings) for file in self.files)

    @property
    def summary(self) -> str:
        found, files = tally(self.entries, self.judged).capitalize(), counted(len(self.files), "file")
        checked = f"{counted(sum(file.checked for file in self.files), 'sentence')} checked"
        parts = [f"{found} in {files} ({checked if self.judged else 'missing citations were not looked for'})."]
        if not self.complete:
            parts = [f"Not everything could be read. In the rest, {parts[0][0].lower()}{parts[0][1:]}"]
        if self.top is not None and len(self.listed) < len(self.entries):
            parts.append(f"Showing the surest {self.top}.")
        if accepted := sum(file.accepted for file in self.files):
            parts.append(f"Not shown: {accepted:,} accepted.")
        if others := sum(file.in_other_sections for file in self.files):
            parts.append(f"Not shown: {others:,} in other sections.")
        return " ".join(parts)

    def rank_references(self, progress: Callable[[str, float], None]) -> None:
        """Only for what can be seen, since ranking a large bibliography takes longer than the model."""
        listed, lowest = set(self.listed), min(self.presets.values(), default=2)
        entries = (entry for file in self.files for entry in (*file.entries, *file.reserve) if entry.diagnostic.places)
        wanted = [entry for entry in entries if entry in listed or entry.confidence >= lowest]
        for number, entry in enumerate(wanted):
            progress("Ranking references", number / len(wanted))
            entry.candidates = candidates(entry.draft, entry.diagnostic.offset)


def tally(entries: Sequence[Entry], judged: bool = True) -> str:
    counts = Counter(entry.diagnostic.rule.noun for entry in entries)
    nouns = list(dict.fromkeys(rule.noun for rule in all_rules()))
    parts = [counted(counts[noun], noun) for noun in nouns if counts[noun]]
    return ", ".join(parts) or ("no findings" if judged else "no problems")
