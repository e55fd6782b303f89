"""`workspace/executeCommand`. pygls's own hides the progress token, and does not pass a cancellation on."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from citelsp.errors import CitelspError
from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.protocol.progress import Progress
from citelsp.lsp.protocol.text import encodable
from citelsp.lsp.state.disk_watch import DiskWatch
from citelsp.lsp.state.session import Document, Session


@dataclass(frozen=True)
class Call:
    """One use of a command, and its argument."""

    session: Session
    argument: Json
    progress_token: int | str | None

    def string(self, name: str) -> str:
        if not isinstance(value := self.argument.get(name), str):
            raise JsonRpcInvalidParams(f"The command's argument needs {name}, a string.")
        return encodable(value)

    @property
    def path(self) -> Path:
        return self.session.path(self.string("uri"))

    @property
    def document(self) -> Document:
        if document := self.session.manuscript(self.string("uri")):
            return document
        raise CitelspError(f"{self.path.name} is not an open manuscript.")

    @property
    def offset(self) -> int:
        try:
            position = types.Position(**self.argument["position"])
        except (KeyError, TypeError, ValueError):
            raise JsonRpcInvalidParams("The command's argument needs a sentence or a position.") from None
        return self.document.text.offset(position)


class Commands:
    def __init__(self, session: Session, disk: DiskWatch) -> None:
        self._session, self._disk = session, disk
        self._handlers: dict[str, Callable[[Call], Awaitable[object]]] = {}
        self._running: dict[int | str, asyncio.Future[None]] = {}
        session.client.connection.on(types.WORKSPACE_EXECUTE_COMMAND, self._execute)
        session.client.connection.on(types.WINDOW_WORK_DONE_PROGRESS_CANCEL, self._cancel)

    def add(self, name: str, handler: Callable[[Call], Awaitable[object]]) -> None:
        self._handlers[name] = handler

    async def cancellably(self, call: Call, title: str, work: Callable[[Progress], Awaitable[None]]) -> bool:
        """Under a progress bar. False if the user cancels it there."""
        progress = Progress(self._session.client, title, call.progress_token, cancellable=True)
        task = self._running[progress.token] = asyncio.ensure_future(work(progress))
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
            self._running.pop(progress.token, None)
            progress.end()
        if not task.cancelled():
            task.result()
        return not task.cancelled()

    def _cancel(self, params: types.WorkDoneProgressCancelParams) -> None:
        if task := self._running.get(params.token):
            task.cancel()

    async def _execute(self, params: types.ExecuteCommandParams) -> object:
        argument = (params.arguments[0] if params.arguments else None) or {}
        if params.command not in self._handlers:
            raise JsonRpcInvalidParams(f"There is no command {params.command!r}.")
        if not isinstance(argument, dict):
            raise JsonRpcInvalidParams("A command takes one object as its argument.")
        self._disk.look()
        return await self._handlers[params.command](Call(self._session, argument, params.work_done_token))
