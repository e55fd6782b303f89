"""gm-s2orc: a citation belongs where the placeholder is among the likeliest next tokens."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

import torch
from torch import Tensor

from citelsp.predict.paper.language_model import PLACES_AT_ONCE, GenerativeReader, LanguageModel
from citelsp.predict.paper.pieces import PLACEHOLDER
from citelsp.predict.paper.ranking import keep_best
from citelsp.predict.results import Place, Reading

_COMMONEST = 2048  # GPT-2's tokens are numbered roughly by frequency


class Outlook(NamedTuple):
    """How the placeholder stands at one place."""

    word: int
    log_odds: float
    gaps: Sequence[float]  # by how much the logits of the likeliest other tokens exceed its own


def decide(outlooks: Sequence[Outlook], w_gen: int, bias: float) -> Reading:
    """`bias` is added to the placeholder's logit. Training overweights it, and this takes that back."""
    places = [Place(outlook.word, (1 + math.tanh((outlook.log_odds + bias) / 2)) / 2) for outlook in outlooks]
    ranks = [sum(gap > bias for gap in outlook.gaps) for outlook in outlooks]
    return keep_best(((rank, place) for rank, place in zip(ranks, places, strict=True) if rank < w_gen), places)


class PlaceholderReader(GenerativeReader):
    def __init__(self, model: LanguageModel, w_gen: int, bias: float) -> None:
        super().__init__(model, w_gen)
        self.bias = bias
        self._placeholder = model.token(PLACEHOLDER)

    @torch.inference_mode()
    def read(self, texts: Sequence[str], *, typing: bool = False) -> list[Reading]:
        """The same as deciding on `look`, for a third less work.

        Against the commonest tokens alone, the placeholder looks at least as good as it is. So only
        the places that then decide a reading need the whole vocabulary, until none of those is left.
        """
        if not texts:
            return []
        states, words, spans = self._places(texts, typing)
        outlooks = self._outlooks(states, words, max(_COMMONEST, self._placeholder + 1, self.w_gen))
        exact: set[int] = set()
        while True:
            readings = [decide(outlooks[span.start : span.stop], self.w_gen, self.bias) for span in spans]
            doubtful = []
            for span, reading in zip(spans, readings, strict=True):
                deciding = {reading.word, *(place.word for place in reading.places)}
                doubtful += [index for index in span if words[index] in deciding and index not in exact]
            if not doubtful:
                return readings
            exact.update(doubtful)
            refined = self._outlooks(states[doubtful], [words[index] for index in doubtful])
            for index, outlook in zip(doubtful, refined, strict=True):
                outlooks[index] = outlook

    @torch.inference_mode()
    def look(self, texts: Sequence[str]) -> list[list[Outlook]]:
        """Enough to decide for any bias, and any `w_gen` up to this reader's."""
        states, words, spans = self._places(texts, typing=False)
        outlooks = self._outlooks(states, words)
        return [outlooks[span.start : span.stop] for span in spans]

    def _places(self, texts: Sequence[str], typing: bool) -> tuple[Tensor, list[int], list[range]]:
        """Every place's state and word, and which of them are each sentence's."""
        sentences = [self.model.encode(text.lower()) for text in texts]  # s2orc-9K has no capitals
        bounds = accumulate((len(sentence.words) for sentence in sentences), initial=0)
        words = [word for sentence in sentences for word in sentence.words]
        return self.model.states_at_places(sentences, typing=typing), words, list(starmap(range, pairwise(bounds)))

    def _outlooks(self, states: Tensor, words: Sequence[int], vocabulary: int | None = None) -> list[Outlook]:
        rows = []
        for some in torch.split(states, PLACES_AT_ONCE):
            logits = self.model.logits(some, vocabulary)
            own = logits[:, self._placeholder, None].clone()
            logits[:, self._placeholder] = -math.inf
            rivals = logits.topk(self.w_gen).values
            rows.append(torch.cat([own - logits.logsumexp(1, keepdim=True), rivals - own], dim=1))
        return [Outlook(word, row[0], row[1:]) for word, row in zip(words, torch.cat(rows).tolist(), strict=True)]
