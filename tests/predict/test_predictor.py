"""With the shipped model."""

import subprocess
import sys

import pytest

from citelsp.formats.latex import LATEX
from citelsp.predict.default import summary
from citelsp.predict.default.evidence import gather
from citelsp.predict.names_and_claims import what_needs_support
from citelsp.predict.predictor import Predictor
from citelsp.prose.paragraph import lone_sentence

EARLIER_WORK = "Previous studies have shown that sleep deprivation impairs memory consolidation in rodents."
NAME = "We train all of our models with the Adam optimizer for 40 epochs."
OWN_RESULT = "Table 2 shows that our error falls as we add more recorders."


@pytest.fixture(scope="module")
def predictor():
    return Predictor(cache=False)


def predict(predictor, source, index=-1):
    sentences = LATEX.parse(source).sentences
    return predictor.predict(sentences, [index % len(sentences)])[0]


def test_claims_and_names_are_flagged_at_their_place_and_own_results_are_not(predictor):
    claim, name, own = (predictor.predict([lone_sentence(text)], [0])[0] for text in (EARLIER_WORK, NAME, OWN_RESULT))
    assert [predictor.flags(prediction, None) for prediction in (claim, name, own)] == [True, True, False]
    assert (EARLIER_WORK.split()[claim.word], claim.need) == ("rodents.", "earlier-work")
    assert (NAME.split()[name.word], name.need) in {("Adam", "name"), ("optimizer", "name")}
    assert predictor.flags(own, threshold=0)


def test_sensitivities_are_in_order(predictor):
    low, medium, high = map(predictor.threshold_for, ("low", "medium", "high"))
    assert 1 > low > medium > high > 0


def test_a_name_that_was_cited_at_its_first_mention_is_not_asked_for_again(predictor):
    opening = "We compare optimisers on the CIFAR benchmark~\\cite{c}.\n\nOur first choice is %s~\\cite{a}.\n\n"
    again, new = (predict(predictor, opening % first + NAME) for first in ("Adam", "Lion"))
    assert (predictor.flags(again, None), predictor.flags(new, None)) == (False, True)


def test_each_name_in_a_list_gets_a_place(predictor):
    text = "Pre-trained language models such as BERT, RoBERTa and XLNet have achieved great success."
    prediction = predict(predictor, text)
    places = {text.split()[word].strip(",") for word in (prediction.word, *prediction.also)}
    assert places == {"BERT", "RoBERTa", "XLNet"}
    assert prediction.chance_after(5) > 0.5 > prediction.chance_after(4)


def test_in_a_cited_sentence_only_a_name_left_uncited_is_found(predictor):
    source = r"Pre-trained language models such as BERT~\cite{a}, RoBERTa%s and XLNet~\cite{c} have been successful."
    left_out, complete = predict(predictor, source % ""), predict(predictor, source % r"~\cite{b}")
    assert (left_out.word, predictor.flags(left_out, None)) == (6, True)
    assert not predictor.flags(complete, None)


def test_unchanged_sentences_cost_nothing_and_an_appended_word_only_its_tokens(predictor):
    beginning = "The survey of the northern marshes, which took the whole of one long and very wet summer, found"
    predictor.read([beginning, NAME], typing=True)
    before = predictor.tokens_computed
    predictor.read([beginning, NAME])
    assert predictor.tokens_computed == before
    predictor.read([f"{beginning} nothing."], typing=True)
    assert predictor.tokens_computed == before + 2


def test_typed_and_batched_sentences_read_alike(predictor):
    reader, words = predictor.load(), EARLIER_WORK.split()
    prefixes = [" ".join(words[:count]) for count in range(1, len(words) + 1)]
    typed = [reader.read([prefix], typing=True)[0].confidence for prefix in prefixes]
    assert typed == pytest.approx([reading.confidence for reading in reader.read(prefixes)], abs=0.02)


@pytest.mark.parametrize("text", ["word " * 1500 + "end.", "A", "é😀 \ud800 <|endoftext|> x", "x" * 9000])
def test_odd_sentences_get_a_place_among_their_words(predictor, text):
    (prediction,) = predictor.predict([lone_sentence(text)], [0])
    assert 0 <= prediction.word < len(text.split())
    assert 0 <= prediction.confidence <= 1


@pytest.mark.parametrize(("text", "is_new"), [("We fit it with lme4", True), ("We fit it to rainfall", False)])
def test_what_the_authors_used_is_a_new_name_even_in_lower_case(predictor, text, is_new):
    evidence = gather([lone_sentence(text)], dict(enumerate(predictor.read([text]))), [0])
    (candidate,) = (evidence.summaries[0, summary.WORDS] == 4).nonzero()[0]
    assert evidence.is_new_name[0, candidate] == is_new


def test_a_footnote_does_not_part_the_sentences_around_it(predictor):
    first, note = r"Sleep aids memory~\cite{a}.", "The mice were kept in pairs."
    inside = LATEX.parse(rf"{first}\footnote{{{note}}} {EARLIER_WORK}").sentences
    after = [inside[0], inside[2], inside[1]]
    assert [sentence.text for sentence in after[1:]] == [EARLIER_WORK, note]
    assert predictor.predict(inside, [2, 1]) == predictor.predict(after, [1, 2])


def test_a_second_run_reads_from_the_disk_without_torch():
    script = (
        "import sys; from citelsp.predict.predictor import Predictor;"
        "from citelsp.prose.paragraph import lone_sentence;"
        f"print(Predictor().predict([lone_sentence({NAME!r})], [0]), 'torch' in sys.modules)"
    )
    first, second = (subprocess.check_output([sys.executable, "-c", script], text=True).split() for _ in range(2))
    assert (first[:-1], first[-1], second[-1]) == (second[:-1], "True", "False")


@pytest.mark.parametrize(
    ("text", "word", "need"),
    [
        ("We evaluate on the SQuAD dataset.", 5, "name"),
        ("Several methods have been proposed for this.", 6, "earlier-work"),
        ("Wheat yields have stalled in France.", 5, "claim"),
        ("We then apply early stopping.", 4, None),
    ],
)
def test_what_needs_support(text, word, need):
    assert what_needs_support(text, word) == need


def test_more_sentences_than_memory_holds_are_read_whole_and_the_oldest_are_dropped(predictor):
    texts = [f"Sea ice has shrunk since {year}." for year in range(1990, 1995)]
    cramped = Predictor(cache=False, most_in_memory=2)
    expected = [reading.confidence for reading in predictor.read(texts)]
    assert [reading.confidence for reading in cramped.read(texts)] == pytest.approx(expected, abs=1e-4)
    assert cramped.unread(texts) == texts[:3]
