"""The server knows a notebook as one document, and the editor as many cells. Every message is translated here."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from citelsp.lsp.protocol.connection import Json

_END_OF_LINE = 2**31 - 1


class Cell(NamedTuple):
    uri: str
    version: int
    first_line: int  # in the notebook's text
    last_line: int


class Cells:
    def __init__(self) -> None:
        self._of_notebook: dict[str, Sequence[Cell]] = {}
        self._by_uri: dict[str, tuple[str, Cell]] = {}
        self._asked: dict[object, tuple[str, Cell]] = {}  # by the id of a request that is yet to be answered

    def put(self, notebook: str, cells: Sequence[Cell]) -> None:
        self.remove(notebook)
        self._of_notebook[notebook] = cells
        self._by_uri |= {cell.uri: (notebook, cell) for cell in cells}

    def remove(self, notebook: str) -> None:
        for cell in self._of_notebook.pop(notebook, ()):
            self._by_uri.pop(cell.uri, None)

    def received(self, request_id: object, params: Any) -> Any:
        """A request about a cell, as one about its notebook."""
        if request_id is None or not self._by_uri or not isinstance(params, dict):
            return params
        arguments = params.get("arguments")
        named = arguments[0] if isinstance(arguments, list) and arguments else params.get("textDocument", params)
        if not (isinstance(named, dict) and isinstance(uri := named.get("uri"), str) and uri in self._by_uri):
            return params
        self._asked[request_id] = self._by_uri[uri]
        return _into_notebook(params, *self._by_uri[uri])

    def sent(self, message: Json) -> list[Json]:
        asked = self._asked.pop(message.get("id"), None) if "method" not in message else None
        if not self._of_notebook or "error" in message:
            return [message]
        if "method" in message:
            if "params" not in message:
                return [message]
            return [message | {"params": params} for params in self._parts(message["params"], None)]
        result = message["result"]
        if asked and isinstance(result, dict) and result.get("kind") == "full":  # diagnostics that were pulled
            own = [one for one in result["items"] if self._cell_of(asked[0], one).uri == asked[1].uri]
            result = result | {"items": own}
        return [message | {"result": self._parts(result, asked)[0]}]

    def _parts(self, value: Any, about: tuple[str, Cell] | None) -> list[Any]:
        """The value in the editor's terms. What lists a notebook's diagnostics or edits gives a part for each cell."""
        if isinstance(value, list):
            return [[part for item in value for part in self._parts(item, about)]]
        if not isinstance(value, dict):
            return [value]
        if value.keys() == {"line", "character"}:
            first = self._cell_at(about[0], value["line"]).first_line if about and about[0] in self._of_notebook else 0
            return [value | {"line": value["line"] - first}]
        if isinstance(value.get("changes"), dict):
            listed = [{"uri": uri, "edits": edits} for uri, edits in value["changes"].items()]
            return [value | {"changes": {part["uri"]: part["edits"] for part in self._parts(listed, None)[0]}}]
        uri = value.get("textDocument", value).get("uri")
        if not self._of_notebook.get(uri):
            return [self._members(value, None if uri else about)]
        for name in {"diagnostics", "edits"} & value.keys():
            groups: dict[Cell, list[Json]] = {cell: [] for cell in self._of_notebook[uri] if name == "diagnostics"}
            for item in value[name]:
                groups.setdefault(self._cell_of(uri, item), []).append(item)
            return [self._in_cell(value | {name: items}, uri, cell) for cell, items in groups.items()]
        is_placed = value.keys() & {"range", "position"}
        return [self._in_cell(value, uri, about[1] if about and not is_placed else self._cell_of(uri, value))]

    def _members(self, value: Json, about: tuple[str, Cell] | None) -> Json:
        return {name: self._parts(member, about)[0] for name, member in value.items()}

    def _in_cell(self, value: Json, notebook: str, cell: Cell) -> Json:
        translated = self._members(value, (notebook, cell))
        named = translated.get("textDocument", translated)
        named |= {"uri": cell.uri} | ({"version": cell.version} if "version" in named else {})
        return translated

    def _cell_of(self, notebook: str, placed: Json) -> Cell:
        start = placed["range"]["start"] if "range" in placed else placed.get("position", {"line": 0})
        return self._cell_at(notebook, start["line"])

    def _cell_at(self, notebook: str, line: int) -> Cell:
        cells = self._of_notebook.get(notebook) or [Cell(notebook, 0, 0, 0)]
        return cells[max(0, bisect_right(cells, line, key=lambda cell: cell.first_line) - 1)]


def _into_notebook(value: Any, notebook: str, cell: Cell) -> Any:
    def each(members: Iterable[Any]) -> list[Any]:
        return [_into_notebook(member, notebook, cell) for member in members]

    if isinstance(value, list):
        return each(value)
    if not isinstance(value, dict):
        return notebook if value == cell.uri else value
    if value.keys() == {"line", "character"} and isinstance(value["line"], int):
        line = cell.first_line + value["line"]
        return value | {"line": line} if line <= cell.last_line else {"line": cell.last_line, "character": _END_OF_LINE}
    return dict(zip(value, each(value.values()), strict=True))
