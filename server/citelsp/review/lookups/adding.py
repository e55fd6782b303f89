"""From an identifier to an entry of the project's bibliography."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from citelsp.catalogues.catalogue import Catalogue
from citelsp.catalogues.work import Work
from citelsp.errors import CitelspError
from citelsp.formats.bib_reader import BibReader
from citelsp.identifiers import Identifier
from citelsp.project.bibliography import csl
from citelsp.project.bibliography.reading import WRITABLE_SUFFIXES, libraries, read_bibliography, references
from citelsp.project.bibliography.writing.insertion import insertion
from citelsp.project.bibliography.writing.keys import new_key
from citelsp.project.bibliography.writing.tex import respelt
from citelsp.project.files import BIBLIOGRAPHY_LIMIT
from citelsp.project.manuscript import Manuscript
from citelsp.project.saving import edit_file
from citelsp.project.selection import manuscripts_under
from citelsp.project.workspace import Workspace
from citelsp.reference import Reference, same_work, work_marks
from citelsp.review.diagnostic import Edit
from citelsp.review.library_entry import destination, destination_in_editor, manager_of, writable_files
from citelsp.review.lookups.comparing import main_title
from citelsp.wording import shown_path

_MOST_FILES = 500  # a home folder holds thousands
_STAND_IN = "~.md"
_ANY_KEY = re.compile(r"@\w+\s*[{(]\s*([^\s,]+)")  # BibTeX also reads an entry that is broken, or stands after a %
_REGISTERS = {"doi": "doi.org has no such DOI", "arxiv": "arXiv has no such paper", "pmid": "PubMed has no such paper"}


class Addition(NamedTuple):
    reference: Reference  # under the key by which to cite it
    edit: Edit | None  # None if the bibliography has the work already
    warning: str = ""


class Shelf(NamedTuple):
    """A bibliography file, and the manuscript that it serves."""

    manuscript: Manuscript
    path: Path
    is_alone: bool = False  # `manuscript` does not use it, or is an empty stand-in

    @property
    def text(self) -> str:
        files = self.manuscript.files
        return files.read(self.path, BIBLIOGRAPHY_LIMIT) if files.is_file(self.path) else ""

    @property
    def entries(self) -> tuple[Reference, ...]:
        return read_bibliography(((self.path, self.text),)).references if self.is_alone else references(self.manuscript)

    def addition(self, work: Work) -> Addition:
        new, entries = as_reference(work), self.entries
        warning = f"“{new.title}” has been retracted." if work.retracted else ""
        if known := entry_of(work, entries):
            return Addition(known, None, warning)
        taken = {key.lower() for entry in entries for key in (entry.key, *entry.aliases)}
        taken |= set(_ANY_KEY.findall(self.text.lower()))
        taken |= {entry.key.lower() for entry in libraries(self.manuscript).references if not same_work(entry, new)}
        neighbours = [entry for entry in entries if entry.path == self.path] or entries
        new = replace(new, key=new_key(new, neighbours, taken))
        reader = BibReader() if self.manuscript.root.name == _STAND_IN else self.manuscript.bib_reader
        offset, text = insertion(self.path, self.text, new, reader)
        if lost := respelt(" ".join((new.title, *new.authors, new.venue)), reader):
            warning += f" {new.key} has letters that this manuscript's fonts lack ({lost[:20]}), spelt in ASCII."
        return Addition(new, Edit(self.path, offset, offset, text), warning.strip())

    def save(self, edit: Edit) -> None:
        try:
            if not self.path.exists():
                self.path.touch()
        except OSError as error:
            raise CitelspError(f"{self.path}: cannot be written: {error.strerror}") from None
        edit_file(self.path, self.text, [edit[1:]])


def shelf_of(manuscript: Manuscript) -> Shelf:
    """For an editor, which does not ask. Raises CitelspError with what the author can do instead."""
    return Shelf(manuscript, destination_in_editor(manuscript))


def addition_to(manuscript: Manuscript, work: Work) -> Addition:
    """A work that is there already needs no file that may be written to."""
    known = entry_of(work, references(manuscript))
    return (Shelf(manuscript, known.path or manuscript.root) if known else shelf_of(manuscript)).addition(work)


def known_entry(manuscript: Manuscript, identifier: Identifier) -> Reference | None:
    return entry_named(identifier, references(manuscript))


def fetch(catalogue: Catalogue, identifier: Identifier) -> Work:
    try:
        work = catalogue.find(identifier)
    except CitelspError as error:
        raise CitelspError(f"{identifier}: {error}") from None
    if work is None:
        raise CitelspError(f"{identifier}: {_REGISTERS[identifier.scheme]}.")
    if "title" not in work.record:
        raise CitelspError(f"{identifier}: it exists, but has no title on record; write its entry by hand.")
    return work


def as_reference(work: Work) -> Reference:
    return csl.from_items([work.record | {"id": "new"}], Path())[0]


def entry_named(identifier: Identifier, entries: Iterable[Reference]) -> Reference | None:
    return next((entry for entry in entries if getattr(entry, identifier.scheme) == identifier.value), None)


def entry_of(work: Work, entries: Iterable[Reference]) -> Reference | None:
    """The paper serves for its preprint. One who asks for the paper does not want the preprint."""
    new = as_reference(work)
    forms = product({new.title, main_title(new.title)}, {new.year, *map(str, work.years)})
    ways = [replace(new, title=title, year=year) for title, year in forms]  # in which an entry may give it
    marks = {mark for way in ways for mark in work_marks(way)}
    alike = (entry for entry in entries if not marks.isdisjoint(work_marks(entry)))
    return next((entry for entry in alike for way in ways if same_work(way, entry, any_version=new.is_preprint)), None)


def manuscripts_at(workspace: Workspace, folder: Path) -> list[Manuscript]:
    """Those under the folder, else those of its project; else an empty one, which finds what lies about."""
    found: dict[Path, Manuscript] = {}
    for place in (folder, workspace.project(folder).folder):
        for path in [] if found else manuscripts_under(workspace, place)[:_MOST_FILES]:
            try:
                manuscript = workspace.manuscript(path)
            except CitelspError:
                continue
            found.setdefault(manuscript.root, manuscript)
    return list(found.values()) or [workspace.with_buffer(folder / _STAND_IN, "").manuscript(folder / _STAND_IN)]


def entries_at(workspace: Workspace, folder: Path) -> list[Reference]:
    return [entry for manuscript in manuscripts_at(workspace, folder) for entry in references(manuscript)]


def shelf_at(workspace: Workspace, folder: Path, asked: Path | None) -> Shelf:
    """Raises CitelspError unless one file is plainly meant, and may be written to."""
    if asked and asked.suffix.lower() not in WRITABLE_SUFFIXES:
        raise CitelspError(f"--to: {asked.name} is not a .bib, .json or .yaml file")
    manuscripts, real = manuscripts_at(workspace, folder), workspace.files.store.real
    # Notes and slides find every file that lies about, but it is the paper that must compile.
    papers = [one for one in manuscripts if any(one.outline(path).bibliographies for path in one.paths)]
    users: dict[Path, Shelf] = {}
    for manuscript in papers + manuscripts if asked or not papers else papers:
        for path in writable_files(manuscript):
            users.setdefault(real(path), Shelf(manuscript, path, manuscript.root.name == _STAND_IN))
    if asked and real(asked) not in users and not asked.is_relative_to(workspace.project(folder).folder):
        return shelf_at(replace(workspace, folders=(asked.parent,)), asked.parent, asked)
    if asked:
        return users.get(real(asked)) or Shelf(manuscripts[0], asked, is_alone=True)
    if not users:
        raise CitelspError("the project has no bibliography file; name one with --to, such as --to references.bib")
    if len(users) > 1:
        names = ", ".join(shown_path(shelf.path) for shelf in list(users.values())[:10])
        raise CitelspError(f"the project has several bibliographies ({names}); choose one with --to")
    return next(iter(users.values()))


def overwriting(shelf: Shelf, asked: bool) -> str:
    """A warning if the file is an export. Unless the user has named it, that raises CitelspError instead."""
    if not asked:
        destination(shelf.manuscript)
    manager = manager_of(shelf.manuscript, shelf.path) if shelf.text else None
    return f"{shelf.path.name} is exported by {manager}, and the next export will undo this." if manager else ""
