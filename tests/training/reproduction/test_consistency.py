import pytest
from scipy import stats

from training.reproduction.consistency import among, chi_square, cochran_q


def test_for_two_raters_cochran_is_mcnemar():
    one = [0] * 9 + [None] * 2 + [0] * 5
    other = [None] * 9 + [0] * 2 + [3] * 5
    assert cochran_q([one, other]) == pytest.approx(stats.chi2.sf((9 - 2) ** 2 / (9 + 2), 1))


def test_cochran_for_three_raters():
    # Column totals 4, 2, 1 and row totals 3, 2, 1, 1: Q = 2 * (3 * 21 - 49) / (3 * 7 - 15).
    raters = [[0, 0, 0, 0], [0, 0, None, None], [0, None, None, None]]
    assert cochran_q(raters) == pytest.approx(stats.chi2.sf(28 / 6, 2))


def test_chi_square_counts_only_sentences_that_someone_cites():
    gold = [1] * 10 + [None] * 50
    good, poor = [1] * 8 + [None] * 52, [1] * 2 + [2] * 8 + [None] * 50
    assert chi_square([(good, gold), (poor, gold)]) == pytest.approx(stats.chi2.sf(7.2, 1))


@pytest.mark.parametrize("answers", [[1, None, 4], [None, None]])
def test_identical_raters_do_not_differ(answers):
    assert among([answers] * 3) == (1.0, 1.0)
