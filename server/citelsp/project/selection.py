"""From the paths that a user names to the files that they stand for."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from citelsp.errors import CitelspError
from citelsp.formats.registry import BY_PART_SUFFIX, BY_SUFFIX
from citelsp.formats.unread import advice_for
from citelsp.project.discovery import files_under, is_manuscript, passed_over
from citelsp.project.files import Files, absolute
from citelsp.project.workspace import Workspace


class Selection(NamedTuple):
    workspace: Workspace  # the one to review these files in
    paths: tuple[Path, ...]  # each can be read, and comes once
    errors: tuple[str, ...]  # for what could not be read
    passed_over: tuple[Path, ...] = ()  # in a folder, what may be manuscripts that are not read


def select(workspace: Workspace, paths: Iterable[str | os.PathLike[str]]) -> list[Selection]:
    """A file stands for itself and all that it includes; a folder or zip file for every manuscript in it."""
    named = list(dict.fromkeys(map(absolute, paths)))
    archives = [path for path in named if path.suffix.lower() == ".zip" and workspace.files.store.is_file(path)]
    on_disk = [path for path in named if path not in archives]
    selections = [_select(workspace, on_disk)] if on_disk else []
    return selections + [_select_archive(workspace, path) for path in archives]


def manuscripts_under(workspace: Workspace, folder: Path) -> list[Path]:
    store = workspace.files.store
    found = (path for path in files_under(store, folder) if is_manuscript(store, path))
    return sorted(path for path in found if not workspace.project(path).ignores(path))


def _select_archive(workspace: Workspace, path: Path) -> Selection:
    from citelsp.project.archive import Archive  # zipfile is slow to import

    try:
        files = Files(Archive(path))
    except CitelspError as error:
        return Selection(workspace, (), (str(error),))
    return _select(Workspace(files, (), workspace.overrides), [path])


def _select(workspace: Workspace, named: list[Path]) -> Selection:
    store = workspace.files.store
    # A folder named from elsewhere is as good as a working folder: its chapters belong together.
    elsewhere = [
        path for path in named if store.is_folder(path) and not any(map(path.is_relative_to, workspace.folders))
    ]
    workspace = replace(workspace, folders=(*workspace.folders, *elsewhere))
    reached: dict[Path, tuple[Path, Path]] = {}  # by where links lead: the file, and the one it was reached through
    errors: list[str] = []
    others: list[Path] = []
    for path in named:
        entries = manuscripts_under(workspace, path) if store.is_folder(path) else [path]
        unread = passed_over(store, path) if store.is_folder(path) else ()
        others += (
            own := [other for other in unread if other not in named and not workspace.project(other).ignores(other)]
        )
        if not entries:
            but = f"; for {own[0].relative_to(path)}, {advice_for(own[0])}" if own else ""
            errors.append(f"{path}: holds no manuscript that citelsp reads{but}")
        for entry in entries:
            try:
                for part in _parts(workspace, entry, path):
                    reached.setdefault(store.real(part), (part, entry))
            except CitelspError as error:
                errors.append(str(error))
    workspace = replace(workspace, entries={part: entry for part, entry in reached.values() if part != entry})
    readable = []
    for part, _ in reached.values():
        try:
            workspace.files.read(part)
        except CitelspError as error:
            errors.append(str(error))
        else:
            readable.append(part)
    return Selection(workspace, tuple(readable), tuple(dict.fromkeys(errors)), tuple(dict.fromkeys(others)))


def _parts(workspace: Workspace, entry: Path, named: Path) -> list[Path]:
    store, project = workspace.files.store, workspace.project(entry)
    if (suffix := entry.suffix.lower()) not in {"", *BY_SUFFIX, *BY_PART_SUFFIX} and workspace.files.is_file(entry):
        raise CitelspError(f"{entry}: {suffix} files are not read; {advice_for(entry)}")
    # A hook or CI job names whatever files a commit holds, links among them.
    if suffix in BY_SUFFIX and not is_manuscript(store, entry):
        raise CitelspError(f"{entry}: is a link to a file that is not a manuscript")
    included = [part for part in workspace.manuscript(entry).below(entry)[1:] if not project.ignores(part)]
    if entry == named:
        return [entry, *included]
    # In a folder, each manuscript comes in its own turn; only parts with another suffix come through it.
    return [entry, *(part for part in included if part.is_relative_to(named) and not is_manuscript(store, part))]
