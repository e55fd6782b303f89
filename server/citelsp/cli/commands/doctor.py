"""`citelsp doctor`: what is installed, what would run, and what is found for a file. It downloads nothing."""

import os
import platform
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from citelsp.cache_folder import cache_folder
from citelsp.cli import console
from citelsp.cli.inputs import open_workspace
from citelsp.cli.status import Status
from citelsp.errors import CitelspError
from citelsp.review import Workspace, absolute
from citelsp.review.draft import prepare
from citelsp.review.health import Rows, draft_rows, model_rows, project_rows
from citelsp.review.inputs import Inputs
from citelsp.review.judging import model_choice

_LIBRARIES = ("torch", "transformers", "pygls", "spacy")


def run(arguments: Namespace) -> int:
    workspace, path = open_workspace(arguments), absolute(arguments.path or ".")
    project = workspace.project(path)
    choice = model_choice(project.settings)
    parts: list[Callable[[], Rows]] = [_versions, partial(project_rows, project)]
    if not path.is_dir():
        parts.append(partial(_manuscript, workspace, path))
    parts.append(partial(model_rows, choice))  # last, as it is the slow one
    # A fault in one part must not hide the others.
    is_sound = [_show(part) for part in parts]
    return Status.DONE if all(is_sound) else Status.FAILED


def _show(part: Callable[[], Rows]) -> bool:
    try:
        for name, value in part():
            print(console.printable(f"{name:<14}{value}"), flush=True)
    except CitelspError as error:
        console.error(str(error))
        return False
    return True


def _versions() -> Rows:
    yield "citelsp", version("citelsp")
    yield "python", f"{platform.python_version()} ({sys.executable})"
    yield "system", platform.platform()
    for name in _LIBRARIES:
        try:
            yield name, version(name)
        except PackageNotFoundError:
            yield name, "not installed" + " (only the heuristics need it)" * (name == "spacy")
    folder = cache_folder()
    nearest = next(above for above in (folder.absolute(), *folder.absolute().parents) if above.exists())
    is_writable = nearest.is_dir() and os.access(nearest, os.W_OK)
    yield "cache", f"{folder}{'' if is_writable else ' (cannot be written, so results are not kept)'}"


def _manuscript(workspace: Workspace, path: Path) -> Rows:
    draft = prepare(workspace, path)
    yield from draft_rows(draft)
    for warning in Inputs([draft], []).warnings:
        console.warning(warning)
