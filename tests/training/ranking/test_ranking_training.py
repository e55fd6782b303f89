from dataclasses import replace
from random import Random

import numpy as np

from citelsp.prose.paragraph import lone_sentence
from citelsp.prose.sentence import Citation, Span
from citelsp.reference import Reference
from citelsp.suggest.weights import load_weights
from tests.review.fake_models import CapitalsModel
from training.corpora.papers import Paper
from training.ranking.examples import collect
from training.ranking.fitting import fit
from training.ranking.gate import gate_table, trials
from training.ranking.measuring import Tally
from training.ranking.train import exercises


def paper(number):
    """Each sentence shares one made-up word with the title that it cites."""
    random = Random(number)
    words = ["".join(random.choices("bcdfghklmnprt", k=7)) for _ in range(15)]
    sentences = []
    for key, word in enumerate(words):
        sentence = lone_sentence(f"Earlier studies describe {word}.")
        citation = Citation(0, 0, (f"r{key}",), "cite", Span(0, 0), word=3)
        sentences.append(sentence._replace(wording=replace(sentence.wording, citations=(citation,), cited=True)))
    references = (Reference(f"r{key}", f"Notes on {word}", ("Li",), "2001") for key, word in enumerate(words))
    return Paper(str(number), "life-sciences", tuple(sentences), tuple(references))


def drafts(papers, count):
    return exercises(papers, papers, load_weights().rarity, count, seed=0, scraps=1)


def test_an_answer_is_the_entry_that_the_sentence_cited_and_is_gone_from_the_evidence():
    answered = missing = 0
    for usage, tasks, _ in drafts([paper(number) for number in range(4)], 12):
        for question, answers in tasks:
            missing += not answers
            for row in answers:
                answered += 1
                assert usage.entries.references[row].title.split()[-1] in question.sentence.text
                assert usage.times_cited[row] == 0
    assert answered > missing > 0


def test_training_is_seeded_and_learns_what_carries_over_to_other_papers(tmp_path):
    examples = collect(drafts([paper(number) for number in range(8)], 24), seed=0)
    first, second = (fit(examples, load_weights().rarity, epochs=30, seed=0) for _ in range(2))
    assert np.array_equal(first.hidden, second.hidden)
    first.save(tmp_path / "ranker")
    tally = Tally()
    for usage, tasks, _ in drafts([paper(number) for number in range(20, 24)], 4):
        for question, answers in tasks:
            tally.add(load_weights(tmp_path / "ranker"), usage, question, answers)
    assert tally.among(1) > 0.9


def test_the_gate_counts_first_fixes_at_both_places():
    found = list(trials(load_weights(), drafts([paper(number) for number in range(3)], 3), CapitalsModel().predictor()))
    assert {way for way, _, _ in found} == {"the author's place", "the model's place"}
    assert np.mean([right for _, _, right in found]) > 0.9
    assert "| 0.85 | 50% of 67% |" in gate_table({"all": [(0.9, True), (0.86, False), (0.3, True)]})
