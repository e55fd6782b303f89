"""SARIF 2.1.0, for code-scanning services."""

import os
from importlib.metadata import version
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from citelsp.cli.console import json_text, without_controls
from citelsp.cli.reports.report import NEEDED, UNFINISHED, Entry, Report
from citelsp.prose.lines import Position

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULES = {
    NEEDED: (
        "Citation needed",
        "Authors usually cite a source at a place like this. Add a citation, or dismiss the finding.",
    ),
    UNFINISHED: ("Unfinished citation", "The citation is empty, or its key is a reminder such as TODO. Fill it in."),
}
# In a message, braces would be placeholders and square brackets links (sections 3.11.5 and 3.11.6).
_MESSAGE_ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]", "\\": "\\\\"})


def write(report: Report, stream: TextIO) -> None:
    rules = [
        {"id": code, "shortDescription": {"text": name}, "fullDescription": {"text": advice}, "help": {"text": advice}}
        for code, (name, advice) in _RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "citelsp", "version": version("citelsp"), "rules": rules}},
        "invocations": [
            {
                "executionSuccessful": report.complete,
                "toolExecutionNotifications": [{"message": _message(notice)} for notice in report.notices],
            }
        ],
        "columnKind": "unicodeCodePoints",
        "results": [_result(entry) for entry in report.listed],
    }
    print(json_text({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}), file=stream)


def _result(entry: Entry) -> dict[str, object]:
    artifact = {"uri": _uri(Path(entry.path))}
    text = f'{entry.headline}: "{entry.sentence.text}"'
    if best := entry.best:
        text += f" Best candidate: {best.key} ({best.label})."
    result: dict[str, object] = {
        "ruleId": entry.code,
        "level": "warning",
        "rank": round(100 * entry.confidence, 1),
        "message": _message(text),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": _region(*entry.span)}}],
    }
    if entry.insert:
        insertion = {
            "deletedRegion": _region(entry.position, entry.position),
            "insertedContent": {"text": entry.insert},
        }
        change = {"artifactLocation": artifact, "replacements": [insertion]}
        result["fixes"] = [{"description": {"text": "Insert an empty citation"}, "artifactChanges": [change]}]
    return result


def _message(text: str) -> dict[str, str]:
    return {"text": without_controls(text).translate(_MESSAGE_ESCAPES)}


def _uri(path: Path) -> str:
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def _region(start: Position, end: Position) -> dict[str, int]:
    return {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column}
