"""Bringing an entry from a library outside the project into the project's own `.bib`."""

from functools import lru_cache

from citelsp.errors import CitelspError
from citelsp.project.bibliography.managers import exported_by
from citelsp.project.bibliography.reading import BIBTEX_SUFFIXES, libraries, references
from citelsp.project.files import BIBLIOGRAPHY_LIMIT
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
    """The edit that appends it to the first `.bib` that is kept by hand; else what the author can do instead."""
    paths = [path for path in manuscript.bibliography_paths if path.suffix.lower() in BIBTEX_SUFFIXES]
    try:
        bibs = [(path, manuscript.files.read(path, BIBLIOGRAPHY_LIMIT)) for path in paths]
    except CitelspError as error:
        return f"{reference.key} cannot be added. {error}"
    if not bibs:
        source = f" from {reference.path.name}" if reference.path else ""
        return (
            f"The project has no .bib file to add {reference.key} to. "
            f"Copy the entry{source} into its bibliography, or add a .bib file to the manuscript."
        )
    for path, text in bibs:
        if path not in manuscript.library_paths and _exported_by(path, text) is None:
            return Edit(path, len(text), len(text), _appended(reference.raw, text))
    path, text = bibs[0]
    manager = _exported_by(path, text) or "a reference manager"
    return (
        f"{path.name} is exported by {manager}, and the next export would lose an entry added here. "
        f"Add {reference.key} in {manager} and export again, or add a second .bib that you keep by hand."
    )


def _appended(entry: str, text: str) -> str:
    newline = "\r\n" if "\r\n" in text[:10_000] else "\n"
    ending = text[-4:].replace("\r\n", "\n")
    gap = "" if not text or ending.endswith("\n\n") else "\n" if ending.endswith("\n") else "\n\n"
    return (gap + entry.replace("\r\n", "\n") + "\n").replace("\n", newline)
