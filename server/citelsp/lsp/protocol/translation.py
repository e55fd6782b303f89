"""Diagnostics and edits, as the protocol writes them."""

from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types

from citelsp.lsp.protocol.client import Encoding
from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.protocol.text import Text
from citelsp.lsp.state.session import Session
from citelsp.review.diagnostic import Diagnostic, Edit
from citelsp.review.display import word_before
from citelsp.review.draft import Draft
from citelsp.review.listing import headline

Edits = dict[Path, list[Json]]

SOURCE = "citelsp"
_SEVERITIES = {severity.name.lower(): severity.value for severity in types.DiagnosticSeverity}


def diagnostic(found: Diagnostic, text: Text, uri: str, severity: str) -> Json:
    translated: Json = {
        "range": text.range(*found.span),
        "severity": _SEVERITIES[severity],
        "source": SOURCE,
        "code": found.code,
        "message": headline(found),
        "data": {"confidence": 1.0 if found.confidence is None else round(found.confidence, 3)},
    }
    if found.places[1:]:
        translated["relatedInformation"] = [
            {
                "location": {"uri": uri, "range": text.range(*place.span)},
                "message": f'A citation may belong after "{word_before(found.sentence, place.insert_at)}" too.',
            }
            for place in found.places[1:]
        ]
    return translated


def not_checked(text: Text, offset: int, message: str, severity: str = "hint") -> Json:
    span, level = text.range(offset, offset), _SEVERITIES[severity]
    return {"range": span, "severity": level, "source": SOURCE, "code": "not-checked", "message": message}


def text_edit(text: Text, start: int, end: int, new: str) -> Json:
    return {"range": text.range(start, end), "newText": new}


def text_edits(draft: Draft, edits: Iterable[Edit], encoding: Encoding) -> Edits:
    by_path: Edits = {}
    for path, start, end, new in edits:
        by_path.setdefault(path, []).append(text_edit(Text.of(draft.lines(path), encoding), start, end, new))
    return by_path


def workspace_edit(session: Session, edits: Edits) -> Json:
    """With versions where the client takes them, so that it refuses a fix that the text has moved on from."""
    if not session.client.can("workspace.workspaceEdit.documentChanges"):
        return {"changes": {session.uri(path): own for path, own in edits.items()}}
    versions = {path: session.documents[path].version for path in edits if path in session.documents}
    return {
        "documentChanges": [
            {"textDocument": {"uri": session.uri(path), "version": versions.get(path)}, "edits": own}
            for path, own in edits.items()
        ]
    }
