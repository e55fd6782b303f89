"""JSON-RPC by pygls, made to answer every request and to stay the same size however long it runs."""

import json
import logging
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, cast

import attrs
from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcParseError,
    JsonRpcServerNotInitialized,
)
from pygls.protocol import JsonRPCNotification, JsonRPCProtocol, JsonRPCRequestMessage, default_converter
from pygls.server import JsonRPCServer

from citelsp.errors import CitelspError

Json = dict[str, Any]
Handler = Callable[[Any], Any]

log = logging.getLogger("citelsp")

# Read as plain JSON: lsprotocol refuses a whole message over one capability that is newer than itself.
_UNTYPED = frozenset({types.INITIALIZE, types.INITIALIZED, types.WORKSPACE_DID_CHANGE_CONFIGURATION})


class Connection(JsonRPCProtocol):
    """Handlers get lsprotocol's classes, and may answer with those or with plain JSON.

    Only a request's handler may be a coroutine. A notification changes state before the next message is read, and
    pygls would keep its future for ever.
    """

    @staticmethod
    def create() -> "Connection":
        return cast(Connection, JsonRPCServer(Connection, default_converter).protocol)

    initialized = False
    shut_down = False
    # For a layer that translates: the first gets a request's id and parameters, the second a whole message.
    on_receipt: Callable[[object, Any], Any] | None = None
    on_sending: Callable[[Json], list[Json]] | None = None

    def on(self, method: str, handler: Handler) -> None:
        self.fm.add_builtin_feature(method, handler)

    def receive(self, body: bytes) -> None:
        try:
            message = json.loads(body.decode(errors="replace"))  # some editors pass on a file's stray bytes
        except (ValueError, RecursionError) as error:
            return self._refuse(None, JsonRpcParseError.of(error))
        if not isinstance(message, dict) or not isinstance(message.get("id"), int | str | None):
            return self._refuse(None, JsonRpcInvalidRequest())
        method, request_id = message.get("method"), message.get("id")
        if isinstance(method, str):
            self._dispatch(method, request_id, message.get("params"))
        elif "result" not in message and "error" not in message:
            self._refuse(request_id, JsonRpcInvalidRequest())
        elif isinstance(request_id, str) and request_id in self._result_types:  # one that we are waiting for
            failed = message.get("error") is not None
            failure = types.ResponseError(JsonRpcException.CODE, str(message["error"])) if failed else None
            self._handle_response(request_id, message.get("result"), failure)

    def _dispatch(self, method: str, request_id: int | str | None, params: object) -> None:
        try:
            if self.shut_down and method != types.EXIT:
                raise JsonRpcInvalidRequest("The server is shutting down.")
            if not self.initialized and method not in (types.INITIALIZE, types.EXIT):
                raise JsonRpcServerNotInitialized
            if method not in self.fm.builtin_features and method != types.CANCEL_REQUEST:
                raise JsonRpcMethodNotFound.of(method)
            params = self._structured(method, self.on_receipt(request_id, params) if self.on_receipt else params)
        except JsonRpcException as error:
            if request_id is not None:
                self._refuse(request_id, error)
            elif isinstance(error, JsonRpcInvalidParams):
                log.warning("%s", error)
            return
        if request_id is not None:
            self._handle_request(request_id, method, params)
        elif method == types.CANCEL_REQUEST or not self._is_request(method):
            self._handle_notification(method, params)

    @staticmethod
    def _is_request(method: str) -> bool:
        return types.METHOD_TO_TYPES.get(method, (None, True))[1] is not None

    def _structured(self, method: str, params: object) -> object:
        expected: Any = types.METHOD_TO_TYPES.get(method, (None, None, None))[2]
        if expected is None or method in _UNTYPED:
            return params if isinstance(params, dict) else {}
        try:
            return self._converter.structure(params, expected)
        except Exception as error:  # cattrs passes on whatever its hooks raise
            raise JsonRpcInvalidParams(f"The parameters of {method} are not as the protocol defines them.") from error

    def _refuse(self, request_id: int | str | None, error: JsonRpcException) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": request_id, "error": error.to_response_error()})

    def _send_handler_result(self, future: Future[Any], *, msg_id: int | str) -> None:
        error = None if future.cancelled() else future.exception()
        if isinstance(error, CitelspError):
            self._request_futures.pop(msg_id, None)
            self._refuse(msg_id, JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value))
            return
        if error is not None and not isinstance(error, JsonRpcException):
            log.error("A request failed", exc_info=error)
        super()._send_handler_result(future, msg_id=msg_id)

    def _check_handler_result(self, future: Future[Any]) -> None:
        if error := future.exception():
            log.error("A notification failed", exc_info=error)

    def _send_data(self, data: Any) -> None:
        if isinstance(data, JsonRPCNotification | JsonRPCRequestMessage):
            if self.shut_down:
                return
            # Spares cattrs a walk through JSON that is plain already. Absent parameters must not be null.
            data = {name: value for name, value in attrs.asdict(data, recurse=False).items() if value is not None}
        for message in self.on_sending(data) if self.on_sending and isinstance(data, dict) else [data]:
            super()._send_data(message)

    def _send_response(self, msg_id: int | str, result: Any = None, error: types.ResponseError | None = None) -> None:
        outcome = {"result": result} if error is None else {"error": error}
        self._send_data({"jsonrpc": self.VERSION, "id": msg_id, **outcome})

    def cancel_requests(self) -> None:
        for future in list(self._request_futures.values()):
            future.cancel()
