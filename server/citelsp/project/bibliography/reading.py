"""The files of a bibliography, in any mix of formats, become one list of references."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.project.bibliography import bibtex, csl, ris
from citelsp.project.bibliography.contents import Bibliography, Problem
from citelsp.project.bibliography.items import from_item
from citelsp.project.files import BIBLIOGRAPHY_LIMIT, NotAllUtf8
from citelsp.project.latest import Latest
from citelsp.project.manuscript import Manuscript
from citelsp.reference import Reference

CSL_SUFFIXES = (".json", ".yaml", ".yml")
BIBTEX_SUFFIXES = (".bib", ".bibtex")
WRITABLE_SUFFIXES = (*BIBTEX_SUFFIXES, *CSL_SUFFIXES)

_MOST_REPEATS = 20
_MERGED: Latest[Bibliography] = Latest()


def references(manuscript: Manuscript) -> tuple[Reference, ...]:
    """The same object for as long as the bibliography is unchanged."""
    return bibliography(manuscript).references


def bibliography(manuscript: Manuscript) -> Bibliography:
    r"""The manuscript's own entries: from its files, its \bibitem commands and its front matter."""
    from_files = _read_files(manuscript, manuscript.bibliography_paths, manuscript.embedded_bibliographies)
    items = [(item.key, item.text, item.reference, path) for path, item in manuscript.bibitems]
    aliases = [alias for path in manuscript.paths for alias in manuscript.outline(path).aliases.items()]

    def merge() -> Bibliography:
        found = list(from_files.references)
        found += [
            replace(known, path=path) if known else from_item(key, text, path) for key, text, known, path in items
        ]
        found += [
            reference for path, inline in manuscript.inline_references for reference in csl.from_items(inline, path)
        ]
        return Bibliography(without_repeats(_under_aliases(found, aliases)), from_files.problems)

    return _MERGED.get(manuscript.root, (from_files, items, aliases, manuscript.inline_references), merge)


def libraries(manuscript: Manuscript) -> Bibliography:
    """The entries of the libraries outside the project."""
    return _read_files(manuscript, manuscript.library_paths, as_library=True)


def _read_files(
    manuscript: Manuscript, paths: Iterable[Path], embedded: tuple[tuple[Path, str], ...] = (), as_library: bool = False
) -> Bibliography:
    files, problems = [], []
    for path in paths:
        try:
            files.append((path, manuscript.files.read(path, BIBLIOGRAPHY_LIMIT)))
        except CitelspError as error:
            problems.append(Problem(path, 1, str(error).removeprefix(f"{path}: ")))
    strays = ((path, text) for path, text in files if isinstance(text, NotAllUtf8))
    problems += [Problem(path, text.first_stray_line, text.warning) for path, text in strays]
    found = read_bibliography((*files, *embedded), as_library)
    return Bibliography(found.references, (*problems, *found.problems)) if problems else found


def _under_aliases(found: list[Reference], aliases: list[tuple[str, str]]) -> list[Reference]:
    """An entry takes the name by which a Manubot manuscript cites it. DOIs ignore case."""
    names: dict[str, list[str]] = {}
    for alias, target in aliases:
        names.setdefault(target.lower(), []).append(alias)
    return [
        copy
        for reference in found
        for copy in (*(replace(reference, key=alias) for alias in names.get(reference.key.lower(), ())), reference)
    ]


@lru_cache(maxsize=8)
def read_bibliography(files: tuple[tuple[Path, str], ...], as_library: bool = False) -> Bibliography:
    """Read (path, text) pairs in the order that the manuscript names them. Never raises on bad contents.

    They are read together because one `.bib` may use the strings and cross-references of another.
    """
    from_bibtex = bibtex.read([file for file in files if file[0].suffix.lower() not in (*CSL_SUFFIXES, ".ris")])
    found: list[Reference] = []
    problems: list[Problem] = []
    for path, text in files:
        if path.suffix.lower() == ".ris":
            part = ris.read(path, text)
        else:
            part = from_bibtex[path] if path in from_bibtex else csl.read(path, text, as_library)
        found += part.references
        problems += part.problems
    return Bibliography(without_repeats(found), tuple(problems))


def without_repeats(found: Iterable[Reference]) -> tuple[Reference, ...]:
    """The first entry of each key, as in BibTeX. Keys that differ in case are different entries, as in biber."""
    by_key: dict[str, Reference] = {}
    for reference in found:
        first = by_key.setdefault(reference.key, reference)
        if first is not reference and len(first.repeats) < _MOST_REPEATS:
            by_key[first.key] = replace(first, repeats=(*first.repeats, reference))
    return tuple(by_key.values())
