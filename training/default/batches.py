"""Labelled sentences in padded batches."""

import gc
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol, TypeVar

import torch
from torch import Tensor

from citelsp.predict.default.head import Words
from citelsp.predict.default.tokens import Encoded, tokens_of, words_of

_SORTED_BATCHES = 200


class Labelled(Protocol):
    @property
    def encoded(self) -> Encoded: ...

    @property
    def places(self) -> tuple[int, ...]: ...


Item = TypeVar("Item", bound=Labelled)


@contextmanager
def long_lived() -> Iterator[None]:
    """For making millions of lists, which the garbage collector would otherwise walk again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def like_length_batches(items: Sequence[Item], size: int, chance: random.Random) -> list[list[Item]]:
    """Each holds sentences of like length, so that little is padding."""
    batches = []
    for start in range(0, len(items), size * _SORTED_BATCHES):
        pool = sorted(items[start : start + size * _SORTED_BATCHES], key=lambda item: len(item.encoded.ids))
        cut = [pool[first : first + size] for first in range(0, len(pool), size)]
        batches += chance.sample(cut, len(cut))
    return batches


def batch_inputs(batch: Sequence[Labelled], device: torch.device) -> tuple[Tensor, Words, Tensor]:
    """The tokens, the words, and a 1 for each word that a citation followed."""
    sentences = [item.encoded for item in batch]
    words = words_of(sentences, device)
    places = torch.zeros(words.firsts.shape)
    for row, item in enumerate(batch):
        if item.places:
            places[row, list(item.places)] = 1
    return tokens_of(sentences, device), words, places.to(device)
