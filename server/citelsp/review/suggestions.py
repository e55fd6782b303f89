"""Which entry to cite at a place: what quick fixes, hover, completion and `check` all show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from citelsp.prose.sentence import Sentence
from citelsp.reference import Reference


@dataclass(frozen=True, slots=True)
class Suggestion:
    reference: Reference
    score: float  # the chance that the author would cite it here, from 0 to 1
    fits: bool  # likely enough to be offered as a quick fix
    reason: str  # plain text
    external: bool  # it is in a library, and not yet in the project's bibliography

    @property
    def key(self) -> str:
        return self.reference.key

    @property
    def title(self) -> str:
        return self.reference.title

    @property
    def label(self) -> str:
        return self.reference.key


class Suggester:
    """Ranks references for one revision of a project. Making one costs nothing; any thread may use it."""

    def __init__(
        self,
        references: Sequence[Reference],
        documents: Mapping[Path, Sequence[Sentence]],
        libraries: Sequence[Reference] = (),
    ) -> None:
        self._references = references

    def prepare(self) -> None:
        """Do the slow work ahead of the first question."""

    def rank(self, path: Path, offset: int, command: str, limit: int | None = 5) -> list[Suggestion]:
        """The entries for a citation at `offset`, best first."""
        return [Suggestion(reference, 0.0, False, "", False) for reference in self._references[:limit]]


def quick_fixes(ranked: Sequence[Suggestion]) -> list[Suggestion]:
    """The suggestions worth a quick fix: three at most, and none where nothing fits."""
    return [suggestion for suggestion in ranked if suggestion.fits][:3]
