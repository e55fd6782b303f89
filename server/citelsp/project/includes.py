"""Follows includes from a root, as TeX, Quarto and MyST would."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from citelsp.formats.format import Format, Includer
from citelsp.project.discovery import is_manuscript
from citelsp.project.files import absolute
from citelsp.project.layout_cache import LayoutCache
from citelsp.project.project import Project
from citelsp.prose.definitions import NO_DEFINITIONS, Definitions, Macro, expand_path
from citelsp.prose.document import Include, Outline

_MOST_PASSES = 4  # a path may be built from a macro, whose file is found through another macro
_MOST_NESTED = 100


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


def tree_of(layout: LayoutCache, project: Project, tops: tuple[Path, ...]) -> Tree:
    """The first of `tops` is the root. The others are read with it, though nothing includes them."""

    def grow() -> Tree:
        definitions = NO_DEFINITIONS
        for _ in range(_MOST_PASSES):
            tree = _Walk(layout, project, tops[0], definitions).run(tops)
            if tree.definitions == definitions:
                break
            definitions = tree.definitions
        return tree

    return layout.once(("tree", project.folder, tops), grow)


class _Walk:
    def __init__(self, layout: LayoutCache, project: Project, root: Path, definitions: Definitions) -> None:
        self._layout, self._project, self._root, self._known = layout, project, root, definitions
        self._tree = Tree()
        self._seen: dict[Path, Path] = {}  # by where links lead
        self._open: list[Path] = []
        self._package_definitions: list[Definitions] = []
        self._own_definitions: list[Definitions] = []
        self._so_far: dict[str, Macro] = {}  # in reading order, since a folder's macro may change between includes

    def run(self, tops: Iterable[Path]) -> Tree:
        self._package_definitions.append(self._layout.build_files(self._project, self._root).variables)
        for top in tops:
            if top not in self._tree.parents:
                self._visit(top, None, ())
        merged = Definitions.merged(self._package_definitions + self._own_definitions)
        self._tree.definitions = self._known if merged == self._known else merged
        return self._tree

    def _visit(self, path: Path, link: Link | None, imported: tuple[Path, ...]) -> None:
        self._tree.parents[path] = link
        self._tree.children[path] = []
        self._seen.setdefault(self._layout.store.real(path), path)
        found = self._layout.outline(path, self._known)
        self._tree.search_folders += [absolute(folder, self._root.parent) for folder in found.search_folders]
        self._load_packages(found)
        self._open.append(path)
        for number, include in enumerate(found.includes):
            self._assign(include.assigned)
            if include.unexpanded:
                name, folder = (expand_path(written, self._meaning) for written in include.unexpanded)
                if self._target(path, as_then := include._replace(path=name, folder=folder), imported):
                    include = as_then
            if (fault := self._follow(Link(path, number), include, imported)) and not include.optional:
                self._tree.faults[Link(path, number)] = fault
        self._open.pop()
        # After its includes: a file more often redefines what its macro file says than the other way round.
        self._own_definitions.append(found.definitions)
        self._assign(found.definitions.items())

    def _assign(self, macros: Iterable[tuple[str, Macro]]) -> None:
        self._so_far.update((name, macro) for name, macro in macros if not macro.weak)

    def _meaning(self, name: str) -> Macro | None:
        return self._so_far.get(name) or self._known.get(name)

    def _follow(self, link: Link, include: Include, imported: tuple[Path, ...]) -> str | None:
        format, name = self._layout.files.format(link.path), include.name
        target = self._target(link.path, include, imported)
        if target is None:
            return f"The included file {name} was not found."
        if target.suffix in format.definition_suffixes:
            self._load_package(target)
            return None
        if not self._may_read(target, format):
            # Drawings, tables and code are included too; they hold no prose, so nothing is lost.
            inside = self._is_inside(target) and target.suffix
            return None if inside else f"The included file {name} is not a manuscript, so it is not read."
        known = self._seen.get(self._layout.store.real(target))
        if known in self._open:
            return f"Including {name} here makes a cycle; it is read once."
        if len(self._open) >= _MOST_NESTED:
            return f"Includes are nested more than {_MOST_NESTED} deep, so {name} is not read."
        self._tree.children[link.path].append(known or target)
        if known is None:
            self._visit(target, link, (*format.inner_folders(include, target), *imported))
        return None

    def _target(self, parent: Path, include: Include, imported: tuple[Path, ...] = ()) -> Path | None:
        top, folders = next(iter(self._open), self._root), (self._project.folder, imported, self._tree.search_folders)
        candidates = self._layout.files.format(parent).include_paths(
            include, Includer(parent, top, self._root, *folders)
        )
        return next(filter(self._layout.files.is_file, map(absolute, candidates)), None)

    def _may_read(self, path: Path, format: Format) -> bool:
        """Whatever is read may end up in a report, so a manuscript cannot pull in just any file."""
        if is_manuscript(self._layout.store, path):
            return True
        real = self._layout.store.real(path)
        return real.suffix in format.part_suffixes and not real.name.startswith(".") and self._is_inside(path)

    def _is_inside(self, path: Path) -> bool:
        real = self._layout.store.real
        return real(path).is_relative_to(real(self._project.folder))

    def _load_packages(self, found: Outline) -> None:
        for name in found.definition_files:
            paths = (absolute(name, base) for base in (self._root.parent, *self._tree.search_folders))
            if path := next(filter(self._layout.files.is_file, paths), None):
                self._load_package(path)

    def _load_package(self, path: Path) -> None:
        packages = self._tree.packages
        if path in packages or len(packages) >= _MOST_NESTED or self._layout.store.real(path).suffix != path.suffix:
            return
        packages.append(path)
        found = self._layout.outline(path)
        self._load_packages(found)
        format = self._layout.files.format(path)
        for target in filter(None, (self._target(path, include) for include in found.includes)):
            if self._may_read(target, format):
                self._load_package(target)
        lent = self._layout.once(("lent", path), lambda: format.lent_definitions(path, found))
        self._package_definitions.append(lent)
