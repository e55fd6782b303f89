"""A progress bar in the editor. pygls would send one to a client that never asked for any."""

import asyncio
import time
import uuid

from lsprotocol import types

from citelsp.lsp.protocol.client import Client
from citelsp.lsp.protocol.connection import Json

_SECONDS_BETWEEN_REPORTS = 0.1


class Progress:
    """Never waits for the client: the bar appears once the client has agreed to it, if the work still goes on."""

    def __init__(self, client: Client, title: str, token: int | str | None = None, cancellable: bool = False) -> None:
        self.token = str(uuid.uuid4()) if token is None else token
        self._client = client
        self._beginning: Json = {"kind": "begin", "title": title, "cancellable": cancellable, "percentage": 0}
        self._begun = False
        self._ended = False
        self._last_report = 0.0
        if token is not None:
            self._begin()
        elif client.can("window.workDoneProgress"):
            self._creating = asyncio.create_task(self._create())

    async def _create(self) -> None:
        agreed, _ = await self._client.ask(types.WINDOW_WORK_DONE_PROGRESS_CREATE, {"token": self.token})
        if agreed:
            self._begin()
            if self._ended:  # the client holds on to a token until it has seen the end
                self.end()

    def _begin(self) -> None:
        self._begun = True
        self._send(self._beginning)

    def report(self, message: str, share: float | None = None) -> None:
        if self._begun and not self._ended and time.monotonic() - self._last_report >= _SECONDS_BETWEEN_REPORTS:
            self._last_report = time.monotonic()
            percentage = {} if share is None else {"percentage": min(int(share * 100), 100)}
            self._send({"kind": "report", "message": message, **percentage})

    def end(self) -> None:
        self._ended = True
        if self._begun:
            self._begun = False
            self._send({"kind": "end"})

    def _send(self, value: Json) -> None:
        self._client.notify(types.PROGRESS, {"token": self.token, "value": value})
