"""Keeping each open notebook the same as the editor's, as one document made of its Markdown cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lsprotocol import types

from citelsp.lsp.protocol.cells import Cell, Cells
from citelsp.lsp.protocol.text import Text, encodable, first_difference
from citelsp.lsp.state.session import Document, Session
from citelsp.lsp.state.synchronization import Synchronization, changed
from citelsp.review import NOTEBOOK, LineIndex, joined_cells


class _Content(NamedTuple):
    language: str
    version: int
    text: Text


@dataclass(eq=False)
class _Notebook:
    order: list[types.NotebookCell]
    contents: dict[str, _Content] = field(default_factory=dict)  # by the cell's URI
    shown: Sequence[Cell] = ()  # those that the document is made of


class Notebooks:
    def __init__(self, session: Session, documents: Synchronization) -> None:
        self._session, self._documents, self._cells = session, documents, Cells()
        self._open: dict[str, _Notebook] = {}
        connection = session.client.connection
        connection.on_receipt, connection.on_sending = self._cells.received, self._cells.sent
        connection.on(types.NOTEBOOK_DOCUMENT_DID_OPEN, self._opened)
        connection.on(types.NOTEBOOK_DOCUMENT_DID_CHANGE, self._changed)
        connection.on(types.NOTEBOOK_DOCUMENT_DID_SAVE, documents.saved)
        connection.on(types.NOTEBOOK_DOCUMENT_DID_CLOSE, self._closed)

    def _opened(self, params: types.DidOpenNotebookDocumentParams) -> None:
        uri = params.notebook_document.uri
        self._open[uri] = _Notebook(list(params.notebook_document.cells))
        self._add(self._open[uri], params.cell_text_documents)
        self._documents.open(self._document(uri, params.notebook_document.version))

    def _changed(self, params: types.DidChangeNotebookDocumentParams) -> None:
        uri, cells = params.notebook_document.uri, params.change.cells
        if uri not in self._open or cells is None:
            return
        notebook = self._open[uri]
        if structure := cells.structure:
            splice = structure.array
            notebook.order[splice.start : splice.start + splice.delete_count] = splice.cells or ()
            for closed in structure.did_close or ():
                notebook.contents.pop(closed.uri, None)
            self._add(notebook, structure.did_open or ())
        updated = {cell.document: cell for cell in cells.data or ()}
        notebook.order = [updated.get(cell.document, cell) for cell in notebook.order]
        for edit in cells.text_content or ():
            if content := notebook.contents.get(edit.document.uri):
                text, _ = changed(content.text, edit.changes)
                notebook.contents[edit.document.uri] = _Content(content.language, edit.document.version, text)
        self._documents.edit(self._document(uri, params.notebook_document.version))

    def _closed(self, params: types.DidCloseNotebookDocumentParams) -> None:
        if self._open.pop(uri := params.notebook_document.uri, None):
            self._documents.close(uri)  # which clears each cell's diagnostics, so the cells must still be known
            self._cells.remove(uri)

    def _add(self, notebook: _Notebook, items: Iterable[types.TextDocumentItem]) -> None:
        for item in items:
            text = Text(encodable(item.text), self._session.client.encoding)
            notebook.contents[item.uri] = _Content(item.language_id, item.version, text)

    def _document(self, uri: str, version: int) -> Document:
        notebook, client = self._open[uri], self._session.client
        cells = [
            (cell, notebook.contents[cell.document]) for cell in notebook.order if cell.document in notebook.contents
        ]
        source = joined_cells(
            (
                "markdown" if cell.kind == types.NotebookCellKind.Markup else "raw" * (own.language == "raw"),
                own.text.source,
            )
            for cell, own in cells
        )
        lines, shown = LineIndex(source), []
        for start, number in source.cells:
            cell, own = cells[number - 1]
            shown.append(Cell(cell.document, own.version, *map(lines.line_at, (start, start + len(own.text.source)))))
        for gone in {cell.uri for cell in notebook.shown} - {cell.uri for cell in shown}:
            client.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, {"uri": gone, "diagnostics": []})
        notebook.shown = shown
        self._cells.put(uri, shown)
        earlier = self._session.document(uri)
        edited_at = first_difference(earlier.text.source, source) if earlier else None
        return Document(uri, self._session.path(uri), version, Text.of(lines, client.encoding), NOTEBOOK, edited_at)
