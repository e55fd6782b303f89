"""Reads what files declare, and keeps what follows from that for as long as only their prose changes."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

from citelsp.errors import CitelspError
from citelsp.formats.format import BuildFiles
from citelsp.project.files import Files
from citelsp.project.latest import Latest
from citelsp.project.project import Project
from citelsp.prose.definitions import NO_DEFINITIONS, Definitions
from citelsp.prose.document import Outline

Result = TypeVar("Result")

_OUTLINES: Latest[Outline] = Latest()


def outline_of(files: Files, path: Path, definitions: Definitions = NO_DEFINITIONS) -> Outline:
    """Empty for a file that cannot be read: that is reported when its prose is wanted."""
    try:
        source, format = files.read(path), files.format(path)
    except CitelspError:
        return Outline()
    return _OUTLINES.get(
        (path, bool(definitions)), (source, format, definitions), lambda: format.outline(source, definitions)
    )


class LayoutCache:
    """Results must hold no offsets, as they outlive the text that they were computed on."""

    def __init__(self, files: Files, circumstances: object, earlier: "LayoutCache | None" = None) -> None:
        self.files = files
        self.store = files.store
        formats = {path: buffer.format for path, buffer in files.buffers.items()}
        self._circumstances = (circumstances, files.store, formats)
        self._results: dict[Hashable, Any] = {}
        self._consulted: dict[tuple[Path, Definitions], Outline] = {}  # of buffers only
        if earlier is not None and self._agrees_with(earlier):
            self._results, self._consulted = earlier._results, earlier._consulted

    def outline(self, path: Path, definitions: Definitions = NO_DEFINITIONS) -> Outline:
        found = outline_of(self.files, path, definitions)
        if path in self.files.buffers:
            self._consulted.setdefault((path, definitions), found)
        return found

    def build_files(self, project: Project, root: Path) -> BuildFiles:
        format = self.files.format(root)
        return self.once(
            ("build files", format, project.folder, root.parent), lambda: format.build_files(project, root)
        )

    def once(self, question: Hashable, compute: Callable[[], Result]) -> Result:
        if question not in self._results:
            self._results.setdefault(question, compute())
        result: Result = self._results[question]
        return result

    def _agrees_with(self, earlier: "LayoutCache") -> bool:
        if self._circumstances != earlier._circumstances:
            return False
        consulted = earlier._consulted.copy()
        with_macros = {path for path, definitions in consulted if definitions}
        for (path, definitions), before in consulted.items():
            if not definitions and path in with_macros:
                continue  # the outline with macros shows the same changes, and one is enough for a keystroke
            now = outline_of(self.files, path, definitions)
            if now is not before and _declarations(now) != _declarations(before):
                return False
        return True


def _declarations(found: Outline) -> tuple[object, ...]:
    return (
        (found.root, found.document_class, found.has_document, found.packages, found.search_folders),
        [include[1:] for include in found.includes],
        [bibliography.path for bibliography in found.bibliographies],
        (found.bibliography_style, bool(found.bibliography_items), "references" in found.front_matter),
        found.definitions,
    )
