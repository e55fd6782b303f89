"""The Python API: plain values, so that the layers below stay free to change."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import Lock

from citelsp.errors import CitelspError
from citelsp.predict.choice import ModelChoice
from citelsp.predict.predictor import Predictor
from citelsp.project.files import absolute
from citelsp.project.selection import select
from citelsp.project.settings import SETTING_FIELDS, read_layer
from citelsp.project.workspace import Workspace
from citelsp.review import finding as internal
from citelsp.review.draft import Draft
from citelsp.review.judging import model_choice, review
from citelsp.review.suggestions import suggest

_LINE_BREAK = re.compile(r"\r\n?|\n")
_ONE_AT_A_TIME = Lock()  # a predictor is not for two threads


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    key: str
    title: str
    score: float


@dataclass(frozen=True, kw_only=True)
class Finding:
    """`insert` goes in before `column`. Lines and columns count from 1, and columns are code points."""

    path: Path
    line: int
    column: int
    sentence: str
    insert: str
    confidence: float
    message: str
    suggestions: tuple[Suggestion, ...]


@dataclass(frozen=True, kw_only=True)
class Report:
    findings: tuple[Finding, ...]
    unfinished: tuple[Finding, ...]  # empty and TODO citations
    warnings: tuple[str, ...]


def check(*paths: str | os.PathLike[str], **settings: object) -> Report:
    """Check files with all that they include, folders or zip files. Raises CitelspError if one cannot be read."""
    selections = select(_workspace(settings), paths)
    if errors := [error for selection in selections for error in selection.errors]:
        raise CitelspError("\n".join(errors))
    return _report((selection.workspace, path) for selection in selections for path in selection.paths)


def check_text(text: str, path: str | os.PathLike[str], **settings: object) -> Report:
    """Check text as an editor would if it were open as `path`, which need not exist. Includes are not checked."""
    where = absolute(path)
    return _report([(_workspace(settings).with_buffer(where, text), where)])


def _workspace(settings: Mapping[str, object]) -> Workspace:
    names = {field: name for name, field in SETTING_FIELDS.items()}
    given = {
        names.get(key, key): os.fspath(value) if isinstance(value, Path) else value for key, value in settings.items()
    }
    overrides = read_layer(given, "citelsp.check")
    if overrides.problems:
        raise CitelspError("\n".join(overrides.problems))
    return Workspace(folders=(Path.cwd(),), overrides=overrides)


@lru_cache(maxsize=1)
def _predictor(choice: ModelChoice) -> Predictor:
    return Predictor(choice)


def _report(files: Iterable[tuple[Workspace, Path]]) -> Report:
    findings: list[Finding] = []
    unfinished: list[Finding] = []
    warnings: list[str] = []
    for workspace, path in files:
        project = workspace.project(path)
        if project.problems:
            raise CitelspError("\n".join(project.problems))
        with _ONE_AT_A_TIME:
            predictor = _predictor(model_choice(project.settings))
            draft, found = review(workspace, path, predictor)
        starts = [0, *(match.end() for match in _LINE_BREAK.finditer(draft.source))]
        findings += [_public(draft, starts, finding) for finding in found]
        unfinished += [_public(draft, starts, finding) for finding in draft.unfinished]
        warnings += [f"{path}:{bisect_right(starts, notice.offset)}: {notice.message}" for notice in draft.notices]
        warnings += filter(None, [predictor.notice])
    return Report(findings=tuple(findings), unfinished=tuple(unfinished), warnings=tuple(dict.fromkeys(warnings)))


def _public(draft: Draft, line_starts: list[int], finding: internal.Finding) -> Finding:
    offset = finding.place.insert_at
    line = bisect_right(line_starts, offset)
    return Finding(
        path=finding.path,
        line=line,
        column=offset - line_starts[line - 1] + 1,
        sentence=finding.sentence.text,
        insert=finding.place.insert,
        confidence=finding.confidence,
        message=finding.message,
        suggestions=tuple(Suggestion(key=one.key, title=one.title, score=one.score) for one in suggest(draft, offset)),
    )
