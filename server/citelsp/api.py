"""The Python API: plain values, so that the layers below stay free to change."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from threading import Lock

from citelsp.errors import CitelspError
from citelsp.review import SETTING_FIELDS, Workspace, absolute, read_layer
from citelsp.review.batch import review_all, run_notices
from citelsp.review.diagnostic import LISTS, Diagnostic
from citelsp.review.draft import Draft
from citelsp.review.inputs import Inputs, read_files, read_paths, with_content
from citelsp.review.judging import open_predictor
from citelsp.review.listing import id_of, section_of
from citelsp.review.lookups.zotero import with_zotero
from citelsp.review.suggestions import candidates

_predictor = lru_cache(maxsize=1)(open_predictor)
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
    code: str = ""
    id: str = ""
    section: str = ""
    cell: int | None = None  # in a notebook, where `line` counts within it


@dataclass(frozen=True, kw_only=True)
class Report:
    findings: tuple[Finding, ...]
    unfinished: tuple[Finding, ...]  # empty and TODO citations
    warnings: tuple[str, ...]
    problems: tuple[Finding, ...] = ()  # what the other rules find


def check(*paths: str | os.PathLike[str], **settings: object) -> Report:
    """Check files with all that they include, folders or zip files. Raises CitelspError if one cannot be read."""
    workspace, fault = with_zotero(_workspace(settings))
    return _report(read_paths(workspace, paths), fault)


def check_text(text: str, path: str | os.PathLike[str], **settings: object) -> Report:
    """Check text as an editor would if it were open as `path`, which need not exist. Includes are not checked."""
    where = absolute(path)
    workspace, fault = with_zotero(_workspace(settings))
    workspace = workspace.with_buffer(where, text)
    if workspace.files.format(where).packed_limit:
        workspace = with_content(workspace, where, BytesIO(text.encode(errors="replace")))
    return _report(Inputs(read_files([(workspace, where)]), []), fault)


def _workspace(settings: Mapping[str, object]) -> Workspace:
    names = {field: name for name, field in SETTING_FIELDS.items()}
    given = {
        names.get(key, key): os.fspath(value) if isinstance(value, Path) else value for key, value in settings.items()
    }
    overrides = read_layer(given, "citelsp.check")
    if overrides.problems:
        raise CitelspError("\n".join(overrides.problems))
    return Workspace(folders=(Path.cwd(),), overrides=overrides)


def _report(inputs: Inputs, fault: str) -> Report:
    if inputs.errors:
        raise CitelspError("\n".join(inputs.errors))
    with _ONE_AT_A_TIME:
        reviews = review_all(inputs.drafts, _predictor)
    found = [(review.draft, diagnostic) for review in reviews for diagnostic in review.diagnostics]
    lists = {
        name: tuple(_public(draft, diagnostic) for draft, diagnostic in found if diagnostic.rule.listed_under == name)
        for name in LISTS
    }
    return Report(**lists, warnings=(*inputs.warnings, *run_notices(reviews), *filter(None, [fault])))


def _public(draft: Draft, found: Diagnostic) -> Finding:
    line, column, cell = draft.lines(found.path).position(found.offset)
    ranked = candidates(draft, found.places[0]) if found.places else ()
    return Finding(
        code=found.code,
        id=id_of(found),
        section=section_of(found, draft),
        path=found.path,
        line=line,
        column=column,
        cell=cell,
        sentence=found.sentence.text,
        insert=found.places[0].insert if found.places else "",
        confidence=1.0 if found.confidence is None else found.confidence,
        message=found.message,
        suggestions=tuple(Suggestion(key=one.key, title=one.title, score=one.score) for one in ranked),
    )
