"""The metrics of Buscaldi et al. 2024, section 6.2.

Coarse: does the sentence need a citation? Fine: which whitespace-separated word does it follow?
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citelsp.scoring.gold import GoldSentence

# The word that a method puts its one citation after, or None where it gives none.
Answer = int | None

RESAMPLES = 2000


class Estimate(NamedTuple):
    """A share from 0 to 1, and its 95% bootstrap interval."""

    value: float
    low: float
    high: float


class Metrics(NamedTuple):
    precision: Estimate
    recall: Estimate
    f1: Estimate


class Scores(NamedTuple):
    coarse: Metrics
    fine: Metrics


def score(
    gold: Sequence[GoldSentence], answers: Sequence[Answer], *, resamples: int = RESAMPLES, seed: int = 0
) -> Scores:
    """Score one answer for each sentence. With `resamples=0` each interval is the value itself, which is quick.

    A ratio with nothing to count, such as recall where no sentence is marked, is 0.
    """
    rows = [_counts(sentence, answer) for sentence, answer in zip(gold, answers, strict=True)]
    counts = np.array(rows, dtype=np.int64).reshape(-1, 6)
    totals = counts.sum(axis=0, keepdims=True)
    drawn = _resampled_totals(counts, resamples, seed) if resamples and rows else totals
    return Scores(_metrics(totals[:, :3], drawn[:, :3]), _metrics(totals[:, 3:], drawn[:, 3:]))


def trivial_answers(gold: Sequence[GoldSentence]) -> list[Answer]:
    """The baseline to beat: a citation at every sentence's end."""
    return [len(sentence.text.split()) - 1 for sentence in gold]


def _counts(sentence: GoldSentence, answer: Answer) -> tuple[int, ...]:
    """True positives, positives given and positives wanted: coarse, then fine."""
    given, wanted = answer is not None, bool(sentence.places)
    return given and wanted, given, wanted, answer in sentence.places, given, len(sentence.places)


def _resampled_totals(counts: NDArray[np.int64], resamples: int, seed: int) -> NDArray[np.int64]:
    """Draw sentences with replacement. There are few distinct rows, so this costs the same for any number."""
    kinds, frequencies = np.unique(counts, axis=0, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(len(counts), frequencies / len(counts), size=resamples)
    return draws @ kinds


def _metrics(totals: NDArray[np.int64], drawn: NDArray[np.int64]) -> Metrics:
    values = _ratios(totals)[:, 0]
    lows, highs = np.percentile(_ratios(drawn), [2.5, 97.5], axis=1)
    return Metrics(*(Estimate(*map(float, estimate)) for estimate in zip(values, lows, highs, strict=True)))


def _ratios(totals: NDArray[np.int64]) -> NDArray[np.float64]:
    """Precision, recall and F1, a row each."""
    right, given, wanted = totals.T
    return np.array([right, right, 2 * right], dtype=np.float64) / np.maximum([given, wanted, given + wanted], 1)
