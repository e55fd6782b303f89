"""Sentences as tokens, with the tokens at which their words begin."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import torch
from tokenizers import Tokenizer

from citelsp.predict.default.head import Words

_START = "<|endoftext|>"
# Typography differs between publishers and says nothing about citations.
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Encoded(NamedTuple):
    ids: list[int]  # the start token first: the first position is unlike the rest, and the head does not read it
    word_starts: list[int]  # counted without the start token


class Encoder:
    def __init__(self, tokenizer_json: bytes) -> None:
        self._tokenizer = Tokenizer.from_buffer(tokenizer_json)
        (self._start,) = self._tokenizer.encode(_START, add_special_tokens=False).ids
        # No token reaches across a space, so a sentence's tokens are its words'.
        self._tokens_of = lru_cache(maxsize=2**16)(self._tokenise)

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        encoded = []
        for text in texts:
            ids, starts = [self._start], []
            for tokens in map(self._tokens_of, text.split()):
                starts.append(len(ids) - 1)
                ids += tokens
            encoded.append(Encoded(ids, starts))
        return encoded

    def _tokenise(self, word: str) -> list[int]:
        plain = word.translate(_PLAIN_QUOTES).replace(_START, "URL").encode(errors="replace").decode()
        tokens: list[int] = self._tokenizer.encode(f" {plain}", add_special_tokens=False).ids
        return tokens


def tokens_of(batch: Sequence[Encoded], device: torch.device) -> torch.Tensor:
    most = max(len(sentence.ids) for sentence in batch)
    return torch.tensor([ids + [0] * (most - len(ids)) for ids, _ in batch], device=device)


def words_of(batch: Sequence[Encoded], device: torch.device) -> Words:
    most = max(len(sentence.word_starts) for sentence in batch)
    firsts, lasts = [], []
    for ids, starts in batch:
        padding = [0] * (most - len(starts))
        firsts.append(starts + padding)
        lasts.append([start - 1 for start in starts[1:]] + [len(ids) - 2] + padding)
    counts = [len(sentence.ids) - 1 for sentence in batch], [len(sentence.word_starts) for sentence in batch]
    return Words(*(torch.tensor(values, device=device) for values in (*counts, firsts, lasts)))
