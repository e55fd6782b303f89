"""Offsets as lines and columns."""

import re
from bisect import bisect_right
from typing import NamedTuple

LINE_END = re.compile(r"\r\n?|\n")  # as editors count them: not form feeds or U+2028


class Position(NamedTuple):
    """All count from 1, and columns are code points. In a notebook, lines count within the cell."""

    line: int
    column: int
    cell: int | None = None

    def __str__(self) -> str:
        return f"{self.row}:{self.column}"

    @property
    def row(self) -> str:
        return f"cell {self.cell}:{self.line}" if self.cell else str(self.line)

    def fields(self, prefix: str = "") -> dict[str, int]:
        return {prefix + name: value for name, value in zip(self._fields, self, strict=True) if value}


class Unpacked(str):
    """The text of a file that holds more than its text. So equal texts need not mean equal files to a cache."""

    cells: tuple[tuple[int, int], ...] = ()  # the offset and number of each

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    __hash__ = str.__hash__


class LineIndex:
    """Immutable, so that other threads can use it while the user types on."""

    def __init__(self, source: str, starts: list[int] | None = None) -> None:
        self.source = source
        self.starts = starts or [0, *(end.end() for end in LINE_END.finditer(source))]

    def line_at(self, offset: int) -> int:
        """From 0."""
        return bisect_right(self.starts, offset) - 1

    def position(self, offset: int) -> Position:
        line = self.line_at(offset)
        cells = self.source.cells if isinstance(self.source, Unpacked) else ()
        start, cell = cells[bisect_right(cells, offset, key=lambda cell: cell[0]) - 1] if cells else (0, None)
        return Position(line - self.line_at(start) + 1, offset - self.starts[line] + 1, cell)

    def replaced(self, start: int, end: int, new: str) -> "LineIndex":
        source = "".join((self.source[:start], new, self.source[end:]))
        shift = len(source) - len(self.source)
        # An edit can join or part a CR and an LF, so the lines on both sides of it are found again.
        starts, after = self.starts[: max(self.line_at(start), 1)], self.starts[self.line_at(end) + 1 :]
        stop = after[0] + shift if after else len(source)
        starts += [found.end() for found in LINE_END.finditer(source, starts[-1], stop)]
        return LineIndex(source, starts + [later + shift for later in after[1:]])
