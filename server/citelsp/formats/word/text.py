"""A Word file as text with a paragraph on each line, and what its markup says about that text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from citelsp.prose.lines import Unpacked

OUR_NAME = "citelsp"  # as the author of comments

PieceKind = Literal["text", "bold", "raised", "code", "hidden", "maths", "display", "citation", "source", "note"]


class Piece(NamedTuple):
    """Offsets are into its paragraph. A "source" is a citation that has no keys; a "note" is a note's mark."""

    kind: PieceKind
    start: int
    end: int
    names: tuple[str, ...] = ()  # a citation's keys, or a note's label


class Comment(NamedTuple):
    start: int
    end: int  # of the text that it is about
    author: str
    text: str


@dataclass(slots=True)
class Paragraph:
    text: str = ""
    pieces: list[Piece] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    style: str = ""  # its name, in lower case
    level: int | None = None  # of a heading, from 1
    is_item: bool = False
    place: Literal["body", "table", "box", "note", "references", "contents"] = "body"
    note: str = ""  # the label of the note that it is in
    runs_on: bool = False  # its end is a tracked deletion


class WordText(Unpacked):
    """The body's paragraphs, those of tables among them; then those of text boxes, footnotes and endnotes."""

    paragraphs: Sequence[Paragraph]
    works: list[dict[str, Any]]  # as CSL
