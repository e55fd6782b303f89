"""What the editor has open. Only the event loop changes it."""

import asyncio
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from citelsp.errors import CitelspError
from citelsp.lsp.protocol.client import Client
from citelsp.lsp.protocol.text import Text
from citelsp.lsp.protocol.uris import path_of
from citelsp.review import Format, Settings, Workspace
from citelsp.review.draft import Draft, prepare

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Document:
    """One version of an open file."""

    uri: str
    path: Path
    version: int
    text: Text
    format: Format | None  # None for what is no prose, such as a bibliography
    edited_at: int | None = None  # the offset of the latest change


class Session:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.workspace = Workspace()
        self.documents: dict[Path, Document] = {}
        self._paths: dict[str, Path] = {}
        # Apart from the model's thread, so that a request never waits behind it.
        self._request_threads = ThreadPoolExecutor(2, "requests")

    def put(self, document: Document) -> None:
        self.documents[document.path] = document
        self._paths[document.uri] = document.path
        self.workspace = self.workspace.with_buffer(document.path, document.text.source, document.format)

    def remove(self, document: Document) -> None:
        del self.documents[document.path], self._paths[document.uri]
        self.workspace = self.workspace.without_buffer(document.path)

    def path(self, uri: str) -> Path:
        """An unsaved buffer gets a name of its own in the workspace, and so its settings and bibliography."""
        if path := self._paths.get(uri) or path_of(uri):
            return path
        name = quote(uri.replace(":", "/").rpartition("/")[2], safe="", errors="replace")[:100]
        return next(iter(self.workspace.folders), Path.cwd()) / f"{name}~{zlib.crc32(ascii(uri).encode()):08x}"

    def uri(self, path: Path) -> str:
        """As the client spells it, if it has."""
        return self.documents[path].uri if path in self.documents else path.as_uri()

    def document(self, uri: str) -> Document | None:
        return self.documents.get(self.path(uri))

    def manuscript(self, uri: str) -> Document | None:
        """The open document, unless the server is to stay silent in it."""
        document = self.document(uri)
        return document if document and self.is_manuscript(document) else None

    def is_manuscript(self, document: Document) -> bool:
        return document.format is not None and not self.workspace.project(document.path).ignores(document.path)

    def can_show(self, path: Path) -> bool:
        """Findings in a file that is not open. The editor has no lines for those of a Word file or a notebook."""
        return self.workspace.files.is_file(path) and not self.workspace.files.format(path).packed_limit

    def settings(self, path: Path) -> Settings:
        return self.workspace.project(path).settings

    async def compute(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._request_threads, work)

    async def with_draft(self, document: Document, work: Callable[[Draft], T]) -> T | None:
        """Compute on the document's text. None if the file cannot be read, which its diagnostics say already."""
        workspace = self.workspace
        if self.documents.get(document.path) is not document:
            return None

        def on_draft() -> T | None:
            try:
                draft = prepare(workspace, document.path)
            except CitelspError:
                return None
            return work(draft)

        return await self.compute(on_draft)
