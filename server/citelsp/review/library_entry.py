"""Bringing an entry from a library outside the project into the project's own `.bib`."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from citelsp.errors import CitelspError
from citelsp.project.bibliography.managers import exported_by
from citelsp.project.bibliography.reading import CSL_SUFFIXES
from citelsp.project.files import BIBLIOGRAPHY_LIMIT
from citelsp.project.manuscript import Manuscript
from citelsp.reference import Reference

_exported_by = lru_cache(maxsize=16)(exported_by)  # completion asks once for each entry of a library


class Append(NamedTuple):
    """Insert `text` at `offset`, the end of the file, in the same edit as the citation."""

    path: Path
    offset: int
    text: str


class Advice(NamedTuple):
    """The entry cannot be added safely. The message says what to do instead."""

    message: str


def add_entry(manuscript: Manuscript, reference: Reference) -> Append | Advice:
    """The entry goes to the first of the manuscript's `.bib` files that is kept by hand."""
    paths = [path for path in manuscript.bibliography_paths if path.suffix.lower() not in CSL_SUFFIXES]
    try:
        bibs = [(path, manuscript.files.read(path, BIBLIOGRAPHY_LIMIT)) for path in paths]
    except CitelspError as error:
        return Advice(f"{reference.key} cannot be added. {error}")
    if not bibs:
        source = f" from {reference.path.name}" if reference.path else ""
        return Advice(
            f"The project has no .bib file to add {reference.key} to. "
            f"Copy the entry{source} into its bibliography, or add a .bib file to the manuscript."
        )
    for path, text in bibs:
        if path not in manuscript.library_paths and _exported_by(path, text) is None:
            return Append(path, len(text), _appended(reference.raw, text))
    path, text = bibs[0]
    manager = _exported_by(path, text) or "a reference manager"
    return Advice(
        f"{path.name} is exported by {manager}, and the next export would lose an entry added here. "
        f"Add {reference.key} in {manager} and export again, or add a second .bib that you keep by hand."
    )


def _appended(entry: str, text: str) -> str:
    newline = "\r\n" if "\r\n" in text[:10_000] else "\n"
    ending = text[-4:].replace("\r\n", "\n")
    gap = "" if not text or ending.endswith("\n\n") else "\n" if ending.endswith("\n") else "\n\n"
    return (gap + entry.replace("\r\n", "\n") + "\n").replace("\n", newline)
