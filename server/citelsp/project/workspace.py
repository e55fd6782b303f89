"""All that a review depends on, at one moment. A change gives a new workspace, so any thread may use an old one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from citelsp.formats.format import Format
from citelsp.project.disk import Disk
from citelsp.project.files import Files
from citelsp.project.includes import Tree, tree_of
from citelsp.project.layout_cache import LayoutCache
from citelsp.project.manuscript import Manuscript
from citelsp.project.project import Project, is_marked, open_project, project_folder
from citelsp.project.roots import tops_of
from citelsp.project.settings import Layer


@dataclass(eq=False)
class _Projects:
    circumstances: object
    folders: dict[Path, Path] = field(default_factory=dict)
    opened: dict[Path, Project] = field(default_factory=dict)


class _Memory:
    """Passed from each workspace to the next, which takes over whatever is still true."""

    projects: _Projects | None = None
    layout: LayoutCache | None = None


@dataclass(frozen=True, eq=False)
class Workspace:
    files: Files = field(default_factory=lambda: Files(Disk()))
    folders: tuple[Path, ...] = ()  # the editor's workspace folders, or the working folder
    overrides: Layer = field(default_factory=Layer)  # from the editor or the command line
    trusted: bool = True
    # For a file reached through another that the user named, that other: it settles which root is meant.
    entries: Mapping[Path, Path] = field(default_factory=dict)
    memory: _Memory = field(default_factory=_Memory, repr=False)

    def with_buffer(self, path: Path, text: str, format: Format | None = None) -> "Workspace":
        return replace(self, files=self.files.with_buffer(path, text, format))

    def without_buffer(self, path: Path) -> "Workspace":
        return replace(self, files=self.files.without_buffer(path))

    def refreshed(self) -> "Workspace":
        """Itself, unless something that was read has changed on disk. This is the one call that looks again."""
        store = self.files.store.refreshed()
        return self if store is self.files.store else replace(self, files=replace(self.files, store=store))

    def project(self, path: Path) -> Project:
        """That of a file or folder. An included file counts to the includer's, unless it has its own within that."""
        project = self._own_project(path)
        if path in self.entries:
            including = self._own_project(self.entries[path])
            is_nested = project.folder.is_relative_to(including.folder) and is_marked(project.store, project.folder)
            return project if is_nested else including
        return project

    def manuscript(self, path: Path) -> Manuscript:
        """The one that holds this file. Raises CitelspError if the file cannot be read."""
        entry = self.entries.get(path, path)
        self.files.read(entry)
        home = self._own_project(entry)
        tree = tree_of(self._layout, home, tops_of(self._layout, home, entry))
        project = self.project(path)
        known = self._manuscripts.get((tree, project))
        return known or self._manuscripts.setdefault((tree, project), Manuscript(self._layout, project, tree))

    def _own_project(self, path: Path) -> Project:
        store = self.files.store
        start = path if store.is_folder(path) else path.parent
        folder = self._projects.folders.get(start) or project_folder(store, start, self.folders)
        self._projects.folders[start] = folder
        known = self._projects.opened.get(folder)
        return known or self._projects.opened.setdefault(
            folder, open_project(store, folder, self.overrides, trusted=self.trusted)
        )

    @cached_property
    def _projects(self) -> _Projects:
        """Kept apart from the layout, so that asking for a setting never reads a manuscript."""
        circumstances = (self.files.store, self.folders, self.overrides, self.trusted)
        known = self.memory.projects
        if known is None or known.circumstances != circumstances:
            known = self.memory.projects = _Projects(circumstances)
        return known

    @cached_property
    def _layout(self) -> LayoutCache:
        layout = self.memory.layout = LayoutCache(self.files, self._projects, self.memory.layout)
        return layout

    @cached_property
    def _manuscripts(self) -> dict[tuple[Tree, Project], Manuscript]:
        return {}
