"""A document's text, and the conversion between offsets and the client's positions.

pygls has its own, but that one ends lines at form feeds and U+2028, which corrupts the text on the next edit, and it
takes time linear in the file for each position.
"""

import re
from typing import TypedDict

from lsprotocol import types

from citelsp.lsp.protocol.client import Encoding
from citelsp.review import LINE_END, LineIndex

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_CODECS: dict[Encoding, tuple[str, int]] = {
    "utf-8": ("utf-8", 1),
    "utf-16": ("utf-16-le", 2),
    "utf-32": ("utf-32-le", 4),
}


# Plain dictionaries, since building lsprotocol's classes for every finding would be most of a keystroke's cost.
class Position(TypedDict):
    line: int
    character: int


class Range(TypedDict):
    start: Position
    end: Position


def encodable(text: str) -> str:
    """JSON can carry half a surrogate pair, which no library accepts. Its stand-in has the same width everywhere."""
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)


class Text:
    """Immutable, so that other threads can use it while the user types on."""

    __slots__ = ("_lines", "encoding", "source")

    def __init__(self, source: str, encoding: Encoding, lines: LineIndex | None = None) -> None:
        self.source = source
        self.encoding: Encoding = encoding
        self._lines = lines or LineIndex(source)

    @staticmethod
    def of(lines: LineIndex, encoding: Encoding) -> "Text":
        return Text(lines.source, encoding, lines)

    def offset(self, position: types.Position) -> int:
        """As the protocol asks, a position past the end of its line, or of the text, means that end."""
        if position.line >= len(self._lines.starts):
            return len(self.source)
        start = self._lines.starts[position.line]
        end = LINE_END.search(self.source, start, start + position.character)
        before = self.source[start : end.start() if end else start + position.character]
        if not before.isascii():
            codec, width = _CODECS[self.encoding]
            before = before.encode(codec)[: position.character * width].decode(codec, "ignore")
        return start + len(before)

    def position(self, offset: int) -> Position:
        line = self._lines.line_at(offset)
        before = self.source[self._lines.starts[line] : offset]
        if before.isascii():
            return {"line": line, "character": len(before)}
        codec, width = _CODECS[self.encoding]
        return {"line": line, "character": len(before.encode(codec)) // width}

    def range(self, start: int, end: int) -> Range:
        first, covered = self.position(start), self.source[start:end]
        if covered.isascii() and covered.isprintable():  # as nearly every word is
            return {"start": first, "end": {"line": first["line"], "character": first["character"] + end - start}}
        return {"start": first, "end": self.position(end)}

    def replaced(self, start: int, end: int, new: str) -> "Text":
        return Text.of(self._lines.replaced(start, end, new), self.encoding)


def first_difference(old: str, new: str) -> int:
    """Where the user typed, for clients that send the whole text each time."""
    same, most = 0, min(len(old), len(new))
    while same < most:
        middle = (same + most + 1) // 2
        if old[same:middle] == new[same:middle]:
            same = middle
        else:
            most = middle - 1
    return same
