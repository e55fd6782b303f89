"""Findings and edits, as the protocol writes them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from lsprotocol import types

from citelsp.lsp.connection import Json
from citelsp.lsp.session import Session
from citelsp.lsp.text import Text
from citelsp.review.draft import Draft
from citelsp.review.finding import Finding

SOURCE = "citelsp"
_SEVERITIES = {severity.name.lower(): severity.value for severity in types.DiagnosticSeverity}


def diagnostics_of(draft: Draft, findings: Iterable[Finding], text: Text, uri: str) -> list[Json]:
    severity = draft.settings.severity
    in_order = sorted([*findings, *draft.unfinished], key=lambda finding: finding.place.span)
    notices = [not_checked(text, notice.offset, notice.message) for notice in draft.notices]
    return [diagnostic(finding, text, uri, severity) for finding in in_order] + notices


def diagnostic(finding: Finding, text: Text, uri: str, severity: str) -> Json:
    translated: Json = {
        "range": text.range(*finding.place.span),
        "severity": _SEVERITIES[severity],
        "source": SOURCE,
        "code": finding.code,
        "message": finding.message,
        "data": {"confidence": round(finding.confidence, 3)},
    }
    if finding.also:
        translated["relatedInformation"] = [
            {"location": {"uri": uri, "range": text.range(*place.span)}, "message": "A citation may belong here too."}
            for place in finding.also
        ]
    return translated


def not_checked(text: Text, offset: int, message: str) -> Json:
    return {
        "range": text.range(offset, offset),
        "severity": _SEVERITIES["hint"],
        "source": SOURCE,
        "code": "not-checked",
        "message": message,
    }


def text_edit(text: Text, start: int, end: int, new: str) -> Json:
    return {"range": text.range(start, end), "newText": new}


def workspace_edit(session: Session, edits: Mapping[Path, Json]) -> Json:
    """With versions where the client takes them, so that it refuses a fix that the text has moved on from."""
    if not session.client.can("workspace.workspaceEdit.documentChanges"):
        return {"changes": {session.uri(path): [edit] for path, edit in edits.items()}}
    versions = {path: session.documents[path].version for path in edits if path in session.documents}
    return {
        "documentChanges": [
            {"textDocument": {"uri": session.uri(path), "version": versions.get(path)}, "edits": [edit]}
            for path, edit in edits.items()
        ]
    }
