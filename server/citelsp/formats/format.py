"""All that differs between languages. What has a default here is what a language may do without."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from citelsp.formats.bib_reader import BibReader
from citelsp.formats.style import Style
from citelsp.prose.assembly import Assembly, Blocks, assemble_outline
from citelsp.prose.definitions import NO_DEFINITIONS, Definitions
from citelsp.prose.document import TOP_LEVEL, Context, Document, Include, Outline
from citelsp.prose.sentence import Citation, Span
from citelsp.prose.skipping import DEFAULT_SKIP_SECTIONS


class Surroundings(Protocol):
    """A project, as far as a format may look at it."""

    @property
    def folder(self) -> Path: ...

    def folders_above(self, path: Path) -> list[Path]: ...

    def find(self, name: str, base: Path) -> Path | None: ...

    def read(self, path: Path) -> str: ...


class Includer(NamedTuple):
    """The file that holds an include, and what else its path may be relative to."""

    path: Path
    top: Path  # the outermost file that is open
    root: Path
    project_folder: Path
    inner_folders: tuple[Path, ...]  # from `Format.inner_folders`, the innermost first
    search_folders: Sequence[Path]


class BuildFiles(NamedTuple):
    """What the files of a build tool say about a manuscript."""

    bibliographies: list[tuple[Path, str]]  # the file that names it, and the name
    chapters: list[Path]
    faults: list[str]
    variables: Definitions = NO_DEFINITIONS


class Format(ABC):
    """It never raises on bad markup, and sees other files only through `Surroundings`."""

    name: str
    style: type[Style]
    suffixes: tuple[str, ...]  # in lower case, the usual one first
    knitted_suffixes: tuple[str, ...] = ()  # those of `suffixes` from which a file with the usual one is rendered
    part_suffixes: tuple[str, ...] = ()  # never a manuscript of its own, but may be included
    definition_suffixes: tuple[str, ...] = ()  # parts that only lend their definitions
    list_suffixes: tuple[str, ...] = ()  # parts that are searched for includes
    never_prose: tuple[str, ...] = ()  # although editors give them the language's id
    bibliography_suffixes: tuple[str, ...] = (".bib", ".bibtex")  # of the files taken where none is named
    language_ids: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()  # any of these shows that a file with an unknown suffix is in this format
    # A text without a match is spared its outline in the search for a root.
    may_include: re.Pattern[str] | None = None
    may_be_document: re.Pattern[str] | None = None
    # Finds, in a bibliography's text, the keys that look like labels. The reader can look each up as "key:NAME".
    keys_like_labels: re.Pattern[str] | None = None
    joins_chapters = False  # the files of a list or a folder make one manuscript, though none includes the others
    packed_limit = 0  # in bytes, where a file is not its own text but must be unpacked
    editable = True  # a fix can be written to the file

    def unpack(self, content: bytes) -> str:
        """The text of a packed file. Unlike the reader, this raises CitelspError if the file is damaged."""
        raise NotImplementedError

    def edited(self, saved: str, edits: Iterable[tuple[int, int, str]]) -> str:
        """A file after disjoint edits, whose offsets are into its text."""
        mark = int(saved.startswith("\ufeff"))
        pieces, done = [], 0
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [saved[done : mark + start], new]
            done = mark + end
        return "".join(pieces) + saved[done:]

    @abstractmethod
    def blocks(self, source: str, definitions: Definitions, prose: bool) -> Blocks:
        """The reader. With `prose` false, only what the file declares is wanted."""

    def outline(self, source: str, definitions: Definitions = NO_DEFINITIONS) -> Outline:
        """What the file declares. With the project's definitions, paths built from macros are resolved too."""
        return assemble_outline(self.blocks(source, definitions, prose=False))

    def parse(
        self,
        source: str,
        definitions: Definitions | None = None,
        skip_sections: Collection[str] = DEFAULT_SKIP_SECTIONS,
        context: Context = TOP_LEVEL,
    ) -> Document:
        """The file's sentences. `definitions` are the whole project's, this file's among them; by default, its own."""
        if not context.prose:
            return Document()
        known = self.outline(source).definitions if definitions is None else definitions
        return Assembly(tuple(skip_sections), context).document(self.blocks(source, known, prose=True))

    def is_document(self, outline: Outline) -> bool:
        """It is compiled as it stands, and so is its own root."""
        return False

    def spellings(self, written: str, root: Path) -> list[str]:
        """The names that a path, as written, may stand for."""
        return [written] if written else []

    def include_paths(self, include: Include, includer: Includer) -> Iterable[Path]:
        """Where the file may lie, the likeliest first."""
        return [includer.path.parent / include.path]

    def inner_folders(self, include: Include, target: Path) -> tuple[Path, ...]:
        """The folders that are searched first from within the included file."""
        return ()

    def lent_definitions(self, path: Path, outline: Outline) -> Definitions:
        """What a manuscript takes from one of its `Outline.definition_files`."""
        return outline.definitions

    def build_files(self, project: Surroundings, root: Path) -> BuildFiles:
        return BuildFiles([], [], [])

    def bibliography_folders(self, naming: Path, root: Path) -> list[Path]:
        return [naming.parent, root.parent]

    def embedded_bibliographies(self, source: str) -> Iterable[tuple[str, str]]:
        """The name and BibTeX of each that the file holds itself. Joined, the texts keep their lines."""
        return ()

    @abstractmethod
    def usual_style(self, outlines: Sequence[Outline], project: Surroundings) -> Style:
        """For a manuscript that has no citation yet."""

    def bib_reader(self, outlines: Sequence[Outline]) -> BibReader:
        """What a new entry must suit. Typst prints the commands in a `.bib` as they stand."""
        return BibReader("none", hayagriva=True)

    def ignores_case(self, outlines: Sequence[Outline]) -> bool:
        """A key finds its entry in a `.bib` whatever its case."""
        return False

    def style_of(self, citation: Citation) -> Style:
        """The one in which this citation's keys are written."""
        return self.style(citation.command, "")

    @abstractmethod
    def switch_off(self, source: str) -> tuple[int, str]:
        """Where to insert what, so that none of the file is checked. What must come first in a file stays first."""

    def key_at(self, source: str, offset: int, definitions: Definitions = NO_DEFINITIONS) -> Span | None:
        """The key that the cursor is in, in a citation that may be half typed. None if no key goes there."""
        return None

    def completed(self, source: str, typed: Span, key: str) -> str | None:
        """What replaces the span from `key_at`, or None if the key cannot be written there."""
        return key

    def words_before_citation(self, line: str) -> str:
        """The plain text of a line, as in a table, that ends within a citation."""
        return line.rpartition("@")[0] or line
