"""Which bibliography files belong to a manuscript."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from citelsp.formats.registry import BY_SUFFIX, FORMATS
from citelsp.project.discovery import SEARCH_LIMIT, files_in, files_under
from citelsp.project.files import BIBLIOGRAPHY_LIMIT, BIBLIOGRAPHY_SUFFIXES, absolute, users_path
from citelsp.project.includes import Link, Tree
from citelsp.project.layout_cache import LayoutCache
from citelsp.project.neighbours import Neighbours
from citelsp.project.notice import Notice
from citelsp.project.project import Project

_MOST_UNNAMED = 50
_NAMED_LIKE_REFERENCES = re.compile(r"ref|bib|cit|librar|literat|source|zotero|csl", re.IGNORECASE)
_LOOKS_LIKE_CSL = re.compile(r"""\b(?:issued|container-title|author)["']?\s*:""")
_HAYAGRIVA_TYPE = re.compile(r"^[^\s#-].*:\s*\n(?:[ \t]+.*\n){0,50}?[ \t]+type:", re.MULTILINE)
_HAS_ID = re.compile(r"""(?:\b|_)id["']?\s*:""")


# "guessed": none is named, so those lying in the project are taken. "incomplete": one that is named is not at hand.
Standing = Literal["named", "guessed", "incomplete"]


class Sources(NamedTuple):
    paths: tuple[Path, ...]
    compiled: tuple[Path, ...]  # the .bbl files, where a bibliography is missing, as in an arXiv source
    faults: dict[Link, str]  # numbered as `Outline.bibliographies`
    notices: list[Notice]
    standing: Standing


def find_sources(layout: LayoutCache, project: Project, tree: Tree) -> Sources:
    """Those that the manuscript or its build files name; else those lying in the project."""
    root = next(iter(tree.parents))
    outlines = {path: layout.outline(path, tree.definitions) for path in (*tree.parents, *tree.packages)}
    format = layout.files.format(root)
    written = format.embedded_bibliographies(layout.files.text_or_empty(root))
    embedded = {spelling for name, _ in written for spelling in format.spellings(name, root)}
    named: list[Path] = []
    faults, notices, has_unknown = {}, [], False
    for path, found in outlines.items():
        bases = format.bibliography_folders(path, root)
        for number, bibliography in enumerate(found.bibliographies):
            if any(embedded & {name, f"{name}.bib"} for name in format.spellings(bibliography.path, root)):
                continue  # a file of that name is only a copy, which LaTeX wrote
            paths = _locate(layout, project, bibliography.path, [*bases, *tree.search_folders], root)
            named += paths
            has_unknown |= not paths and "\\" in bibliography.path
            if not paths and not re.search(r"[\\#]|^(IEEE|ACM)?(abrv|full)$", bibliography.path):
                faults[Link(path, number)] = (
                    f"The bibliography {bibliography.path} {_fault(project, bibliography.path, bases)}."
                )
    build_files = layout.build_files(project, root)
    notices += [Notice(root, 0, fault) for fault in build_files.faults]
    for path, name in build_files.bibliographies:
        named += (paths := _locate(layout, project, name, [path.parent], root))
        if not paths:
            notices.append(
                Notice(
                    root, 0, f"The bibliography {name}, named in {path.name}, {_fault(project, name, [path.parent])}."
                )
            )
    typed = any(found.bibliography_items or "references" in found.front_matter for found in outlines.values())
    standing: Standing = "incomplete" if faults or notices or (named and has_unknown) else "named"
    if not (named or embedded or typed):
        standing = "guessed" if standing == "named" else standing
        named = _lying_about(layout, project, root)
    compiled = _compiled(layout, tree, root) if faults or not (named or embedded or typed) else ()
    return Sources(_each_once(layout, named), compiled, faults, notices, standing)


def _fault(project: Project, name: str, bases: Sequence[Path]) -> str:
    exists = any(project.find(name, base) for base in bases)
    return "is not read: export it as .bib, CSL .json or .yaml, or .ris" if exists else "was not found"


