"""Follows includes from a root, as TeX, Quarto and MyST would."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from citelsp.project.configuration import configuration_of
from citelsp.project.discovery import is_manuscript
from citelsp.project.files import FRAGMENT_SUFFIXES, absolute
from citelsp.project.project import Project
from citelsp.project.survey import Survey
from citelsp.prose.definitions import NO_DEFINITIONS, Definitions
from citelsp.prose.document import Include, Outline

_MOST_PASSES = 4  # a path may be built from a macro, whose file is found through another macro
_MOST_NESTED = 100
_UNKNOWN_FOLDER = re.compile(r"^(?:\\[A-Za-z@]+(?:\{\})?\s*/*)+")
_JOB_NAME = re.compile(r"\\jobname(?![A-Za-z])(?:\{\})?\s*")
_CODE_SUFFIXES = frozenset({".sty", ".cls", ".def"})
_IN_TEX_DISTRIBUTIONS = frozenset({"epsf", "epsf.tex", "xy", "xypic", "glyphtounicode", "glyphtounicode.tex", "amssym"})


class Link(NamedTuple):
    """An include, by its number in the file, which typing above it does not change."""

    path: Path
    number: int


@dataclass(eq=False)
class Tree:
    parents: dict[Path, Link | None] = field(default_factory=dict)  # in reading order
    children: dict[Path, list[Path]] = field(default_factory=dict)
    packages: list[Path] = field(default_factory=list)  # the project's own .sty and .cls files
    search_folders: list[Path] = field(default_factory=list)
    faults: dict[Link, str] = field(default_factory=dict)
    definitions: Definitions = NO_DEFINITIONS

    def below(self, top: Path) -> list[Path]:
        """The file and all that it includes, in reading order."""
        reached: dict[Path, None] = {}
        waiting = [top]
        while waiting:
            if (path := waiting.pop()) not in reached:
                reached[path] = None
                waiting += reversed(self.children.get(path, ()))
        return list(reached)


def tree_of(survey: Survey, project: Project, tops: tuple[Path, ...]) -> Tree:
    """The first of `tops` is the root. The others are read with it, though nothing includes them."""

    def grow() -> Tree:
        definitions = NO_DEFINITIONS
        for _ in range(_MOST_PASSES):
            tree = _Walk(survey, project, tops[0], definitions).run(tops)
            if tree.definitions == definitions:
                break
            definitions = tree.definitions
        return tree

    return survey.once(("tree", project.folder, tops), grow)


def spellings(written: str, root: Path) -> list[str]:
    """A path as written, and then without the macro that it begins with, which mostly stands for a nearby folder."""
    name = _JOB_NAME.sub(lambda _: root.stem, written).strip().replace('"', "")
    return [spelling for spelling in dict.fromkeys([name, _UNKNOWN_FOLDER.sub("", name)]) if spelling]


class _Walk:
    def __init__(self, survey: Survey, project: Project, root: Path, definitions: Definitions) -> None:
        self._survey, self._project, self._root, self._known = survey, project, root, definitions
        self._tree = Tree()
        self._seen: dict[Path, Path] = {}  # by where links lead
        self._open: list[Path] = []
        self._package_definitions: list[Definitions] = []
        self._own_definitions: list[Definitions] = []

    def run(self, tops: Iterable[Path]) -> Tree:
        if self._survey.files.language(self._root) == "markdown":
            variables = configuration_of(self._survey, self._project, self._root).variables
            self._package_definitions.append(Definitions.of_text(variables))
        for top in tops:
            if top not in self._tree.parents:
                self._visit(top, None, ())
        merged = Definitions.merged(self._package_definitions + self._own_definitions)
        self._tree.definitions = self._known if merged == self._known else merged
        return self._tree

    def _visit(self, path: Path, link: Link | None, imported: tuple[Path, ...]) -> None:
        self._tree.parents[path] = link
        self._tree.children[path] = []
        self._seen.setdefault(self._survey.store.real(path), path)
        found = self._survey.outline(path, self._known)
        self._tree.search_folders += [absolute(folder, self._root.parent) for folder in found.search_folders]
        self._load_packages(found)
        self._open.append(path)
        for number, include in enumerate(found.includes):
            if (fault := self._follow(Link(path, number), include, imported)) and not include.optional:
                self._tree.faults[Link(path, number)] = fault
        self._open.pop()
        # After its includes: a file more often redefines what its macro file says than the other way round.
        self._own_definitions.append(found.definitions)

    def _follow(self, link: Link, include: Include, imported: tuple[Path, ...]) -> str | None:
        is_latex = self._survey.files.language(link.path) == "latex"
        candidates = self._tex_paths(link.path, include, imported) if is_latex else self._markdown_paths(link, include)
        target = next(filter(self._survey.files.is_file, candidates), None)
        name = f"{include.folder.rstrip('/')}/{include.path}" if include.folder else include.path
        if target is None:
            if "#" in name or Path(name).suffix in _CODE_SUFFIXES or name in _IN_TEX_DISTRIBUTIONS:
                return None
            return f"The included file {name} was not found."
        if target.suffix in _CODE_SUFFIXES:
            self._load_package(target)
            return None
        if not self._may_read(target, is_latex=is_latex):
            # Drawings, tables and code are included too; they hold no prose, so nothing is lost.
            inside = self._is_inside(target) and target.suffix
            return None if inside else f"The included file {name} is not a manuscript, so it is not read."
        known = self._seen.get(self._survey.store.real(target))
        if known in self._open:
            return f"Including {name} here makes a cycle; it is read once."
        if len(self._open) >= _MOST_NESTED:
            return f"Includes are nested more than {_MOST_NESTED} deep, so {name} is not read."
        self._tree.children[link.path].append(known or target)
        if known is None:
            self._visit(target, link, (*self._new_base(include, target), *imported))
        return None

    def _tex_paths(self, parent: Path, include: Include, imported: tuple[Path, ...]) -> Iterator[Path]:
        # TeX never looks beside the including file, but a chapter that is compiled alone does.
        bases = (*imported, self._root.parent, *self._tree.search_folders, parent.parent, self._project.folder)
        if include.folder and not include.command.startswith("sub"):
            bases = (self._root.parent, *bases)
        written = f"{include.folder.rstrip('/')}/{include.path}" if include.folder else include.path
        for name in spellings(written, self._root):
            for suffix in (".tex", "", ".Rnw"):
                yield from (absolute(name + suffix, base) for base in dict.fromkeys(bases))

    def _markdown_paths(self, link: Link, include: Include) -> Iterator[Path]:
        if include.path.startswith("/"):  # from the project's folder, in Quarto and MyST alike
            yield absolute(include.path.lstrip("/"), self._project.folder)
        # Quarto resolves a nested include from the top file, MyST and knitr from the including one.
        bases = [self._open[0].parent, link.path.parent]
        for base in (*(bases if include.command == "quarto" else reversed(bases)), self._project.folder):
            yield absolute(include.path, base)

    @staticmethod
    def _new_base(include: Include, target: Path) -> tuple[Path, ...]:
        """The folder that the import and subfiles packages search first from within the file."""
        if include.folder:
            return (target.parents[min(include.path.count("/"), len(target.parents) - 1)],)
        return (target.parent,) if include.command.startswith("subfile") else ()

    def _may_read(self, path: Path, *, is_latex: bool) -> bool:
        """Whatever is read may end up in a report, so a manuscript cannot pull in just any file."""
        if is_manuscript(self._survey.store, path):
            return True
        real = self._survey.store.real(path)
        return is_latex and real.suffix in FRAGMENT_SUFFIXES and not real.name.startswith(".") and self._is_inside(path)

    def _is_inside(self, path: Path) -> bool:
        real = self._survey.store.real
        return real(path).is_relative_to(real(self._project.folder))

    def _load_packages(self, found: Outline) -> None:
        names = [f"{package.name}.sty" for package in found.packages]
        if found.document_class:
            names.insert(0, f"{found.document_class.name}.cls")
        for name in names:
            paths = (absolute(name, base) for base in (self._root.parent, *self._tree.search_folders))
            if path := next(filter(self._survey.files.is_file, paths), None):
                self._load_package(path)

    def _load_package(self, path: Path) -> None:
        packages = self._tree.packages
        if path in packages or len(packages) >= _MOST_NESTED or self._survey.store.real(path).suffix != path.suffix:
            return
        packages.append(path)
        found = self._survey.outline(path)
        self._load_packages(found)
        if path.suffix != ".cls":  # a class defines layout, in terms that are no prose
            self._package_definitions.append(found.definitions)
