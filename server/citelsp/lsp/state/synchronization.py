"""Keeping our copy of each open document the same as the editor's."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from lsprotocol import types

from citelsp.lsp.protocol.text import Text, encodable, first_difference
from citelsp.lsp.state.disk_watch import DiskWatch
from citelsp.lsp.state.session import Document, Session
from citelsp.lsp.worker.checker import Checker
from citelsp.lsp.worker.models import Models
from citelsp.review import BIBLIOGRAPHY_SUFFIXES, Format, format_in_editor


class Synchronization:
    def __init__(self, session: Session, checker: Checker, disk: DiskWatch, models: Models) -> None:
        self._session, self._checker, self._disk, self._models = session, checker, disk, models
        on = session.client.connection.on
        on(types.TEXT_DOCUMENT_DID_OPEN, self._open)
        on(types.TEXT_DOCUMENT_DID_CHANGE, self._change)
        on(types.TEXT_DOCUMENT_DID_SAVE, self.saved)
        on(types.TEXT_DOCUMENT_DID_CLOSE, lambda params: self.close(params.text_document.uri))

    def open(self, document: Document) -> None:
        if earlier := self._session.document(document.uri):
            self._session.remove(earlier)
        self._disk.look()
        self._session.put(document)
        self._checker.opened(document)

    def edit(self, document: Document) -> None:
        self._session.put(document)
        self._checker.edited(document)
        self._disk.stay_alert()

    def saved(self, _: object) -> None:
        self._disk.look()
        if self._models.forget_failures(only_old=True):
            self._checker.recheck_all()

    def close(self, uri: str) -> None:
        if document := self._session.document(uri):
            self._session.remove(document)
            self._disk.look()
            self._checker.closed(document)

    def _open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        text = Text(encodable(item.text), self._session.client.encoding)
        self.open(Document(item.uri, self._session.path(item.uri), item.version, text, _format(item)))

    def _change(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self._session.document(params.text_document.uri):
            text, edited_at = changed(document.text, params.content_changes)
            self.edit(replace(document, version=params.text_document.version, text=text, edited_at=edited_at))


def changed(text: Text, changes: Iterable[types.TextDocumentContentChangeEvent]) -> tuple[Text, int | None]:
    """With the offset of the last change."""
    edited_at = None
    for change in changes:
        new = encodable(change.text)
        if isinstance(change, types.TextDocumentContentChangePartial):
            edited_at, end = sorted((text.offset(change.range.start), text.offset(change.range.end)))
            text = text.replaced(edited_at, end, new)
        else:
            edited_at = first_difference(text.source, new)
            text = Text(new, text.encoding)
    return text, edited_at


def _format(item: types.TextDocumentItem) -> Format | None:
    suffix = PurePosixPath(item.uri).suffix.lower()
    if suffix in BIBLIOGRAPHY_SUFFIXES:
        return None
    name = item.language_id.value if isinstance(item.language_id, types.LanguageKind) else item.language_id
    return format_in_editor(name.lower(), suffix)