def _compiled(layout: LayoutCache, tree: Tree, root: Path) -> tuple[Path, ...]:
    """Also those that a second bibliography or a chapter has, but not those of other papers in the folder."""
    beside = files_in(layout.store, root.parent)
    others = {path.stem for path in beside if path.suffix in BY_SUFFIX and path not in tree.parents} - {root.stem}
    found = [path for path in beside if path.suffix == ".bbl" and path.stem not in others]
    found += filter(layout.store.is_file, (path.with_suffix(".bbl") for path in tree.parents))
    return tuple(path for path in dict.fromkeys(found) if path not in tree.parents)[:_MOST_UNNAMED]


def is_bibliography(layout: LayoutCache, path: Path) -> bool:
    return layout.files.is_file(path) and layout.store.real(path).suffix.lower() in BIBLIOGRAPHY_SUFFIXES


def _locate(layout: LayoutCache, project: Project, written: str, bases: Sequence[Path], root: Path) -> list[Path]:
    names = [name + suffix for name in layout.files.format(root).spellings(written, root) for suffix in ("", ".bib")]
    for name in names:
        for base in (*bases, project.folder):
            for path in (users_path(name, base), absolute(name.lstrip("/"), project.folder)):
                if is_bibliography(layout, path):
                    return [path]
                if "*" in path.name:  # biblatex's glob option
                    matching = (other for other in files_in(layout.store, path.parent) if other.match(path.name))
                    if found := [other for other in matching if is_bibliography(layout, other)]:
                        return found
    # BIBINPUTS in a Makefile or latexmkrc lets a bare name stand for a file elsewhere in the project.
    wanted = {Path(name).name.lower() for name in names}
    return [path for path in _nearest_first(layout, project, root) if path.name.lower() in wanted][:1]


def _nearest_first(layout: LayoutCache, project: Project, root: Path) -> list[Path]:
    """The project's files that may be bibliographies."""

    def under(folder: Path) -> list[Path]:
        paths = files_under(layout.store, folder, SEARCH_LIMIT)
        return layout.once(("bibliographies", folder), lambda: _candidates(layout, paths))

    def search() -> list[Path]:
        above = (path for folder in project.folders_above(root) for path in files_in(layout.store, folder))
        return list(dict.fromkeys([*_candidates(layout, above), *under(root.parent), *under(project.folder)]))

    return layout.once(("nearest bibliographies", project.folder, root.parent), search)


def _candidates(layout: LayoutCache, paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if path.suffix.lower() in BIBLIOGRAPHY_SUFFIXES and is_bibliography(layout, path)]


def _lying_about(layout: LayoutCache, project: Project, root: Path) -> list[Path]:
    found: list[Path] = []
    suffixes = layout.files.format(root).bibliography_suffixes
    for path in _nearest_first(layout, project, root):
        if found and _is_anothers(layout, project, path, root):
            continue
        if path.suffix.lower() in (".bib", ".bibtex"):
            if not path.name.endswith("-blx.bib"):  # biblatex's control file
                found.append(path)
        elif path.suffix.lower() in suffixes and _is_csl(layout, path, root):
            found.append(path)
        if len(found) == _MOST_UNNAMED:
            break
    return found


def _is_anothers(layout: LayoutCache, project: Project, path: Path, root: Path) -> bool:
    """It lies off to the side with manuscripts of its own, as in a repository of several papers."""
    if path.is_relative_to(root.parent):
        return False
    aside = (folder for folder in path.parents if not root.is_relative_to(folder))
    return any(Neighbours(layout, project, other).manuscripts_in(at) for at in aside for other in FORMATS.values())


def _is_csl(layout: LayoutCache, path: Path, root: Path) -> bool:
    """Most JSON and YAML in a project is data, which must not be read just to see."""
    if not _NAMED_LIKE_REFERENCES.search(
        f"{path.parent.name}/{path.stem}" if path.parent != root.parent else path.stem
    ):
        return False
    opening = layout.files.text_or_empty(path, BIBLIOGRAPHY_LIMIT)[:20_000]
    has_keys = _HAS_ID.search(opening) or (path.suffix != ".json" and _HAYAGRIVA_TYPE.search(opening))
    return bool(has_keys and (_LOOKS_LIKE_CSL.search(opening) or "title" in opening))


def _each_once(layout: LayoutCache, paths: Iterable[Path]) -> tuple[Path, ...]:
    by_target: dict[Path, Path] = {}
    for path in paths:
        by_target.setdefault(layout.store.real(path), path)
    return tuple(by_target.values())
