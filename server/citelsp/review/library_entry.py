"""Bringing an entry into the project's bibliography, from a library or a catalogue."""

from functools import lru_cache
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.project.bibliography.managers import exported_by
from citelsp.project.bibliography.reading import BIBTEX_SUFFIXES, WRITABLE_SUFFIXES, libraries, references
from citelsp.project.files import BIBLIOGRAPHY_LIMIT, NotAllUtf8
from citelsp.project.manuscript import Manuscript
from citelsp.reference import Reference
from citelsp.review.diagnostic import Edit

_exported_by = lru_cache(maxsize=16)(exported_by)  # completion asks once for each entry of a library


def add_library_entry(manuscript: Manuscript, key: str) -> Edit | str | None:
    """As `add_entry`; None if the bibliography has the key already."""
    if any(reference.key == key for reference in references(manuscript)):
        return None
    for reference in libraries(manuscript).references:
        if reference.key == key:
            return add_entry(manuscript, reference)
    raise CitelspError(f"No library holds {key}.")


def add_entry(manuscript: Manuscript, reference: Reference) -> Edit | str:
    """The edit that adds it to the first bibliography that is kept by hand; else what the author can do instead."""
    from citelsp.project.bibliography.writing.insertion import insertion  # most runs write no entry

    try:
        path = destination_in_editor(manuscript, reference.key)
        offset, text = insertion(
            path, manuscript.files.read(path, BIBLIOGRAPHY_LIMIT), reference, manuscript.bib_reader
        )
        return Edit(path, offset, offset, text)
    except CitelspError as error:
        return str(error)


def destination_in_editor(manuscript: Manuscript, what: str = "the work") -> Path:
    path = destination(manuscript, what)
    if isinstance(manuscript.files.read(path, BIBLIOGRAPHY_LIMIT), NotAllUtf8):
        raise CitelspError(
            f"Copy {what} into {path.name} yourself, or use `citelsp add`: "
            "it is not all UTF-8, which an editor could spoil."
        )
    return path


def writable_files(manuscript: Manuscript) -> list[Path]:
    """The .bib files first."""
    paths = (path for path in manuscript.bibliography_paths if path.suffix.lower() in WRITABLE_SUFFIXES)
    return sorted(paths, key=lambda path: path.suffix.lower() not in BIBTEX_SUFFIXES)


def destination(manuscript: Manuscript, what: str = "the work") -> Path:
    """Raises CitelspError, with what the author can do instead."""
    if not (paths := writable_files(manuscript)):
        raise CitelspError(f"The manuscript has no .bib, .json or .yaml file to add {what} to. Create one first.")
    for path in paths:
        if manager_of(manuscript, path) is None:
            return path
    manager = manager_of(manuscript, paths[0])
    raise CitelspError(
        f"{paths[0].name} is exported by {manager}, and the next export would lose an entry added here. "
        f"Add {what} in {manager} and export again, or add a second bibliography that you keep by hand."
    )


def manager_of(manuscript: Manuscript, path: Path) -> str | None:
    """The program that exports the file, or None if it is kept by hand."""
    manager = _exported_by(path, manuscript.files.read(path, BIBLIOGRAPHY_LIMIT))
    return manager or ("a reference manager" if path in manuscript.library_paths else None)
