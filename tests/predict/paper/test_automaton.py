import pytest

from citelsp.predict.paper.automaton import Verdict, judge

CITATIONS = [
    " [7]",
    " [Okafor]",
    " (Okafor, 2004)",
    " (Okafor, Lind and Mäkelä, 2004)",
    " (Okafor, Lind et al. 2004)",
    " (Okafor, Lind & O'Neil, 2004)",
    " [3, 11-14]",
    " (Okafor et al., 2004b;",
]


@pytest.mark.parametrize("text", CITATIONS)
def test_a_citation_is_undecided_until_its_last_character(text):
    assert {judge(text[:end]) for end in range(len(text))} == {Verdict.UNDECIDED}
    assert judge(text) is Verdict.CITATION


def test_what_follows_a_citation_does_not_matter():
    assert judge(" [7]. We") is Verdict.CITATION


@pytest.mark.parametrize(
    "text",
    [
        " [sic",
        " []",
        " [0.5",
        " (see",
        " (2004",
        " (RF)",
        " (Table 2",
        " (Okafor, 12",
        " (Okafor, 20045",
        " the",
        " [\n",
    ],
)
def test_other_brackets_are_refused_as_soon_as_that_is_clear(text):
    assert judge(text) is Verdict.OTHER
