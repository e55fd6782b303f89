"""`citelsp doctor`: what is installed, what would run, and what is found for a file. It downloads nothing."""

import os
import platform
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from citelsp.cache_folder import cache_folder
from citelsp.cli import console
from citelsp.cli.console import counted, shown_path
from citelsp.cli.inputs import open_workspace, warn_about, warn_about_bibliographies
from citelsp.cli.status import Status
from citelsp.errors import CitelspError
from citelsp.predict.choice import ModelChoice
from citelsp.project.bibliography.reading import libraries, references
from citelsp.project.dismissals import accepted, dismissed
from citelsp.project.files import absolute
from citelsp.project.project import Project
from citelsp.project.settings import SETTINGS_FILE
from citelsp.project.workspace import Workspace
from citelsp.review.draft import prepare
from citelsp.review.judging import model_choice

Rows = Iterator[tuple[str, str]]

_LIBRARIES = ("torch", "transformers", "pygls", "spacy")
_TRIAL_SENTENCE = "Transformers were introduced for machine translation."


def run(arguments: Namespace) -> int:
    workspace, path = open_workspace(arguments), absolute(arguments.path or ".")
    project = workspace.project(path)
    choice = model_choice(project.settings)
    parts: list[Callable[[], Rows]] = [_versions, partial(_project, project)]
    if not path.is_dir():
        parts.append(partial(_manuscript, workspace, path))
    parts.append(partial(_model, choice))  # last, as it is the slow one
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


def _project(project: Project) -> Rows:
    settings, path = project.settings, project.folder / SETTINGS_FILE
    yield "project", str(project.folder)
    yield "settings", shown_path(path) if path.is_file() else f"the defaults (no {SETTINGS_FILE})"
    if settings.threshold is None:
        yield "sensitivity", settings.sensitivity
    else:
        yield "threshold", str(settings.threshold)
    if project.problems:
        raise CitelspError("; ".join(project.problems))
    yield "dismissals", f"{len(dismissed(project)):,} dismissed, {len(accepted(project)):,} accepted"


def _manuscript(workspace: Workspace, path: Path) -> Rows:
    draft = prepare(workspace, path)
    manuscript = draft.manuscript
    counts = f"{counted(len(draft.sentences), 'sentence')}, {len(draft.wanted):,} to check"
    ignored = "; editors pass it over, as it matches ignoreFiles" * manuscript.project.ignores(path)
    yield "file", f"{shown_path(path)} ({draft.format.name}, {counts}{ignored})"
    yield "root", f"{shown_path(manuscript.root)} ({counted(len(manuscript.paths), 'file')} in all)"
    yield "style", f"'{draft.style}'"  # as in citelsp.toml, where a leading space counts
    own = references(manuscript)
    if not own and not manuscript.bibliography_paths:
        yield "bibliography", "none found, so no reference is suggested"
    for name, paths, entries in [
        ("bibliography", manuscript.bibliography_paths, own),
        ("library", manuscript.library_paths, libraries(manuscript).references),
    ]:
        sizes = Counter(entry.path for entry in entries)
        for source in filter(None, dict.fromkeys([*paths, *sizes])):
            yield name, f"{shown_path(source)} ({counted(sizes[source], 'reference')})"
    warn_about(draft)
    warn_about_bibliographies([manuscript])


def _model(choice: ModelChoice) -> Rows:
    from citelsp.predict.base_model import cached_base_model
    from citelsp.predict.devices import resolve_device
    from citelsp.predict.model_file import load_model
    from citelsp.predict.predictor import Predictor

    yield "device", f"{resolve_device(choice.device)} (asked for: {choice.device})"
    yield "method", choice.base_method + ", with heuristics" * choice.uses_heuristics
    if choice.model_path is None:
        yield "model", "taken from the hub as it is; not tried here"
        return
    info, _ = load_model(choice.model_path, choice.base_method)
    yield "model", f"{shown_path(choice.model_path)} (on {counted(info.layers, 'layer')} of {info.base_model})"
    files = cached_base_model(info.base_model)
    if files is None:
        yield "base model", "not downloaded yet; the first check does that, and needs the network once"
        return
    yield "base model", str(files.weights.parent)
    Predictor(choice, cache=False).read([_TRIAL_SENTENCE])
    yield "trial", "the model loads and reads a sentence"
