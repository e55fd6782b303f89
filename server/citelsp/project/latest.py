"""A cache that keeps one result for each file, so that a day of typing does not fill it with old versions."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

from cachetools import LRUCache

Result = TypeVar("Result")


class Latest(Generic[Result]):
    def __init__(self, most_slots: int = 4096) -> None:
        self._slots: LRUCache[Hashable, tuple[object, Result]] = LRUCache(most_slots)
        self._lock = Lock()

    def get(self, slot: Hashable, inputs: object, compute: Callable[[], Result]) -> Result:
        with self._lock:
            known = self._slots.get(slot)
        result = known[1] if known is not None and known[0] == inputs else compute()
        with self._lock:  # also after a hit: inputs that are the very same objects compare at once the next time
            self._slots[slot] = inputs, result
        return result
