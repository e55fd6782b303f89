"""SARIF 2.1.0, for code-scanning services."""

import os
from importlib.metadata import version
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from citelsp.cli.console import json_text, without_controls
from citelsp.cli.reports.report import Entry, Report
from citelsp.review import Position
from citelsp.review.diagnostic import Fix
from citelsp.wording import shown_path

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# In a message, braces would be placeholders and square brackets links (sections 3.11.5 and 3.11.6).
_MESSAGE_ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]", "\\": "\\\\"})


def write(report: Report, stream: TextIO) -> None:
    rules = [
        {"id": rule.code, "shortDescription": {"text": rule.title}}
        | {"fullDescription": {"text": rule.advice}, "help": {"text": rule.advice}}
        for rule in report.rules
    ]
    run = {
        "tool": {"driver": {"name": "citelsp", "version": version("citelsp"), "rules": rules}},
        "invocations": [
            {
                "executionSuccessful": report.complete,
                "toolExecutionNotifications": [
                    {"message": _message(notice)} for notice in (*report.notices, *report.omissions)
                ],
            }
        ],
        "columnKind": "unicodeCodePoints",
        "results": [_result(entry) for entry in report.listed],
    }
    print(json_text({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}), file=stream)


def _result(entry: Entry) -> dict[str, object]:
    artifact = {"uri": _uri(Path(entry.path))}
    text = f'{entry.headline} In: "{entry.diagnostic.sentence.text}"'
    cell = {"cell": entry.position.cell} if entry.position.cell else {}
    text = f"Cell {cell['cell']}: {text}" if cell else text
    if best := entry.best:
        text += f" Best candidate: {best.key} ({best.label})."
    result: dict[str, object] = {
        "ruleId": entry.diagnostic.code,
        "level": "warning",
        "rank": round(100 * entry.confidence, 1),
        "message": _message(text),
        "properties": {"id": entry.id, "section": entry.section, **cell},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": _region(*entry.span)}}],
    }
    # A service may apply a fix unread, so none guesses a reference.
    first = entry.diagnostic.places[:1]
    empty = [fix for fix in entry.fixes if fix.cursor is not None][:1] if first and first[0].insert else []
    if entry.is_in_packed_file:
        return result
    if fixes := [_fix(entry, fix) for fix in (*empty, *(fix for fix in entry.fixes if fix.safe))]:
        result["fixes"] = fixes
    return result


def _fix(entry: Entry, fix: Fix) -> dict[str, object]:
    changes = [
        {
            "artifactLocation": {"uri": _uri(Path(shown_path(path)))},
            "replacements": [
                {"deletedRegion": _region(*entry.span_of(edit)), "insertedContent": {"text": edit.text}}
                for edit in fix.edits
                if edit.path == path
            ],
        }
        for path in dict.fromkeys(edit.path for edit in fix.edits)
    ]
    return {"description": _message(fix.title), "artifactChanges": changes}


def _message(text: str) -> dict[str, str]:
    return {"text": without_controls(text).translate(_MESSAGE_ESCAPES)}


def _uri(path: Path) -> str:
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def _region(start: Position, end: Position) -> dict[str, int]:
    return {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column}
