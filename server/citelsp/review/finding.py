"""What a review reports. Offsets count code points into the file's text."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from citelsp.prose.sentence import Citation, Sentence, Span

NEEDED = "Citation needed."


class Place(NamedTuple):
    word: int  # the index in `sentence.text.split()` of the word that the citation follows
    span: Span  # what to underline: that word, or the unfinished citation
    insert_at: int
    insert: str  # an empty citation in the author's style; "" in an unfinished one, whose keys begin at `insert_at`


@dataclass(frozen=True, slots=True)
class Finding:
    code: Literal["citation-needed", "citation-unfinished"]
    path: Path
    sentence: Sentence
    index: int  # of the sentence in `Draft.sentences`; -1 for an unfinished citation that is in none
    place: Place
    confidence: float
    message: str
    also: tuple[Place, ...] = ()  # further places in the same sentence
    citation: Citation | None = None  # the unfinished one, with offsets into the file


class Edit(NamedTuple):
    """Replace the source from `start` to `end` with `text`."""

    start: int
    end: int
    text: str
    cursor: int  # where to go on typing, as an index into `text`
