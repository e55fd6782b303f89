"""Which bibliography files belong to a manuscript."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from citelsp.project.configuration import configuration_of
from citelsp.project.discovery import SEARCH_LIMIT, files_in, files_under
from citelsp.project.files import BIBLIOGRAPHY_LIMIT, BIBLIOGRAPHY_SUFFIXES, absolute, users_path
from citelsp.project.includes import Link, Tree, spellings
from citelsp.project.neighbours import Neighbours
from citelsp.project.notice import Notice
from citelsp.project.project import Project
from citelsp.project.survey import Survey
from citelsp.prose.sentence import Language

_MOST_UNNAMED = 50
_LANGUAGES = get_args(Language)
_NAMED_LIKE_REFERENCES = re.compile(r"ref|bib|cit|librar|literat|source|zotero|csl", re.IGNORECASE)
_LOOKS_LIKE_CSL = re.compile(r"""\b(?:issued|container-title|author)["']?\s*:""")
_FILECONTENTS = re.compile(r"^[ \t]*\\begin\{filecontents\*?\}(?:\[[\w, ]*\])?\{([^{}\n]+\.bib)\}", re.MULTILINE)
_HAS_ID = re.compile(r"""(?:\b|_)id["']?\s*:""")


class Sources(NamedTuple):
    paths: tuple[Path, ...]
    compiled: Path | None  # a .bbl, where that is all there is, as in an arXiv source
    faults: dict[Link, str]  # numbered as `Outline.bibliographies`
    notices: list[Notice]


def find_sources(survey: Survey, project: Project, tree: Tree) -> Sources:
    """Those that the manuscript or its configuration names; else those lying in the project."""
    root = next(iter(tree.parents))
    outlines = {path: survey.outline(path, tree.definitions) for path in (*tree.parents, *tree.packages)}
    embedded = {
        name for written, _ in embedded_in(survey.files.text_or_empty(root)) for name in spellings(written, root)
    }
    named: list[Path] = []
    faults, notices = {}, []
    for path, found in outlines.items():
        bases = [root.parent, path.parent] if survey.files.language(root) == "latex" else [path.parent, root.parent]
        for number, bibliography in enumerate(found.bibliographies):
            if any(embedded & {name, f"{name}.bib"} for name in spellings(bibliography.path, root)):
                continue  # a file of that name is only a copy, which LaTeX wrote
            paths = _locate(survey, project, bibliography.path, [*bases, *tree.search_folders], root)
            named += paths
            if not paths and not re.search(r"[\\#]|^(IEEE|ACM)?(abrv|full)$", bibliography.path):
                faults[Link(path, number)] = f"The bibliography {bibliography.path} was not found."
    if survey.files.language(root) == "markdown":
        configuration = configuration_of(survey, project, root)
        notices += [Notice(root, 0, fault) for fault in configuration.faults]
        for path, name in configuration.bibliographies:
            paths = _locate(survey, project, name, [path.parent], root)
            named += paths
            if not paths:
                notices.append(Notice(root, 0, f"The bibliography {name}, named in {path.name}, was not found."))
    typed = any(found.bibliography_items or "references" in found.front_matter for found in outlines.values())
    if not (named or embedded or typed):
        named = _lying_about(survey, project, root)
    compiled = root.with_suffix(".bbl")
    only_compiled = not (named or embedded or typed) and compiled not in tree.parents and survey.store.is_file(compiled)
    return Sources(_each_once(survey, named), compiled if only_compiled else None, faults, notices)


def embedded_in(source: str) -> Iterator[tuple[str, str]]:
    """The name and text of each .bib that a filecontents environment writes. Joined, the texts keep their lines."""
    done = 0
    while "{filecontents" in source and (opening := _FILECONTENTS.search(source, done)):
        end = source.find("\\end{filecontents", opening.end())
        if end < 0:
            return
        yield opening[1], "\n" * source.count("\n", done, opening.end()) + source[opening.end() : end]
        done = end


def is_bibliography(survey: Survey, path: Path) -> bool:
    return survey.files.is_file(path) and survey.store.real(path).suffix.lower() in BIBLIOGRAPHY_SUFFIXES


def _locate(survey: Survey, project: Project, written: str, bases: Sequence[Path], root: Path) -> list[Path]:
    names = [name + suffix for name in spellings(written, root) for suffix in ("", ".bib")]
    for name in names:
        for base in (*bases, project.folder):
            for path in (users_path(name, base), absolute(name.lstrip("/"), project.folder)):
                if is_bibliography(survey, path):
                    return [path]
                if "*" in path.name:  # biblatex's glob option
                    matching = (other for other in files_in(survey.store, path.parent) if other.match(path.name))
                    if found := [other for other in matching if is_bibliography(survey, other)]:
                        return found
    # BIBINPUTS in a Makefile or latexmkrc lets a bare name stand for a file elsewhere in the project.
    wanted = {Path(name).name.lower() for name in names}
    return [path for path in _nearest_first(survey, project, root) if path.name.lower() in wanted][:1]


def _nearest_first(survey: Survey, project: Project, root: Path) -> list[Path]:
    """The project's files that may be bibliographies."""

    def under(folder: Path) -> list[Path]:
        paths = files_under(survey.store, folder, SEARCH_LIMIT)
        return survey.once(("bibliographies", folder), lambda: _candidates(survey, paths))

    def search() -> list[Path]:
        above = (path for folder in project.folders_above(root) for path in files_in(survey.store, folder))
        return list(dict.fromkeys([*_candidates(survey, above), *under(root.parent), *under(project.folder)]))

    return survey.once(("nearest bibliographies", project.folder, root.parent), search)


def _candidates(survey: Survey, paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if path.suffix.lower() in BIBLIOGRAPHY_SUFFIXES and is_bibliography(survey, path)]


def _lying_about(survey: Survey, project: Project, root: Path) -> list[Path]:
    found: list[Path] = []
    reads_csl = survey.files.language(root) == "markdown"
    for path in _nearest_first(survey, project, root):
        if found and _is_anothers(survey, project, path, root):
            continue
        if path.suffix.lower() in (".bib", ".bibtex"):
            if not path.name.endswith("-blx.bib"):  # biblatex's control file
                found.append(path)
        elif reads_csl and _is_csl(survey, path, root):
            found.append(path)
        if len(found) == _MOST_UNNAMED:
            break
    return found


def _is_anothers(survey: Survey, project: Project, path: Path, root: Path) -> bool:
    """It lies off to the side with manuscripts of its own, as in a repository of several papers."""
    if path.is_relative_to(root.parent):
        return False
    aside = (folder for folder in path.parents if not root.is_relative_to(folder))
    return any(
        Neighbours(survey, project, language).manuscripts_in(folder) for folder in aside for language in _LANGUAGES
    )


def _is_csl(survey: Survey, path: Path, root: Path) -> bool:
    """Most JSON and YAML in a project is data, which must not be read just to see."""
    if not _NAMED_LIKE_REFERENCES.search(
        f"{path.parent.name}/{path.stem}" if path.parent != root.parent else path.stem
    ):
        return False
    opening = survey.files.text_or_empty(path, BIBLIOGRAPHY_LIMIT)[:20_000]
    return bool(_HAS_ID.search(opening) and (_LOOKS_LIKE_CSL.search(opening) or "title" in opening))


def _each_once(survey: Survey, paths: Iterable[Path]) -> tuple[Path, ...]:
    by_target: dict[Path, Path] = {}
    for path in paths:
        by_target.setdefault(survey.store.real(path), path)
    return tuple(by_target.values())
