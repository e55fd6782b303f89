"""The bibliography's part in the server: indexing it in a pause, and adding entries from a library to it."""

import asyncio
import contextlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lsprotocol import types

from citelsp.errors import CitelspError
from citelsp.lsp.capabilities import ADD_ENTRY
from citelsp.lsp.check import Result
from citelsp.lsp.checker import Checker
from citelsp.lsp.commands import Call, Commands
from citelsp.lsp.connection import Json
from citelsp.lsp.session import Session
from citelsp.lsp.text import Encoding, Text
from citelsp.lsp.translation import text_edit, workspace_edit
from citelsp.project.bibliography.reading import libraries, references
from citelsp.project.files import BIBLIOGRAPHY_LIMIT
from citelsp.project.workspace import Workspace
from citelsp.reference import Reference
from citelsp.review.draft import Draft, prepare
from citelsp.review.library_entry import Advice, add_entry
from citelsp.review.suggestions import warm_up

_PAUSE_SECONDS = 0.5


class References:
    def __init__(self, session: Session, checker: Checker, commands: Commands) -> None:
        self._session, self._checker = session, checker
        self._thread = ThreadPoolExecutor(1, "index")
        self._timer: asyncio.TimerHandle | None = None
        self._indexing: asyncio.Future[None] | None = None
        self._indexed: dict[Path, object] = {}  # for each open file, the state of the disk that it was done in
        checker.listeners.append(self._checked)
        commands.add(ADD_ENTRY, self._add_entry)

    def _checked(self, result: Result) -> None:
        if result.path not in self._session.documents:
            self._indexed.pop(result.path, None)
        elif self._timer is None and self._indexed.get(result.path) is not self._session.workspace.files.store:
            self._timer = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._index)

    def _index(self) -> None:
        """So that the first quick fix or completion need not wait for it. Diagnostics come first."""
        session, loop = self._session, asyncio.get_running_loop()
        self._timer = None
        if self._checker.busy or (self._indexing and not self._indexing.done()):
            self._timer = loop.call_later(_PAUSE_SECONDS, self._index)
            return
        store = session.workspace.files.store
        stale = [document for path, document in session.documents.items() if self._indexed.get(path) is not store]
        self._indexed = dict.fromkeys(session.documents, store)
        paths = [document.path for document in stale if session.is_manuscript(document)]
        self._indexing = loop.run_in_executor(self._thread, _warm_up, session.workspace, paths)

    async def _add_entry(self, call: Call) -> None:
        session, document, key = self._session, call.document, call.string("key")
        entry = await session.with_draft(document, lambda draft: _library_edit(draft, key, session.client.encoding))
        if isinstance(entry, str):
            session.client.show(entry, types.MessageType.Warning)
        elif entry:
            await session.client.apply_edit(f"Add {key} to the bibliography", workspace_edit(session, entry))


def entry_edit(draft: Draft, reference: Reference, encoding: Encoding) -> dict[Path, Json] | str:
    """The edit that appends a library's entry to the project's bibliography, or what to do instead."""
    outcome = add_entry(draft.manuscript, reference)
    if isinstance(outcome, Advice):
        return outcome.message
    text = Text(draft.manuscript.files.read(outcome.path, BIBLIOGRAPHY_LIMIT), encoding)
    return {outcome.path: text_edit(text, outcome.offset, outcome.offset, outcome.text)}


def _library_edit(draft: Draft, key: str, encoding: Encoding) -> dict[Path, Json] | str:
    if any(reference.key == key for reference in references(draft.manuscript)):
        return {}
    for reference in libraries(draft.manuscript).references:
        if reference.key == key:
            return entry_edit(draft, reference, encoding)
    raise CitelspError(f"No library holds {key}.")


def _warm_up(workspace: Workspace, paths: list[Path]) -> None:
    roots = set()
    for path in paths:
        with contextlib.suppress(CitelspError):  # its diagnostics say so
            draft = prepare(workspace, path)
            if draft.manuscript.root not in roots:
                roots.add(draft.manuscript.root)
                warm_up(draft)
