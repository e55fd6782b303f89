from math import inf

from citelsp.predict.default.mentions import Mentions
from citelsp.prose.parsing import parse


def test_distances_count_sentences_back_to_the_latest_mention_and_citation():
    source = r"We use BWA. We ran BWA~\cite{a}. So is STAR. It is BWA. It is BWA~\cite{a}. So is STAR. It is BWA."
    mentions = Mentions(parse(source, "latex").sentences, [])
    assert mentions.sentence.tolist() == [0, 1, 2, 3, 4, 5, 6]
    assert mentions.since_mention.tolist() == [inf, 1, inf, 2, 1, 3, 2]
    assert mentions.since_citation.tolist() == [inf, inf, inf, 2, 3, inf, 2]


def test_a_text_without_terms_has_no_mentions():
    mentions = Mentions(parse("It is so.", "latex").sentences, [])
    assert mentions.since_citation.tolist() == []
