"""What the editor can do, and the messages that we send to it."""

import asyncio
from typing import Any, Literal, get_args

from cachetools import FIFOCache
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from citelsp.errors import CitelspError
from citelsp.lsp.protocol.connection import Connection, Json, log

Encoding = Literal["utf-8", "utf-16", "utf-32"]

_PATIENCE_SECONDS = 30
_REMEMBERED_MESSAGES = 200


def choose_encoding(offered: object) -> Encoding:
    names = offered if isinstance(offered, list) else []
    return next((known for name in names for known in get_args(Encoding) if known == name), "utf-16")


class Client:
    def __init__(self, connection: Connection, capabilities: object) -> None:
        self.connection = connection
        self._capabilities = capabilities
        self._shown: FIFOCache[str, None] = FIFOCache(_REMEMBERED_MESSAGES)
        self._asking: set[asyncio.Task[Any]] = set()
        self.encoding = choose_encoding(self.capability("general.positionEncodings"))
        # One that cannot be told to pull again would keep a finding after its dismissal, so it has them pushed.
        needed = ("textDocument.diagnostic", "workspace.diagnostics.refreshSupport")
        self.pulls_diagnostics = all(map(self.can, needed))

    def capability(self, path: str) -> Any:
        value = self._capabilities
        for name in path.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        return value

    def can(self, path: str) -> bool:
        return self.capability(path) not in (None, False)

    def notify(self, method: str, params: Json) -> None:
        self.connection.notify(method, params)

    async def ask(self, method: str, params: Json | None = None) -> tuple[bool, Any]:
        """Whether the client agreed, and its answer. One that refuses or stays silent holds nothing up for long."""
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return True, await self.connection.send_request_async(method, params)
        except (JsonRpcException, TimeoutError) as error:
            log.warning("The editor did not carry out %s: %s", method, str(error) or "no answer")
            return False, None

    def tell(self, method: str, params: Json | None = None) -> None:
        """A request whose answer does not matter."""
        task = asyncio.create_task(self.ask(method, params))
        self._asking.add(task)
        task.add_done_callback(self._asking.discard)

    def show_once(self, message: str, kind: types.MessageType) -> None:
        if message not in self._shown:
            self._shown[message] = None
            self.show(message, kind)

    def show(self, message: str, kind: types.MessageType) -> None:
        # VS Code makes a link of [words](command:...) in a message, and these quote file names and settings.
        plain = message.replace("](", "] (")
        self.notify(types.WINDOW_SHOW_MESSAGE, {"type": kind.value, "message": f"citelsp: {plain}"})

    async def apply_edit(self, label: str, edit: Json) -> None:
        _, answer = await self.ask(types.WORKSPACE_APPLY_EDIT, {"label": label, "edit": edit})
        if not (isinstance(answer, dict) and answer.get("applied")):
            raise CitelspError(f"The editor did not apply the edit “{label}”.")
