"""Keys and values of recent sentences, so that an edit computes only the tokens from the first changed one on."""

from collections import OrderedDict
from typing import NamedTuple

from torch import Tensor

Tokens = tuple[int, ...]


class Prefix(NamedTuple):
    """One row for each token; both stay on the model's device."""

    states: Tensor
    keys_values: Tensor

    @property
    def size(self) -> int:
        return self.states.nbytes + self.keys_values.nbytes


class PrefixCache:
    def __init__(self, byte_limit: int) -> None:
        self.byte_limit = byte_limit
        self.bytes_used = 0
        self._prefixes: OrderedDict[Tokens, Prefix] = OrderedDict()

    @property
    def has_room(self) -> bool:
        return self.bytes_used < self.byte_limit // 2

    def longest(self, tokens: Tokens) -> Prefix | None:
        """What is known of the longest beginning that `tokens` shares with a stored sequence."""
        shared, best = max(((_shared_length(tokens, stored), stored) for stored in self._prefixes), default=(0, ()))
        if not shared:
            return None
        self._prefixes.move_to_end(best)
        prefix = self._prefixes[best]
        return Prefix(prefix.states[:shared], prefix.keys_values[:shared])

    def store(self, tokens: Tokens, prefix: Prefix) -> None:
        for outgrown in [stored for stored in self._prefixes if tokens[: len(stored)] == stored]:
            self.bytes_used -= self._prefixes.pop(outgrown).size
        self._prefixes[tokens] = prefix
        self.bytes_used += prefix.size
        while self.bytes_used > self.byte_limit:
            self.bytes_used -= self._prefixes.popitem(last=False)[1].size

    def clear(self) -> None:
        self._prefixes.clear()
        self.bytes_used = 0


def _shared_length(first: Tokens, second: Tokens) -> int:
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return index
    return min(len(first), len(second))
