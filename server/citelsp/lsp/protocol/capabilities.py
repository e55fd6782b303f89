"""What the server offers. docs/interfaces.md describes it."""

from lsprotocol import types

from citelsp.lsp.protocol.client import Client
from citelsp.lsp.protocol.connection import Json

ADD_AND_CITE = "citelsp.addAndCite"
ADD_ENTRY = "citelsp.addEntry"
CHECK_PROJECT = "citelsp.checkProject"
CITE_RESULT = "citelsp.citeResult"
DISMISS = "citelsp.dismiss"
LIST_DISMISSALS = "citelsp.listDismissals"
SEARCH = "citelsp.search"
SEARCH_WORDS = "citelsp.searchWords"
STRICTNESS = "citelsp.strictness"
SWITCH_OFF_FILE = "citelsp.switchOffFile"
SWITCH_ON_FILE = "citelsp.switchOnFile"
UNDO_DISMISSAL = "citelsp.undoDismissal"
PLACE_CURSOR = "citelsp.placeCursor"  # the client's own
SEARCH_LITERATURE = "citelsp.searchLiterature"  # likewise
CITE_HERE = types.CodeActionKind.RefactorRewrite  # it answers no diagnostic, so it is no quick fix
_JUPYTER = {"notebook": "jupyter-notebook", "cells": [{"language": "markdown"}, {"language": "raw"}]}


def capabilities_for(client: Client) -> Json:
    commands = [
        ADD_ENTRY,
        CHECK_PROJECT,
        DISMISS,
        LIST_DISMISSALS,
        STRICTNESS,
        SWITCH_OFF_FILE,
        SWITCH_ON_FILE,
        UNDO_DISMISSAL,
    ]
    commands += [ADD_AND_CITE, CITE_RESULT, SEARCH, SEARCH_WORDS]
    capabilities: Json = {
        "positionEncoding": client.encoding,
        "textDocumentSync": {"openClose": True, "change": types.TextDocumentSyncKind.Incremental, "save": True},
        "notebookDocumentSync": {"notebookSelector": [_JUPYTER], "save": True},
        "codeActionProvider": {"codeActionKinds": [types.CodeActionKind.QuickFix, CITE_HERE]},
        "completionProvider": {"triggerCharacters": ["{", ",", " ", "@", "`", "<"]},
        "hoverProvider": True,
        "inlayHintProvider": True,
        "executeCommandProvider": {"commands": commands, "workDoneProgress": True},
        "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
    }
    if client.pulls_diagnostics:
        capabilities["diagnosticProvider"] = {
            "identifier": "citelsp",
            "interFileDependencies": True,
            "workspaceDiagnostics": False,
        }
    return capabilities
