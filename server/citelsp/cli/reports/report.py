"""What `check` found, in the terms that every format needs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from citelsp.cli.console import printable
from citelsp.review import Position
from citelsp.review.check import all_rules, needs_model
from citelsp.review.coverage import Coverage
from citelsp.review.diagnostic import Diagnostic, Edit, Fix, Rule
from citelsp.review.draft import Draft
from citelsp.review.listing import headline, id_of, section_of
from citelsp.review.suggestions import Suggestion, candidates
from citelsp.wording import shown_path

_MOST_NAMED = 10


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
        return self.diagnostic.rule.fixes(self.diagnostic, self.draft) if self.draft.format.editable else ()

    @property
    def is_in_packed_file(self) -> bool:
        """Then its lines are not those of the file."""
        return self.diagnostic.path == self.draft.path and bool(self.draft.format.packed_limit)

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
    def coverage(self) -> Coverage:
        coverage = Coverage.of(self.draft, judged=needs_model(self.draft.settings))
        return coverage._replace(accepted=self.accepted, in_other_sections=self.in_other_sections)

    @property
    def checked(self) -> int:
        return self.coverage.judged


@dataclass(slots=True)
class Report:
    title: str
    files: list[FileReport]
    top: int | None = None
    threshold: float | None = None  # None where the method decides by a rule of its own
    presets: Mapping[str, float] = field(default_factory=dict)  # the threshold of each named sensitivity
    notices: Sequence[str] = ()
    rules: Sequence[Rule] = field(default_factory=all_rules)
    complete: bool = True  # every file and paragraph could be read
    passed_over: Sequence[str] = ()  # in a folder, what may be manuscripts that are not read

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
    def coverage(self) -> Coverage:
        return Coverage.total(file.coverage for file in self.files)._replace(unread=int(not self.complete))

    @property
    def summary(self) -> str:
        coverage, entries = self.coverage, self.entries
        parts = [coverage.summary(entry.diagnostic for entry in entries)]
        if self.top is not None and (more := len(entries) - len(self.listed)):
            parts.append(f"Showing the surest {self.top:,} of {self.top + more:,}.")
        return " ".join([*parts, *coverage.caveats, *self.omissions])

    @property
    def omissions(self) -> list[str]:
        named, more = self.passed_over[:_MOST_NAMED], len(self.passed_over) - _MOST_NAMED
        listed = ", ".join(map(printable, named)) + (f" and {more:,} more" if more > 0 else "")
        return [f"Passed over: {listed}. Name one to check it, or to learn how."] if named else []

    def rank_references(self, progress: Callable[[str, float], None]) -> None:
        """Only for what can be seen, since ranking a large bibliography takes longer than the model."""
        listed, lowest = set(self.listed), min(self.presets.values(), default=2)
        entries = (entry for file in self.files for entry in (*file.entries, *file.reserve) if entry.diagnostic.places)
        wanted = [entry for entry in entries if entry in listed or entry.confidence >= lowest]
        for number, entry in enumerate(wanted):
            progress("Ranking references", number / len(wanted))
            entry.candidates = candidates(entry.draft, entry.diagnostic.places[0])
