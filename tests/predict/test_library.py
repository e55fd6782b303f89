import pytest

from citelsp.predict.library import Library
from citelsp.reference import Reference

ENTRIES = [
    Reference("hu", "LoRA: Low-Rank Adaptation of Large Language Models", ("Hu", "Shen")),
    Reference("bates", "Fitting Linear Mixed-Effects Models Using lme4", ("Bates",)),
    Reference("otsu", "A Threshold Selection Method from Gray-Level Histograms", ("Otsu",)),
    Reference("otsu79", "A threshold selection method from gray-level histograms", ("Otsu",)),
]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("We tune it with LoRA, as usual.", {(0, 4)}),
        ("I fitted them in R with lme4.", {(1, 6)}),
        ("Cells were found by Otsu's method.", {(2, 4)}),
        ("The method has large effects.", set()),
    ],
)
def test_a_name_finds_its_entry_by_title_or_author_and_a_common_word_does_not(text, named):
    (matches,) = Library(ENTRIES).matches([text])
    assert {(entry, word) for entry, word, _, sureness in matches.tolist() if sureness} == named


def test_a_work_under_two_keys_is_cited_if_either_is():
    assert Library(ENTRIES).among({"otsu79", "unknown"}).tolist() == [False, False, True, False]
