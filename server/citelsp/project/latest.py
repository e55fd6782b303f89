"""A cache that keeps one result for each file, so that a day of typing does not fill it with old versions."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

Result = TypeVar("Result")

_MOST_SLOTS = 4096


class Latest(Generic[Result]):
    def __init__(self) -> None:
        self._slots: dict[Hashable, tuple[object, Result]] = {}
        self._lock = Lock()

    def get(self, slot: Hashable, inputs: object, compute: Callable[[], Result]) -> Result:
        known = self._slots.get(slot)
        result = known[1] if known is not None and known[0] == inputs else compute()
        # Also after a hit: inputs that are the very same objects compare at once the next time.
        with self._lock:
            self._slots.pop(slot, None)
            self._slots[slot] = inputs, result
            if len(self._slots) > _MOST_SLOTS:
                del self._slots[next(iter(self._slots))]
        return result
