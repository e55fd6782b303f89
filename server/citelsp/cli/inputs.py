"""From a command's paths and flags to drafts, with what is wrong about them told on standard error."""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from citelsp.cli import console
from citelsp.cli.flags import overrides
from citelsp.errors import CitelspError
from citelsp.project.bibliography.reading import bibliography, libraries
from citelsp.project.disk import Disk
from citelsp.project.files import Files, Store
from citelsp.project.manuscript import Manuscript
from citelsp.project.selection import select
from citelsp.project.workspace import Workspace
from citelsp.prose.lines import LineIndex
from citelsp.review.draft import Draft, prepare


class Inputs(NamedTuple):
    drafts: list[Draft]
    complete: bool  # every file could be read

    @property
    def manuscripts(self) -> list[Manuscript]:
        return list({draft.manuscript.root: draft.manuscript for draft in self.drafts}.values())


def open_workspace(arguments: Namespace, store: Store | None = None) -> Workspace:
    return Workspace(Files(store or Disk()), folders=(Path.cwd(),), overrides=overrides(arguments))


def read_inputs(arguments: Namespace, paths: Sequence[str], store: Store | None = None) -> Inputs:
    """A file that cannot be read is reported and left out. Wrong settings stop the command."""
    selections = select(open_workspace(arguments, store), paths)
    files = [(selection.workspace, path) for selection in selections for path in selection.paths]
    if problems := dict.fromkeys(problem for workspace, path in files for problem in workspace.project(path).problems):
        raise CitelspError("; ".join(problems))
    errors = [error for selection in selections for error in selection.errors]
    for error in errors:
        console.error(error)
    drafts = _in_reading_order([prepare(workspace, path) for workspace, path in files])
    for draft in drafts:
        warn_about(draft)
    return Inputs(drafts, not errors)


def _in_reading_order(drafts: list[Draft]) -> list[Draft]:
    """A folder's files come by name, which would put the conclusion before the introduction."""
    ranks: dict[Path, int] = {}
    for manuscript in dict.fromkeys(draft.manuscript for draft in drafts):
        for path in manuscript.paths:
            ranks.setdefault(path, len(ranks))
    return sorted(drafts, key=lambda draft: ranks.get(draft.path, len(ranks)))


def warn_about(draft: Draft) -> None:
    if draft.notices:
        lines = LineIndex(draft.source)
        for notice in draft.notices:
            console.warning(f"{draft.path}:{lines.position(notice.offset).line}: {notice.message}")


def warn_about_bibliographies(manuscripts: Iterable[Manuscript]) -> None:
    read = (found for manuscript in manuscripts for found in (bibliography(manuscript), libraries(manuscript)))
    for path, line, message in dict.fromkeys(problem for found in read for problem in found.problems):
        console.warning(f"{path}:{line}: {message}")
