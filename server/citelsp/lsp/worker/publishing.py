"""Getting results to the client, whether it pulls them or has them pushed."""

import asyncio
from pathlib import Path

from lsprotocol import types

from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.state.session import Session
from citelsp.lsp.worker.checker import Checker
from citelsp.lsp.worker.result import Result

_REFRESH_SECONDS = 0.05  # one refresh stands for all the files that change together


class Diagnostics:
    def __init__(self, session: Session, checker: Checker) -> None:
        self._session, self._checker, self._client = session, checker, session.client
        self._pushed: dict[Path, tuple[str, Result]] = {}
        self._pulled: dict[Path, Result] = {}
        self._elsewhere: dict[Path, dict[Path, list[Json]]] = {}  # by the file whose check found them
        self._refresh: asyncio.TimerHandle | None = None
        checker.listeners.append(self._changed)
        self._client.connection.on(types.TEXT_DOCUMENT_DIAGNOSTIC, self._pull)

    def _changed(self, result: Result) -> None:
        path, document = result.path, result.document
        if result.complete:
            self._push_elsewhere(result)
        if document is None:
            if result.diagnostics or path in self._pushed:
                self._push(path.as_uri(), result)
        elif path not in self._session.documents:
            self._pulled.pop(path, None)
            if not self._withdraw(path) and not self._client.pulls_diagnostics and document.format:
                self._publish(document.uri, [])  # closed before its first result
        elif self._client.pulls_diagnostics:
            self._withdraw(path)  # what was pushed while it was closed
            if self._refresh is None and self._is_news(path):
                self._refresh = asyncio.get_running_loop().call_later(_REFRESH_SECONDS, self._ask_to_pull)
        elif path in self._pushed or self._session.is_manuscript(document):
            self._push(document.uri, result)

    def _push(self, uri: str, result: Result) -> None:
        last_uri, last = self._pushed.get(result.path, (uri, None))
        if last_uri != uri:  # the client spells it differently
            self._withdraw(result.path)
        elif last and last.document is result.document and last.diagnostics == result.diagnostics:
            return
        self._pushed[result.path] = uri, result
        self._publish(uri, result.diagnostics, result.document.version if result.document else None)

    def _push_elsewhere(self, result: Result) -> None:
        """A bibliography's diagnostics last while a file that uses it is open, or is followed by a project check."""
        before = self._elsewhere.pop(result.path, {})
        if result.elsewhere:
            self._elsewhere[result.path] = result.elsewhere
        for path in before.keys() | result.elsewhere.keys():
            if before.get(path) != result.elsewhere.get(path):
                found = {repr(one): one for files in self._elsewhere.values() for one in files.get(path, ())}
                self._publish(self._session.uri(path), list(found.values()))

    def _withdraw(self, path: Path) -> bool:
        if pushed := self._pushed.pop(path, None):
            self._publish(pushed[0], [])
        return pushed is not None

    def _publish(self, uri: str, diagnostics: list[Json], version: int | None = None) -> None:
        versioned = {} if version is None else {"version": version}
        self._client.notify(
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, {"uri": uri, **versioned, "diagnostics": diagnostics}
        )

    async def _pull(self, params: types.DocumentDiagnosticParams) -> Json:
        path = self._session.path(params.text_document.uri)
        result = await self._checker.result(path, in_part=self._client.pulls_diagnostics)
        if result is None or result.document is None:
            return {"kind": "full", "items": []}
        self._pulled[path] = result
        return {"kind": "full", "items": result.diagnostics}

    def _is_news(self, path: Path) -> bool:
        """After an edit the client pulls by itself. It cannot know when the same text has other findings."""
        pulled, result = self._pulled.get(path), self._checker.results.get(path)
        return bool(
            pulled and result and pulled.document is result.document and pulled.diagnostics != result.diagnostics
        )

    def _ask_to_pull(self) -> None:
        self._refresh = None
        if any(map(self._is_news, self._pulled)):
            self._client.tell(types.WORKSPACE_DIAGNOSTIC_REFRESH)
