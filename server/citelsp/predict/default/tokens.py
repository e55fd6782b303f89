"""Sentences as GPT-2's tokens, with the tokens at which their words begin."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Tokenizer

from citelsp.predict.default.head import Words

_START = "<|endoftext|>"
_SPACE = "Ġ"  # how a byte-level token spells the space that it starts with
# Typography differs between publishers and says nothing about citations.
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Encoded(NamedTuple):
    ids: list[int]  # the start token first: GPT-2's first position is unlike the rest, and the head does not read it
    word_starts: list[int]  # counted without the start token


class Encoder:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        (start,) = self._tokenizer.encode(_START, add_special_tokens=False).ids
        encoded = []
        for text in texts:
            plain = " " + " ".join(text.translate(_PLAIN_QUOTES).split()).replace(_START, "URL")
            pieces = self._tokenizer.encode(plain.encode(errors="replace").decode(), add_special_tokens=False)
            starts = [index for index, piece in enumerate(pieces.tokens) if piece.startswith(_SPACE)]
            encoded.append(Encoded([start, *pieces.ids], starts))
        return encoded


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
