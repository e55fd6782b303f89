"""GPT-2 on the shared engine, asked what comes next at every place of a sentence."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor

from citelsp.predict.devices import Precision
from citelsp.predict.engine import Engine
from citelsp.predict.paper.pieces import encodable, split_pieces

# A row of logits takes 200 KB, so a long document's places are scored a few hundred at a time.
PLACES_AT_ONCE = 256


class Encoded(NamedTuple):
    tokens: list[int]
    # For each place: the word that it follows, and the index of the last token before it.
    words: list[int]
    positions: list[int]


class LanguageModel:
    def __init__(
        self, weights: Mapping[str, Tensor], tokenizer: Tokenizer, device: torch.device, precision: Precision | None
    ) -> None:
        self.engine = Engine(weights, device, precision)
        self.tokenizer = tokenizer
        self._tokens_of = lru_cache(maxsize=2**15)(self._tokenise)

    def _tokenise(self, piece: str) -> list[int]:
        tokens: list[int] = self.tokenizer.encode(encodable(piece), add_special_tokens=False).ids
        return tokens

    def token(self, text: str) -> int:
        return self._tokens_of(text)[0]

    def encode(self, text: str) -> Encoded:
        encoded = Encoded([], [], [])
        for piece in split_pieces(text.split()):
            encoded.tokens.extend(self._tokens_of(piece.text))
            if piece.citable:
                encoded.words.append(piece.word)
                encoded.positions.append(len(encoded.tokens) - 1)
        return encoded

    def states_at_places(self, sentences: Sequence[Encoded], *, typing: bool) -> Tensor:
        """One causal pass gives the state after every prefix."""
        states = self.engine.states([sentence.tokens for sentence in sentences], typing=typing)
        return torch.cat([own[sentence.positions] for own, sentence in zip(states, sentences, strict=True)])

    def logits(self, states: Tensor, vocabulary: int | None = None) -> Tensor:
        """Of every token, or of the first `vocabulary` ones."""
        model = self.engine.model
        return model.final_norm(states) @ model.token_embeddings[:vocabulary].T


class GenerativeReader:
    """What both generative methods report of their model."""

    def __init__(self, model: LanguageModel, w_gen: int, notice: str | None = None) -> None:
        self.model = model
        self.w_gen = min(w_gen, len(model.engine.model.token_embeddings))
        self.notice = notice

    @property
    def device(self) -> str:
        return str(self.model.engine.model.device)

    @property
    def tokens_computed(self) -> int:
        return self.model.engine.tokens_computed
