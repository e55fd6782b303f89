"""Reads a file a block at a time, and remembers each block, so that a keystroke costs one paragraph.

A block starts after a blank line and ends at the first blank line with nothing open. What it means depends only on its
text, on any text that it looked ahead at, and on the definitions that it asked for: all three are checked on a hit.
"""

import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from citelsp.prose.definitions import Definitions, Macro
from citelsp.prose.events import Event, Stop

BLANK_LINE = re.compile(r"\n[ \t]*\n")

_OVERHEAD = 100  # what a block weighs besides its text
_LONGEST_LOOK_AHEAD = 50_000
_VARIANTS = 3  # blocks kept that start with the same paragraph


@dataclass(slots=True)
class Block:
    length: int
    events: tuple[Event, ...]
    # How far its reader looked, or None if it searched in vain for something that any later edit might supply.
    horizon: int | None
    asked: dict[str, Macro | None]


@dataclass(slots=True)
class _Entry:
    block: Block
    text: str
    at_end: bool
    stops: bool
    checked_with: Definitions

    def fits(self, source: str, start: int, definitions: Definitions) -> bool:
        if not source.startswith(self.text, start) or (self.at_end and start + len(self.text) != len(source)):
            return False
        if self.checked_with is not definitions:
            for name, macro in self.block.asked.items():
                if definitions.get(name) != macro:
                    return False
            self.checked_with = definitions
        return True


def paragraph_end(source: str, start: int) -> int:
    """Just after the next blank line."""
    blank = BLANK_LINE.search(source, start)
    return blank.end() if blank else len(source)


def paragraph_before(source: str, offset: int) -> str:
    """As much of it as a half-typed citation can take up."""
    return BLANK_LINE.split(source[max(0, offset - 2000) : offset].replace("\r", " "))[-1]


def with_plain_newlines(source: str) -> str:
    """Of the same length, so that offsets hold for the text as given."""
    return source.replace("\r\n", " \n").replace("\r", "\n") if "\r" in source else source


class BlockCache:
    """Bounded: when the young generation is full it replaces the old, and what was not used meanwhile is dropped.

    Not an LRU cache: each keystroke looks up every block, which needs no lock here, and a file always fits whole.
    """

    def __init__(self, prose: bool) -> None:
        # Characters of source in a generation. Sentences weigh some fifteen times their source, and outlines little.
        self._capacity = 600_000 if prose else 3_000_000
        self._young: dict[str, tuple[_Entry, ...]] = {}
        self._old: dict[str, tuple[_Entry, ...]] = {}
        self._weight = 0
        self._lock = threading.Lock()

    def walk(
        self, source: str, start: int, definitions: Definitions, read: Callable[[int], Block]
    ) -> Iterator[tuple[int, tuple[Event, ...]]]:
        """Each block's offset and events. `read` is called with the offsets of those that are new."""
        capacity = max(self._capacity, 2 * len(source))
        search, length = BLANK_LINE.search, len(source)
        while start < length:
            blank = search(source, start)
            first = source[start : blank.end() if blank else length]
            for entry in self._young.get(first, ()):
                if entry.fits(source, start, definitions):
                    break
            else:
                older = (entry for entry in self._old.get(first, ()) if entry.fits(source, start, definitions))
                entry = next(older, None) or _entry(source, start, first, definitions, read(start))
                if entry.text:
                    self._keep(first, entry, capacity)
            if entry.block.events:
                yield start, entry.block.events
            if entry.stops:
                return
            start += entry.block.length

    def _keep(self, first: str, entry: _Entry, capacity: int) -> None:
        with self._lock:
            if self._weight > capacity:
                self._young, self._old, self._weight = {}, self._young, 0
            self._young[first] = (entry, *self._young.get(first, ()))[:_VARIANTS]
            self._weight += len(entry.text) + _OVERHEAD


@cache
def block_cache(format: str, prose: bool) -> BlockCache:
    return BlockCache(prose)


def _entry(source: str, start: int, first: str, definitions: Definitions, block: Block) -> _Entry:
    stops = any(type(event) is Stop for event in block.events)
    if block.horizon is None or block.horizon > block.length + _LONGEST_LOOK_AHEAD:
        return _Entry(block, "", False, stops, definitions)  # not to be kept
    reach = max(block.length, block.horizon)
    end = paragraph_end(source, start + reach) if reach > block.length else start + reach
    text = first if end - start <= len(first) else source[start:end]
    return _Entry(block, text, start + len(text) == len(source), stops, definitions)
