"""A place in a manuscript becomes its bibliography in order."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from citelsp.reference import Reference
from citelsp.suggest.evidence import gather
from citelsp.suggest.hints import support
from citelsp.suggest.reasons import circumstances, textual_reasons
from citelsp.suggest.usage import Question, Usage
from citelsp.suggest.weights import Weights

# The least chances at which the best entry, and then those after it, are worth a quick fix.
# On the development split, 0.3 is where the author's entry is among the first three more often than not.
BEST_FITS = 0.3
NEXT_FITS = 0.1
# The least at which its fix goes before the empty citation. `python -m training.ranking.gate` shows why.
SURE = 0.85
# A key from another mention of the name, where the ranker is not sure of it by itself, is right about half the time.
_GIVEN_KEY = 0.5
_NOTED = 4  # the support from which a hint is what ties an entry to the place
_EXPLAINED = 10
_MOST_REASONS = 3


class Candidate(NamedTuple):
    row: int
    reference: Reference
    chance: float
    fits: bool
    sure: bool
    reason: str  # given for the first few only


def rank(weights: Weights, usage: Usage, question: Question) -> Iterator[Candidate]:
    """Every entry, best first."""
    evidence = gather(usage, question)
    given = usage.entries.row(question.hint) if question.hint else None
    noted = support(usage.entries, question.hint if given is None else "")
    chances = weights.chances(evidence, usage.candidates(question), noted)
    if given is not None:
        own = max(float(chances[given]), _GIVEN_KEY)
        chances = np.minimum(chances, 0.99 * own)
        chances[given] = own
    order = np.argsort(-chances, kind="stable")
    for place, (row, chance) in enumerate(zip(order.tolist(), chances[order].tolist(), strict=True)):
        fits, reason = False, ""
        if place < _EXPLAINED:
            reasons, telling = textual_reasons(usage, question, row, evidence[:, row])
            if noted[row] >= _NOTED:
                reasons, telling = ["as your reminder says", *reasons], True
            # However few the alternatives, an entry that has little to do with the sentence is not offered.
            fits = (telling or row == given) and chance >= NEXT_FITS and float(chances[order[0]]) >= BEST_FITS
            reason = "; ".join([*reasons, *circumstances(usage, row, evidence[:, row])][:_MOST_REASONS])
        yield Candidate(row, usage.entries.references[row], chance, fits, fits and not place and chance >= SURE, reason)
