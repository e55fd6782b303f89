"""The tests of the paper's Table 9. A rater's answer to a sentence is the word that a citation follows, or None."""

from collections.abc import Sequence
from itertools import combinations

from scipy import stats

Answers = Sequence[int | None]


def cochran_q(raters: Sequence[Answers]) -> float:
    """The p-value of the raters' all citing equally often."""
    cites = [[answer is not None for answer in rater] for rater in raters]
    count, by_rater = len(raters), [sum(rater) for rater in cites]
    spread = sum(votes * (count - votes) for votes in map(sum, zip(*cites, strict=True)))
    if not spread:
        return 1.0
    statistic = (count - 1) * (count * sum(total**2 for total in by_rater) - sum(by_rater) ** 2) / spread
    return float(stats.chi2.sf(statistic, count - 1))


def chi_square(pairs: Sequence[tuple[Answers, Answers]]) -> float:
    """The p-value of every pair's agreeing on the place equally often, where either of the two cites."""
    table = []
    for one, other in pairs:
        judged = [mine == theirs for mine, theirs in zip(one, other, strict=True) if (mine, theirs) != (None, None)]
        if judged:
            table.append([sum(judged), len(judged) - sum(judged)])
    if len(table) < 2 or not all(map(any, zip(*table, strict=True))):
        return 1.0
    return float(stats.chi2_contingency(table, correction=False).pvalue)


def among(raters: Sequence[Answers]) -> tuple[float, float]:
    """Both p-values, coarse and fine, for one group of raters."""
    return cochran_q(raters), chi_square(list(combinations(raters, 2)))
