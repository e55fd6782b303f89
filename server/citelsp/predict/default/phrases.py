"""A second opinion from the sentence's runs of one to three tokens.

It knows no language, but is cheap enough to learn from every sentence of the corpora, and it errs in other places
than the head does.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from citelsp.predict.default.head import HIDDEN, Logits, Words, pick

_ROW_WIDTH, _WIDTH = 12, 48
_SHARE = 0.35  # of each logit; chosen on the development split


class Phrases(nn.Module):
    def __init__(self, vocabulary: int, rows: int) -> None:
        """The table has a row for each token. Pairs and triples share the rest, of which there is a prime number."""
        super().__init__()
        self._vocabulary, self._buckets = vocabulary, rows - vocabulary
        self.table = nn.Parameter(torch.empty(rows, _ROW_WIDTH))
        self.near = nn.Conv1d(_ROW_WIDTH + 1, _WIDTH, 5, padding=2)
        self.far = nn.Conv1d(_WIDTH, _WIDTH, 3, padding=3, dilation=3)
        self.word = nn.Linear(2 * _WIDTH, _WIDTH)
        self.sentence = nn.Linear(2 * _WIDTH, _WIDTH)
        self.best = nn.Linear(_WIDTH, 1)
        self.cited = nn.Linear(2 * _WIDTH + _ROW_WIDTH, 1)

    def forward(self, tokens: Tensor, words: Words) -> tuple[Tensor, Tensor]:
        """Like `Logits.cited` and `Logits.best`. `tokens` are padded, and begin with the start token."""
        singles = tokens[:, 1:]
        pairs = tokens[:, :-1] * 1_000_003 + singles
        triples = functional.pad(pairs, (1, -1)) * 92_821 + singles + 7
        keys = torch.stack([singles, *(self._vocabulary + run % self._buckets for run in (pairs, triples))], 2)
        steps, counts = torch.arange(singles.shape[1], device=tokens.device), words.token_counts[:, None]
        is_token = (steps < counts)[..., None]
        rows = functional.embedding(keys, self.table, sparse=True).sum(2) * is_token

        states = self.near(torch.cat([rows, is_token], 2).mT).relu() * is_token.mT
        states = (states + self.far(states).relu()).mT * is_token
        whole = torch.cat([states.sum(1) / counts, states.amax(1)], 1)
        edges = torch.cat([pick(states, words.firsts), pick(states, words.lasts)], 2)
        best = self.best((self.word(edges) + self.sentence(whole)[:, None]).relu())[..., 0]
        is_padding = steps[: best.shape[1]] >= words.word_counts[:, None]
        cited = self.cited(torch.cat([whole, rows.sum(1) / counts.sqrt()], 1))[:, 0]
        return cited, best.masked_fill(is_padding, HIDDEN)

    def blended(self, logits: Logits, tokens: Tensor, words: Words) -> Logits:
        cited, best = self(tokens, words)
        return logits._replace(cited=logits.cited.lerp(cited, _SHARE), best=logits.best.lerp(best, _SHARE))
