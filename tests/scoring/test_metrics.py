import math

import pytest

from citelsp.scoring.gold import parse_line, read_gold
from citelsp.scoring.metrics import score, trivial_answers


def values(metrics):
    return pytest.approx([estimate.value for estimate in metrics])


def test_a_wrong_place_is_right_coarsely_and_doubly_wrong_finely():
    gold = [parse_line(line) for line in ["a b [1].", "a [1] b.", "a [1] b [1].", "a b.", "a b.", "a b [1]."]]
    scores = score(gold, [1, 1, 0, 0, None, None])
    assert values(scores.coarse) == [3 / 4, 3 / 4, 3 / 4]
    assert values(scores.fine) == [2 / 4, 2 / 5, 4 / 9]


def test_nothing_to_count_scores_zero():
    assert score([parse_line("a b.")], [None]).coarse.f1 == (0, 0, 0)
    assert score([], []).fine.recall == (0, 0, 0)


def test_the_interval_is_seeded_and_as_wide_as_theory_says():
    gold, answers = [parse_line("a [1].")] * 400, [0, None] * 200
    recall = score(gold, answers).coarse.recall
    margin = 1.96 * math.sqrt(0.25 / 400)
    assert recall == pytest.approx((0.5, 0.5 - margin, 0.5 + margin), abs=0.006)
    assert recall == score(gold, answers).coarse.recall
    assert score(gold, answers, resamples=0).coarse.recall == (0.5, 0.5, 0.5)


def test_the_trivial_baseline_on_the_gold_standard(shared_data):
    gold = read_gold(shared_data / "paper/GS.txt")
    scores = score(gold, trivial_answers(gold))
    assert (len(gold), round(scores.coarse.f1.value, 3), round(scores.fine.f1.value, 3)) == (133, 0.683, 0.356)
