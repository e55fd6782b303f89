"""The evidence for many questions, as flat arrays to learn from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citelsp.suggest.evidence import COLUMNS, gather
from training.ranking.drafts import Exercise

_ALWAYS_KEPT = 12
_TELLING = ("names", "phrase", "nearness")
_PROMISING = [row for row, (kind, name) in enumerate(COLUMNS) if name.endswith("best") or kind in _TELLING]


class Examples(NamedTuple):
    """A row for each candidate, those of one question together."""

    evidence: NDArray[np.float16]
    right: NDArray[np.bool_]
    stands_for: NDArray[np.float32]  # how many entries, as unpromising ones are sampled
    counts: NDArray[np.int64]  # of each question's candidates


def collect(exercises: Iterable[Exercise], seed: int) -> Examples:
    random = np.random.default_rng(seed)
    evidences, rights, weights = [], [], []
    for usage, tasks, _ in exercises:
        for question, answers in tasks:
            evidence = gather(usage, question)
            promise = np.argsort(np.argsort(-evidence[_PROMISING].sum(axis=0), kind="stable"))
            chance = np.minimum(1, _ALWAYS_KEPT / (promise + 1))
            chance[answers] = 1
            rows = np.flatnonzero((random.random(len(chance)) < chance) & usage.candidates(question))
            if len(rows):
                evidences.append(evidence[:, rows].T.astype(np.float16, order="C"))
                rights.append(np.isin(rows, answers))
                weights.append((1 / chance[rows]).astype(np.float32))
    counts = np.array([len(right) for right in rights], np.int64)
    return Examples(np.concatenate(evidences), np.concatenate(rights), np.concatenate(weights), counts)
