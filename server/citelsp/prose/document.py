"""What is known of one file once it has been read. Offsets count code points from the start of the text as given."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from citelsp.prose.definitions import NO_DEFINITIONS, Definitions, Macro
from citelsp.prose.sentence import Citation, Sentence, Span
from citelsp.reference import Reference


class Problem(NamedTuple):
    """A warning: some of the file could not be read, and the rest was."""

    offset: int
    message: str
    unread: bool = False  # some prose is past a limit


class Heading(NamedTuple):
    offset: int
    level: int  # smaller is higher
    title: str
    label: str = ""  # another name to skip it by
    # Where the title has a placeholder: its words, and in between the spans of its formulas, counted from `offset`.
    parts: tuple[str | Span, ...] = ()


class Switch(NamedTuple):
    """A magic comment."""

    offset: int
    action: str


class Include(NamedTuple):
    offset: int
    # A LaTeX command's name ("input", "include", "subfile", "import", "subimport", ...), "quarto", "myst" or "child".
    command: str
    path: str  # as written, with known macros expanded; a backslash that remains is a macro that is not known
    folder: str = ""  # the first argument of \import and its kin
    optional: bool = False  # as \InputIfFileExists: no warning is due if the file is missing
    unexpanded: tuple[str, str] | None = None  # the path and folder, if they hold macros
    assigned: tuple[tuple[str, Macro], ...] = ()  # what the file has defined since the include before this one

    @property
    def name(self) -> str:
        return f"{self.folder.rstrip('/')}/{self.path}" if self.folder else self.path


class BibliographyFile(NamedTuple):
    offset: int
    path: str  # one file, as written; \bibliography leaves out the ".bib"


class BibliographyItem(NamedTuple):
    r"""A \bibitem, or its like."""

    offset: int
    key: str
    text: str
    reference: Reference | None = None  # where it has fields, as in amsrefs and biber's .bbl


class Package(NamedTuple):
    name: str
    options: tuple[str, ...] = ()


class Context(NamedTuple):
    """Where in its parent a file is included: an abstract kept in a file of its own is still an abstract."""

    section: str = ""
    chapter: str = ""
    skipped: str | None = None
    prose: bool = True  # false in a preamble


TOP_LEVEL = Context()


class Reminder(NamedTuple):
    """The author's note that a citation is still to come: (ref) in the text, or a comment that asks for one."""

    offset: int
    end: int
    in_text: bool  # then it is among its sentence's citations too
    sentence: int | None = None  # the index of the one that it speaks of


@dataclass(frozen=True, slots=True)
class Outline:
    """What a file declares."""

    root: str | None = None  # from `% !TEX root = ...`, or the option of the subfiles class
    document_class: Package | None = None
    has_document: bool = False  # it holds \begin{document}
    packages: tuple[Package, ...] = ()
    bibliography_style: str | None = None
    search_folders: tuple[str, ...] = ()  # from \input@path
    includes: tuple[Include, ...] = ()
    bibliographies: tuple[BibliographyFile, ...] = ()  # from commands or front matter
    bibliography_items: tuple[BibliographyItem, ...] = ()
    definitions: Definitions = NO_DEFINITIONS  # this file's own
    front_matter: Mapping[str, object] = field(default_factory=dict)  # shared between calls: do not change it
    aliases: Mapping[str, str] = field(default_factory=dict)  # Manubot's `[@tag:name]: doi:...`

    @property
    def definition_files(self) -> list[str]:
        """Where these lie in the project, the manuscript takes definitions from them."""
        named = [f"{self.document_class.name}.cls"] if self.document_class else []
        return named + [f"{package.name}.sty" for package in self.packages]


@dataclass(frozen=True, slots=True)
class Document:
    sentences: tuple[Sentence, ...] = ()  # in source order
    warnings: tuple[Problem, ...] = ()
    # Every citation command, also those in tables and headings, with offsets into the file. Not those typed by hand.
    citations: tuple[Citation, ...] = ()
    contexts: Mapping[int, Context] = field(default_factory=dict)  # by `Include.offset`
    headings: tuple[Heading, ...] = ()
    switches: tuple[Switch, ...] = ()
    reminders: tuple[Reminder, ...] = ()
    listed: tuple[Citation, ...] = ()  # keys that only go into the list of references, as with \nocite; "*" is all
    quotations: tuple[Span, ...] = ()  # those set off as blocks
    tables: tuple[Span, ...] = ()  # their rows, each line of which can be parsed as prose

    def sentence_at(self, offset: int, or_before: bool = False) -> int | None:
        """The index of the innermost sentence that holds or ends at the offset; else, if asked, of the last to end."""
        end = bisect_right(self.sentences, offset, key=lambda sentence: sentence.start)
        begun = range(max(0, end - 50), end)  # a footnote starts within its sentence, so the last to start may not do
        holding = next((index for index in reversed(begun) if offset <= self.sentences[index].end), None)
        if holding is None and or_before:
            return max(begun, key=lambda index: self.sentences[index].end, default=None)
        return holding
