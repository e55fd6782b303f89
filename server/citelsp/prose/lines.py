"""Offsets as lines and columns."""

import re
from bisect import bisect_right
from typing import NamedTuple

LINE_END = re.compile(r"\r\n?|\n")  # as editors count them: not form feeds or U+2028


class Position(NamedTuple):
    """Both count from 1, and columns are code points."""

    line: int
    column: int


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
        return Position(line + 1, offset - self.starts[line] + 1)

    def replaced(self, start: int, end: int, new: str) -> "LineIndex":
        source = "".join((self.source[:start], new, self.source[end:]))
        shift = len(source) - len(self.source)
        # An edit can join or part a CR and an LF, so the lines on both sides of it are found again.
        starts, after = self.starts[: max(self.line_at(start), 1)], self.starts[self.line_at(end) + 1 :]
        stop = after[0] + shift if after else len(source)
        starts += [found.end() for found in LINE_END.finditer(source, starts[-1], stop)]
        return LineIndex(source, starts + [later + shift for later in after[1:]])
