"""The look-ahead head. The language model has read each prefix; this reads back from the sentence's end."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from citelsp.predict.default.summary import GIST_WIDTH

HIDDEN = -1e4  # the logit of padding; finite, so that no loss becomes NaN


class Words(NamedTuple):
    """For a padded batch: each sentence's tokens and words, and each word's first and last token."""

    token_counts: Tensor
    word_counts: Tensor
    firsts: Tensor
    lasts: Tensor


class Logits(NamedTuple):
    cited: Tensor  # (sentence): it cites something
    best: Tensor  # (sentence, word): a softmax over the words, given that it cites
    each: Tensor  # (sentence, word): this word is followed by a citation, given that it cites
    gist: Tensor  # (sentence, GIST_WIDTH): for the context stage


class Head(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, state_width: int, width: int = 256) -> None:
        super().__init__()
        # A few of GPT-2's dimensions are hundreds of times larger than the rest.
        self.register_buffer("mean", torch.zeros(state_width))
        self.register_buffer("spread", torch.ones(state_width))
        self.narrow = nn.Linear(state_width, width)
        self.backwards = nn.LSTM(width, width, batch_first=True)
        self.forwards = nn.LSTM(width, width, batch_first=True)
        self.word = nn.Linear(2 * width, width // 2)
        self.word_logits = nn.Linear(width // 2, 2)
        self.gist = nn.Linear(2 * width, GIST_WIDTH)
        self.cited = nn.Linear(GIST_WIDTH, 1)

    def forward(self, states: Tensor, words: Words) -> Logits:
        steps = torch.arange(states.shape[1], device=states.device)
        is_token = steps < words.token_counts[:, None]
        # Reversing each sentence within its own length keeps padding last, where it cannot affect the rest.
        reverse = torch.where(is_token, words.token_counts[:, None] - 1 - steps, steps)
        tokens = _normalised(self.narrow((states - self.mean) / self.spread))
        tokens = _normalised(tokens + 2 * pick(self.backwards(pick(tokens, reverse))[0], reverse))
        tokens = _normalised(tokens + 2 * self.forwards(tokens)[0])

        word_states = functional.gelu(self.word(torch.cat([pick(tokens, words.firsts), pick(tokens, words.lasts)], 2)))
        is_padding = (steps[: words.firsts.shape[1]] >= words.word_counts[:, None])[..., None]
        best, each = self.word_logits(word_states).float().masked_fill(is_padding, HIDDEN).unbind(2)
        whole = (tokens * is_token[..., None]).sum(1) / words.token_counts[:, None]
        at_best = (word_states * best.detach().softmax(1)[..., None]).sum(1)
        strongest = word_states.masked_fill(is_padding, HIDDEN).amax(1)
        gist = functional.gelu(self.gist(torch.cat([whole, at_best, strongest], 1)))
        return Logits(self.cited(gist)[:, 0].float(), best, each, gist.float())


def _normalised(values: Tensor) -> Tensor:
    return functional.layer_norm(values, values.shape[-1:])


def pick(values: Tensor, positions: Tensor) -> Tensor:
    return values.gather(1, positions[..., None].expand(-1, -1, values.shape[2]))
