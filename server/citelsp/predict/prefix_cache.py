"""Keys and values of recent sentences, so that an edit computes only the tokens from the first changed one on."""

from typing import NamedTuple

from cachetools import LRUCache
from torch import Tensor

Tokens = tuple[int, ...]


class Prefix(NamedTuple):
    """One row for each token; both stay on the model's device."""

    states: Tensor
    keys_values: Tensor


class PrefixCache(LRUCache[Tokens, Prefix]):
    """Its `maxsize` is in bytes."""

    @staticmethod
    def getsizeof(value: Prefix) -> int:
        return value.states.nbytes + value.keys_values.nbytes

    def longest(self, tokens: Tokens) -> Prefix | None:
        """What is known of the longest beginning that `tokens` shares with a stored sequence."""
        shared, best = max(((_shared_length(tokens, stored), stored) for stored in self), default=(0, ()))
        return Prefix(*(rows[:shared] for rows in self[best])) if shared else None

    def store(self, tokens: Tokens, prefix: Prefix) -> None:
        for outgrown in [stored for stored in self if tokens[: len(stored)] == stored]:
            del self[outgrown]
        if self.getsizeof(prefix) <= self.maxsize:
            self[tokens] = prefix


def _shared_length(first: Tokens, second: Tokens) -> int:
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return index
    return min(len(first), len(second))
