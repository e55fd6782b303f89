"""gm-arxiv: a citation belongs where a likely next token opens one, and the model goes on to complete it."""

from collections.abc import Sequence

import torch

from citelsp.predict.paper.automaton import Verdict, judge
from citelsp.predict.paper.language_model import PLACES_AT_ONCE, GenerativeReader
from citelsp.predict.paper.ranking import keep_best
from citelsp.predict.results import Place, Reading

_OPENERS = (" [", " (", "[", "(")
_LONGEST_CITATION = 24  # tokens


class PatternReader(GenerativeReader):
    def read(self, texts: Sequence[str], *, typing: bool = False) -> list[Reading]:
        return [self._read(text) for text in texts]

    @torch.inference_mode()
    def _read(self, text: str) -> Reading:
        sentence = self.model.encode(text)
        openers = [self.model.token(opener) for opener in _OPENERS]
        likeliest: list[list[int]] = []
        chances: list[list[float]] = []
        # Read as if typed, so that the prefix cache holds the sentence for the continuations.
        for states in torch.split(self.model.states_at_places([sentence], typing=True), PLACES_AT_ONCE):
            probabilities = self.model.logits(states).softmax(1)
            likeliest += probabilities.topk(self.w_gen).indices.tolist()
            chances += probabilities[:, openers].tolist()
        ranked, every_place = [], []
        # From the end, so that each continuation that enters the cache holds the prefixes still to come.
        for word, position, tokens, chance in reversed(
            list(zip(sentence.words, sentence.positions, likeliest, chances, strict=True))
        ):
            every_place.append(Place(word, max(chance)))
            for rank, token in enumerate(tokens):
                if token in openers and self._completes_citation(sentence.tokens[: position + 1], token):
                    ranked.append((rank, Place(word, chance[openers.index(token)])))
                    break
        return keep_best(ranked, every_place)

    def _completes_citation(self, prefix: list[int], opener: int) -> bool:
        """Generate greedily for as long as the automaton is undecided."""
        generated = [opener]
        while len(generated) < _LONGEST_CITATION:
            [states] = self.model.engine.states([prefix + generated], typing=True)
            generated.append(int(self.model.logits(states[-1]).argmax()))
            # A token can end in the middle of an accented letter.
            verdict = judge(self.model.tokenizer.decode(generated).removesuffix("\ufffd"))
            if verdict is not Verdict.UNDECIDED:
                return verdict is Verdict.CITATION
        return False
