from citelsp.formats.latex import LATEX
from citelsp.scoring.lifting import lift

ASIDES = " ".join(rf"Alloy number {n} resists rust~\citep{{key{n}}}." for n in range(9))
KEPT = r"As shown in \cite{a}, tin does not rust. Zinc rusts slowly in air~\cite{TODO}. Gold stays bright for ever."


def test_a_seeded_share_of_the_asides_is_lifted_without_trace():
    sentences = LATEX.parse(f"{ASIDES} {KEPT}").sentences
    draft, lifted = lift(sentences, 1 / 3, seed=4)
    assert len(lifted) == 3
    assert lifted == lift(sentences, 1 / 3, seed=4)[1] != lift(sentences, 1 / 3, seed=5)[1]
    for index, (citation,) in lifted.items():
        assert (citation.keys, citation.word) == ((f"key{index}",), 4)
        assert (draft[index].cited, draft[index].keys, draft[index].text) == (False, (), sentences[index].text)


def test_grammatical_and_unfinished_citations_stay():
    assert lift(LATEX.parse(KEPT).sentences, 1, seed=0)[1] == {}
