"""From the paths that a user names to drafts, and what is wrong about them."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from citelsp.errors import CitelspError
from citelsp.project.bibliography.reading import references
from citelsp.project.files import MANUSCRIPT_LIMIT, check_file_size, decode
from citelsp.project.manuscript import Manuscript
from citelsp.project.selection import select
from citelsp.project.workspace import Workspace
from citelsp.reference import Reference
from citelsp.review.check import faults_in_settings
from citelsp.review.draft import Draft, prepare


class Inputs(NamedTuple):
    drafts: list[Draft]
    errors: list[str]  # for each file that could not be read, and is left out
    passed_over: tuple[Path, ...] = ()  # as in `Selection`

    @property
    def complete(self) -> bool:
        """No file and no paragraph is left unread."""
        return not self.errors and not any(notice.unread for draft in self.drafts for notice in draft.notices)

    @property
    def manuscripts(self) -> list[Manuscript]:
        return list({draft.manuscript.root: draft.manuscript for draft in self.drafts}.values())

    @property
    def references(self) -> list[Reference]:
        return [reference for manuscript in self.manuscripts for reference in references(manuscript)]

    @property
    def warnings(self) -> list[str]:
        notices = {notice: draft for draft in self.drafts for notice in draft.notices}
        return [
            f"{path}:{draft.lines(path).position(offset).row}: {message}"
            for (path, offset, message, _), draft in notices.items()
        ]


def read_paths(workspace: Workspace, paths: Iterable[str | os.PathLike[str]]) -> Inputs:
    selections = select(workspace, paths)
    files = [(selection.workspace, path) for selection in selections for path in selection.paths]
    errors = [error for selection in selections for error in selection.errors]
    return Inputs(read_files(files), errors, tuple(path for selection in selections for path in selection.passed_over))


def with_content(workspace: Workspace, path: Path, stream: BinaryIO) -> Workspace:
    """As if the file, which need not exist, held what the stream gives."""
    content = stream.read(max(MANUSCRIPT_LIMIT, workspace.files.format(path).packed_limit) + 1)
    check_file_size(path, len(content), MANUSCRIPT_LIMIT)
    return workspace.with_buffer(path, decode(path, content))


def read_files(files: list[tuple[Workspace, Path]]) -> list[Draft]:
    """Wrong settings raise CitelspError."""
    projects = dict.fromkeys(workspace.project(path) for workspace, path in files)
    if problems := dict.fromkeys(fault for project in projects for fault in faults_in_settings(project)):
        raise CitelspError("\n".join(problems))
    drafts = [prepare(workspace, path) for workspace, path in files]
    # A folder's files come by name, which would put the conclusion before the introduction.
    ranks: dict[Path, int] = {}
    for manuscript in dict.fromkeys(draft.manuscript for draft in drafts):
        for path in manuscript.paths:
            ranks.setdefault(path, len(ranks))
    return sorted(drafts, key=lambda draft: ranks.get(draft.path, len(ranks)))
