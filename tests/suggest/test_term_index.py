import numpy as np
import pytest

from citelsp.suggest.term_index import Table, TermIndex

NO_RARITY = Table(np.empty(0, np.int64), np.empty(0, np.float32), 1.0)


def ask(method, ids, weights=None):
    return method(np.array(ids, np.int64), np.array([weights or [1] * len(ids)], np.float32))[0]


def test_it_agrees_with_the_dense_calculation():
    random = np.random.default_rng(0)
    texts = [random.integers(0, 30, random.integers(0, 9)).tolist() for _ in range(20)]
    holds = np.array([[term in text for term in range(30)] for text in texts])
    importance = np.sqrt(np.log(25 / np.maximum(holds.sum(axis=0), 1)) / np.log(25))
    weights = random.random(30)
    dense, question = holds * importance, weights * importance
    index = TermIndex.of_lists(texts, NO_RARITY)
    cosines = dense @ question / np.sqrt((dense**2).sum(axis=1) + 0.3) / np.sqrt(question @ question + 0.1)
    assert ask(index.cosines, range(30), weights.tolist()) == pytest.approx(cosines, abs=1e-5)
    assert ask(index.strongest, range(30), weights.tolist()) == pytest.approx((dense * question).max(axis=1), abs=1e-5)


def test_a_term_that_is_common_in_papers_counts_for_less():
    rarity = Table(np.array([1]), np.array([0.2], np.float32), 1.0)
    common, rare = ask(TermIndex.of_lists([[1], [2]], rarity).cosines, [1, 2])
    assert 0 < common < rare


def test_nothing_on_either_side_matches_nothing():
    assert ask(TermIndex.of_lists([[1], []], NO_RARITY).cosines, []).tolist() == [0, 0]
    assert ask(TermIndex.of_lists([[], []], NO_RARITY).strongest, [1]).tolist() == [0, 0]
    assert ask(TermIndex.of_lists([], NO_RARITY).cosines, [1]).tolist() == []
