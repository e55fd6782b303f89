"""What a review reports, and what a rule is. Offsets count code points into a file's text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from citelsp.prose.sentence import Sentence, Span

if TYPE_CHECKING:
    from citelsp.review.draft import Draft

ListName = Literal["findings", "unfinished", "problems"]
LISTS: tuple[ListName, ...] = get_args(ListName)


class Place(NamedTuple):
    """Where a key goes."""

    span: Span  # what to underline: the word that the citation follows, or the unfinished citation
    insert_at: int
    insert: str  # an empty citation in the author's style; "" in an unfinished one, whose keys begin at `insert_at`
    hint: str = ""  # what the author's reminder says of the source, such as "Kuriyan"; it counts in the ranking


class Edit(NamedTuple):
    """Replace the text from `start` to `end`."""

    path: Path
    start: int
    end: int
    text: str


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]
    key: str | None = None  # the suggested reference that it cites
    cursor: int | None = None  # where to go on typing, as an index into the first edit's text
    advice: str = ""  # what the edits leave for the author to do
    safe: bool = False  # it needs no judgement and guesses no key, so `check --fix` applies it unread


class Diagnostic(NamedTuple):
    rule: "Rule"
    path: Path
    span: Span
    message: str
    sentence: Sentence  # to quote; where there is none, as in a table, the underlined text stands in
    confidence: float | None = None  # None for what is certain
    places: tuple[Place, ...] = ()  # the best first; references are ranked for these
    key: str | None = None  # of the bibliography's entry that it is about

    @property
    def code(self) -> str:
        return self.rule.code

    @property
    def offset(self) -> int:
        """Where it is listed. A reminder is listed where it stands, also if its citation goes elsewhere."""
        place = self.places[0] if self.places else None
        is_there = place is not None and (place.insert or self.span.start <= place.insert_at <= self.span.end)
        return place.insert_at if place and is_there else self.span.start

    @property
    def identity(self) -> str:
        """The text by which it is dismissed or accepted."""
        return self.rule.identity(self)

    def at(self, place: Place) -> "Diagnostic":
        return self._replace(span=place.span, places=(place,))


@dataclass(frozen=True, kw_only=True)
class Rule:
    code: str
    title: str
    noun: str  # as in "2 unfinished citations"
    advice: str
    check: Callable[["Draft"], Iterable[Diagnostic]]
    fixes: Callable[[Diagnostic, "Draft"], Sequence[Fix]] = lambda diagnostic, draft: ()  # they need no model
    # Users store its hash, so it must stay the same in every release.
    identity: Callable[[Diagnostic], str] = lambda found: f"({found.code}) {found.message} {found.sentence.text}"
    dismissal: str | None = "Dismiss this finding"  # the action's title; None where an editor offers none
    listed_under: ListName = "problems"
    on_by_default: bool = True
    needs_model: bool = False  # it reads `Draft.flags`
