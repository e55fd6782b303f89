from math import inf

from citelsp.formats.latex import LATEX
from citelsp.predict.default.mentions import Mentions


def test_distances_count_sentences_back_to_the_latest_mention_and_citation():
    source = r"We use BWA. We ran BWA~\cite{a}. So is STAR. It is BWA. It is BWA~\cite{a}. So is STAR. It is BWA."
    mentions = Mentions(LATEX.parse(source).sentences, [])
    assert mentions.sentence.tolist() == [0, 1, 2, 3, 4, 5, 6]
    assert mentions.since_mention.tolist() == [inf, 1, inf, 2, 1, 3, 2]
    assert mentions.since_citation.tolist() == [inf, inf, inf, 2, 3, inf, 2]


def test_a_text_without_terms_has_no_mentions():
    mentions = Mentions(LATEX.parse("It is so.").sentences, [])
    assert mentions.since_citation.tolist() == []
