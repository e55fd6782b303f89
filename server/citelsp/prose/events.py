"""What a format finds in a block, apart from where the block lies. Offsets are relative to the block."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from citelsp.prose.definitions import Macro
from citelsp.prose.document import BibliographyFile, BibliographyItem, Include, Package, Problem
from citelsp.prose.document import Heading as Heading
from citelsp.prose.document import Reminder as Reminder
from citelsp.prose.document import Switch as Switch
from citelsp.prose.sentence import Citation, Wording


class Passage(NamedTuple):
    """A sentence."""

    offset: int
    wording: Wording
    paragraph: int
    skipped: str | None  # for a reason of its own, wherever it stands


class Edge(NamedTuple):
    """Where a named region starts or ends: an environment, a div or a directive."""

    offset: int
    names: tuple[str, ...]
    opens: bool


class Note(NamedTuple):
    """A Markdown footnote's mark, or its text."""

    offset: int
    label: str
    length: int = 0  # of the text; 0 for a mark
    cited: bool = False


class Stop(NamedTuple):
    """Nothing from here on is part of the manuscript."""

    offset: int


class Hidden(NamedTuple):
    """The file included here is not prose, as in a table."""

    offset: int


class Cited(NamedTuple):
    offset: int
    citation: Citation


class Listed(NamedTuple):
    """As in `Document.listed`."""

    offset: int
    citation: Citation


class Defined(NamedTuple):
    offset: int
    name: str
    macro: Macro


class FrontMatter(NamedTuple):
    offset: int
    fields: Mapping[str, object]


class Declared(NamedTuple):
    offset: int
    what: Literal["root", "class", "package", "style", "folder"]
    value: Package


_Declaration = Defined | Declared | FrontMatter | Include | BibliographyFile | BibliographyItem
Event = Passage | Heading | Edge | Switch | Note | Stop | Hidden | Cited | Listed | Reminder | Problem | _Declaration
