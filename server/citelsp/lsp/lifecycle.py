"""From `initialize` to `exit`. It imports none of the product until `initialize` has been answered."""

import asyncio
import contextlib
import logging
import threading
from importlib.metadata import version
from typing import BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidRequest

from citelsp.lsp.protocol.capabilities import capabilities_for
from citelsp.lsp.protocol.client import Client
from citelsp.lsp.protocol.connection import Connection, Json
from citelsp.lsp.protocol.stdio import bodies


class _Lifecycle:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._loop = asyncio.get_running_loop()
        self._starting: tuple[Client, Json] | None = None
        self.exit_status: asyncio.Future[int] = self._loop.create_future()
        self._connection = Connection.create()
        self._connection.set_writer(self)
        self._connection.on(types.INITIALIZE, self._initialize)
        self._connection.on(types.SHUTDOWN, self._shutdown)
        self._connection.on(types.EXIT, lambda _: self.close())
        # pygls reads in the pool that also does its work, and takes a trip there for each line of a header.
        threading.Thread(target=self._read, name="input", daemon=True).start()

    def write(self, data: bytes) -> None:
        try:
            self._outgoing.write(data)
            self._outgoing.flush()
        except OSError:
            self.close()

    def close(self) -> None:
        if not self.exit_status.done():
            self.exit_status.set_result(0 if self._connection.shut_down else 1)

    def _read(self) -> None:
        with contextlib.suppress(OSError):
            for body in bodies(self._incoming):
                self._loop.call_soon_threadsafe(self._receive, body)
        self._loop.call_soon_threadsafe(self.close)

    def _receive(self, body: bytes) -> None:
        self._connection.receive(body)
        if self._starting:
            client, params = self._starting
            self._starting = None
            from citelsp.lsp.features import start

            start(client, params)

    def _initialize(self, params: Json) -> Json:
        if self._connection.initialized:
            raise JsonRpcInvalidRequest("The server has been initialized already.")
        self._connection.initialized = True
        client = Client(self._connection, params.get("capabilities"))
        self._starting = client, params
        if type(editor := params.get("processId")) is int:
            threading.Thread(target=self._outlive, args=(editor,), name="editor", daemon=True).start()
        return {
            "capabilities": capabilities_for(client),
            "serverInfo": {"name": "citelsp", "version": version("citelsp")},
        }

    def _shutdown(self, _: object) -> None:
        self._connection.cancel_requests()
        self._connection.shut_down = True

    def _outlive(self, editor: int) -> None:
        """Our input stays open after the editor's death if another of its children has inherited it."""
        import psutil

        try:
            process = psutil.Process(editor)
            process.wait()
        except (psutil.Error, ValueError, OverflowError):
            return  # the editor cannot be seen from here, as from inside a container
        self._loop.call_soon_threadsafe(self.close)


def run(incoming: BinaryIO, outgoing: BinaryIO) -> int:
    """The exit status, with threads left running."""

    async def until_exit() -> int:
        return await _Lifecycle(incoming, outgoing).exit_status

    logging.basicConfig(format="%(name)s: %(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs a traceback for each error that it answers with
    return asyncio.new_event_loop().run_until_complete(until_exit())
