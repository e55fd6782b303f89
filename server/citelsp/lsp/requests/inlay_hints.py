"""A marker at the exact place of each finding, for those who ask for one."""

from pathlib import Path

from lsprotocol import types

from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.protocol.translation import text_edit
from citelsp.lsp.state.session import Document, Session
from citelsp.lsp.worker.checker import Checker
from citelsp.lsp.worker.result import Result
from citelsp.review.diagnostic import Place

_LABEL = "[cite]"


class InlayHints:
    def __init__(self, session: Session, checker: Checker) -> None:
        self._session, self._checker = session, checker
        self._can_refresh = session.client.can("workspace.inlayHint.refreshSupport")
        self._given: dict[Path, tuple[Document, list[Place]]] = {}
        checker.listeners.append(self._changed)
        session.client.connection.on(types.TEXT_DOCUMENT_INLAY_HINT, self._answer)

    async def _answer(self, params: types.InlayHintParams) -> list[Json]:
        document = self._session.manuscript(params.text_document.uri)
        if document is None:
            return []
        result = None
        if self._session.settings(document.path).inlay_hints:
            result = await self._checker.result(document.path, in_part=self._can_refresh)
        if self._session.documents.get(document.path) is not document:
            return []
        places = self._places(result) if result else []
        self._given[document.path] = document, places
        text = document.text
        start, end = text.offset(params.range.start), text.offset(params.range.end)
        return [
            {"position": text.position(at), "label": _LABEL, "paddingLeft": True, "textEdits": [edit]}
            for _, at, insert, *_ in places
            if start <= at <= end
            for edit in [text_edit(text, at, at, insert)]
        ]

    def _places(self, result: Result) -> list[Place]:
        if not self._session.settings(result.path).inlay_hints:
            return []
        return [place for diagnostic in result.found for place in diagnostic.places if place.insert]

    def _changed(self, result: Result) -> None:
        """After an edit the client asks by itself. It cannot know when the same text has other findings."""
        document, places = self._given.get(result.path, (None, []))
        if document is not self._session.documents.get(result.path):
            self._given.pop(result.path, None)
        elif document and self._can_refresh and places != self._places(result):
            self._given.clear()
            self._session.client.tell(types.WORKSPACE_INLAY_HINT_REFRESH)
