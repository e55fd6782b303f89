"""A small editor that drives `citelsp serve` over real pipes, for the benchmarks and the server's tests.

It shares no code with the server, so that each checks the other's idea of the protocol.
"""

import itertools
import json
import os
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Self, TypeVar

Json = dict[str, Any]
T = TypeVar("T")

CITELSP = (sys.executable, "-m", "citelsp")
_PATIENCE_SECONDS = 120.0
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class RequestError(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]


@dataclass
class Buffer:
    uri: str
    text: str
    encoding: str
    version: int = 1
    identifier: Json = field(init=False)

    def __post_init__(self) -> None:
        self.identifier = {"textDocument": {"uri": self.uri}}

    def position(self, offset: int) -> Json:
        before = self.text[:offset]
        line = before.count("\n") + before.count("\r") - before.count("\r\n")
        codec, width = _CODECS[self.encoding]
        column = before[max(before.rfind("\n"), before.rfind("\r")) + 1 :]
        return {"line": line, "character": len(column.encode(codec)) // width}

    def range(self, start: int, end: int) -> Json:
        return {"start": self.position(start), "end": self.position(end)}

    def offset(self, position: Json) -> int:
        line = next(itertools.islice(_LINE.finditer(self.text), position["line"], None))
        codec, width = _CODECS[self.encoding]
        return line.start() + len(line[0].encode(codec)[: position["character"] * width].decode(codec))

    def at(self, span: Json) -> str:
        return self.text[self.offset(span["start"]) : self.offset(span["end"])]

    def edited(self, edit: Json) -> str:
        start, end = self.offset(edit["range"]["start"]), self.offset(edit["range"]["end"])
        return self.text[:start] + str(edit["newText"]) + self.text[end:]


class Editor:
    """Answers the server's requests by itself, and keeps all that the server has sent in `received`."""

    def __init__(self, cache: Path, environment: Mapping[str, str] | None = None, log: IO[bytes] | None = None) -> None:
        variables = {**os.environ, "CITELSP_CACHE_DIR": str(cache), **(environment or {})}
        self.process = subprocess.Popen(
            [*CITELSP, "serve", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=variables
        )
        self.received: list[Json] = []
        self.published: dict[str, Json] = {}
        self.responses: dict[object, Json] = {}
        self.configuration: Json | None = None
        self.encoding = "utf-16"
        self._ids = itertools.count(1)
        self._arrival, self._sending = threading.Condition(), threading.Lock()
        self._ended = False
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def initialize(self, options: Json | None = None, capabilities: Json | None = None, **more: object) -> Json:
        params = {"processId": None, "rootUri": None, "capabilities": capabilities or {}, **more}
        answer: Json = self.request("initialize", {**params, "initializationOptions": options})
        self.encoding = answer["capabilities"]["positionEncoding"]
        self.notify("initialized", {})
        return answer

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        with self._sending:
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, params: object = None) -> None:
        self.send({"method": method} if params is None else {"method": method, "params": params})

    def ask(self, method: str, params: object = None) -> int:
        number = next(self._ids)
        self.send({"id": number, "method": method} | ({} if params is None else {"params": params}))
        return number

    def answer(self, number: object) -> Any:
        response = self.wait(lambda: self.responses.pop(number, None))
        if "error" in response:
            raise RequestError(response["error"])
        return response["result"]

    def request(self, method: str, params: object = None) -> Any:
        return self.answer(self.ask(method, params))

    def command(self, name: str, argument: Json) -> Any:
        return self.request("workspace/executeCommand", {"command": name, "arguments": [argument]})

    def wait(self, condition: Callable[[], T | None], seconds: float = _PATIENCE_SECONDS) -> T:
        """Until the condition gives something true. It is tried again whenever a message arrives."""
        with self._arrival:
            found = self._arrival.wait_for(lambda: [met] if (met := condition()) else self._ended and [None], seconds)
        if not found or found[0] is None:
            raise TimeoutError("The server has ended." if self._ended else "The server did not answer in time.")
        return found[0]

    def sent(self, method: str) -> list[Any]:
        return [message.get("params") for message in self.received if message.get("method") == method]

    def open(self, file: Path | str, text: str, language: str = "", version: int = 1) -> Buffer:
        buffer = Buffer(file if isinstance(file, str) else file.as_uri(), text, self.encoding, version)
        item = {"uri": buffer.uri, "languageId": language, "version": buffer.version, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return buffer

    def close(self, buffer: Buffer) -> None:
        self.notify("textDocument/didClose", buffer.identifier)

    def change(self, buffer: Buffer, start: int, end: int, new: str) -> Json:
        """Edit the buffer, and give the notification that says so without sending it."""
        change = {"range": buffer.range(start, end), "text": new}
        buffer.text, buffer.version = buffer.text[:start] + new + buffer.text[end:], buffer.version + 1
        params = {"textDocument": {"uri": buffer.uri, "version": buffer.version}, "contentChanges": [change]}
        return {"method": "textDocument/didChange", "params": params}

    def edit(self, buffer: Buffer, start: int, end: int, new: str) -> None:
        self.send(self.change(buffer, start, end, new))

    def configure(self, settings: Json) -> None:
        self.notify("workspace/didChangeConfiguration", {"settings": {"citelsp": settings}})

    def diagnostics(self, buffer: Buffer) -> list[Json]:
        """The first that are pushed for the buffer's present version, or any later ones that are here already."""
        self.wait(lambda: self.published.get(buffer.uri, {}).get("version") == buffer.version)
        return list(self.published[buffer.uri]["diagnostics"])

    def settle(self) -> Json:
        """Wait until the server has nothing left to do, and give its status."""
        while (status := self.request("citelsp/status"))["state"] in ("loading", "checking"):
            with self._arrival:
                self._arrival.wait(0.05)
        return dict(status)

    def _read(self) -> None:
        assert self.process.stdout
        try:
            while header := self.process.stdout.readline():
                length = int(header.removeprefix(b"Content-Length:"))  # anything else has broken the stream
                while self.process.stdout.readline().strip():
                    pass
                self._receive(json.loads(self.process.stdout.read(length)))
        finally:
            with self._arrival:
                self._ended = True
                self._arrival.notify_all()

    def _receive(self, message: Json) -> None:
        method = message.get("method")
        if method and "id" in message:
            results = {"workspace/configuration": [self.configuration], "workspace/applyEdit": {"applied": True}}
            self.send({"id": message["id"], "result": results.get(method)})
        with self._arrival:
            self.received.append(message)
            if method is None:
                self.responses[message["id"]] = message
            elif method == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]
            self._arrival.notify_all()
