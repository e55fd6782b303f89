"""The files of a bibliography, in any mix of formats, become one list of references."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from citelsp.project.bibliography import bibtex, csl
from citelsp.project.bibliography.contents import Bibliography, Problem
from citelsp.reference import Reference

CSL_SUFFIXES = (".json", ".yaml", ".yml")


@lru_cache(maxsize=8)
def read_bibliography(files: tuple[tuple[Path, str], ...]) -> Bibliography:
    """Read (path, text) pairs in the order that the manuscript names them. Never raises on bad contents.

    They are read together because one `.bib` may use the strings and cross-references of another.
    """
    from_bibtex = bibtex.read([(path, text) for path, text in files if path.suffix.lower() not in CSL_SUFFIXES])
    references: list[Reference] = []
    problems: list[Problem] = []
    for path, text in files:
        part = csl.read(path, text) if path.suffix.lower() in CSL_SUFFIXES else from_bibtex[path]
        references += part.references
        problems += part.problems
    return Bibliography(without_repeats(references), tuple(problems))


def without_repeats(references: Iterable[Reference]) -> tuple[Reference, ...]:
    """The first entry of each key, as in BibTeX. Keys that differ in case are different entries, as in biber."""
    by_key: dict[str, Reference] = {}
    for reference in references:
        by_key.setdefault(reference.key, reference)
    return tuple(by_key.values())
