"""How well the ranker does on questions with known answers: as a whole, without each kind of evidence, and in trust."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from citelsp.suggest.evidence import COLUMNS, KINDS, gather
from citelsp.suggest.ranker import rank
from citelsp.suggest.usage import Question, Usage
from citelsp.suggest.weights import Weights

EVERYTHING = "all the evidence"
_LETTERS_ALONE = "letter runs of the title alone"
_LETTERS = COLUMNS.index(("title", "letters"))
_WITHOUT = {EVERYTHING: np.ones(len(COLUMNS), np.float32)} | {
    f"without {kind}": np.array([other != kind for other, _ in COLUMNS], np.float32) for kind in KINDS
}


class Outcome(NamedTuple):
    score: float  # of the first entry
    first_is_right: bool
    among_three: bool
    has_fixes: bool
    among_fixes: bool
    is_sure: bool


@dataclass
class Tally:
    # For each variant of the ranker, the rank from 0 of the author's best key, in the questions that have one.
    ranks: dict[str, list[int]] = field(default_factory=dict)
    outcomes: list[Outcome] = field(default_factory=list)

    def add(self, weights: Weights, usage: Usage, question: Question, answers: Sequence[int]) -> None:
        best = list(islice(rank(weights, usage, question), 5))
        fixes = [candidate.row for candidate in best if candidate.fits][:3]
        right = [candidate.row in answers for candidate in best]
        fixed = any(row in answers for row in fixes)
        self.outcomes.append(Outcome(best[0].chance, right[0], any(right[:3]), bool(fixes), fixed, best[0].sure))
        if not answers:
            return
        evidence, allowed = gather(usage, question), usage.candidates(question)
        scores = {name: weights.chances(evidence * kept[:, None], allowed) for name, kept in _WITHOUT.items()}
        for name, score in (scores | {_LETTERS_ALONE: evidence[_LETTERS]}).items():
            order = np.argsort(-score, kind="stable")
            self.ranks.setdefault(name, []).append(int(np.isin(order, answers).argmax()))

    def among(self, count: int, variant: str = EVERYTHING) -> float:
        return float(np.mean(np.array(self.ranks[variant]) < count))


def evidence_table(tallies: Sequence[Tally]) -> str:
    """The mean over the tallies, each counting alike."""
    lines = ["| evidence | first | among five |", "| --- | --- | --- |"]
    for variant in tallies[0].ranks:
        first, five = (np.mean([tally.among(count, variant) for tally in tallies]) for count in (1, 5))
        lines.append(f"| {variant} | {first:.1%} | {five:.1%} |")
    return "\n".join(lines)


def trust_table(tallies: Iterable[Tally]) -> str:
    """Whether the score means what it says, and what the quick fixes are worth. All questions count alike."""
    scores, right, three, offered, fixed, sure = np.array([one for tally in tallies for one in tally.outcomes]).T
    lines = ["| best score | share of places | mean score | first is right | one of three is |", "| --- " * 5 + "|"]
    for low, high in ((0, 0.1), (0.1, 0.2), (0.2, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 1)):
        if (within := (scores > low) & (scores <= high)).any():
            shares = f"{within.mean():.0%} | {scores[within].mean():.0%} | {right[within].mean():.0%}"
            lines.append(f"| {low} to {high} | {shares} | {three[within].mean():.0%} |")
    precision = fixed.sum() / max(offered.sum(), 1)
    lines.append(
        f"\nA reference is offered at {offered.mean():.0%} of places; "
        f"the author's is among the fixes at {precision:.0%} of those. "
        f"A key comes first at {sure.mean():.0%} of the {len(sure)} places, "
        f"and is the author's at {(right * sure).sum() / max(sure.sum(), 1):.1%} of those."
    )
    return "\n".join(lines)
