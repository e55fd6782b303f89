"""Offsets as the lines and columns that the command line shows."""

import re
from bisect import bisect_right
from typing import NamedTuple

_LINE_BREAK = re.compile(r"\r\n?|\n")  # as editors count them: not form feeds or U+2028


class Position(NamedTuple):
    """Both count from 1, and columns are code points."""

    line: int
    column: int


class Lines:
    def __init__(self, source: str) -> None:
        self._starts = [0, *(match.end() for match in _LINE_BREAK.finditer(source))]

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset)
        return Position(line, offset - self._starts[line - 1] + 1)
