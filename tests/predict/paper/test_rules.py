"""Sentences are written with `[]` at each proposed place."""

import subprocess
import sys

import pytest
import spacy

from citelsp.errors import CitelspError
from citelsp.predict.paper import rules
from citelsp.predict.paper.grammar import Parser, load_parser
from citelsp.predict.paper.heuristics import with_heuristics
from citelsp.predict.results import Place, Reading
from citelsp.scoring.gold import parse_line


def places_of(marked):
    return parse_line(marked.replace("[]", "[1]"))


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        (rules.move_past_acronym, "We fit a Random Forest [] (RF).", "We fit a Random Forest (RF) []."),
        (rules.move_past_acronym, "We fit hidden [] Markov models (HMMs).", "We fit hidden Markov models (HMMs) []."),
        (rules.move_past_acronym, "Use long short-term memory [] (LSTM).", "Use long short-term memory (LSTM) []."),
        (rules.move_past_acronym, "Trees [] beat a Random Forest (RF).", None),
        (rules.move_past_acronym, "We fit a forest [] (left).", None),
        (rules.move_past_acronym, "We fit a forest [] (GPU).", None),
        (rules.move_past_acronym, "(RF) wins [] here.", None),
        (rules.drop_after_cross_reference, "The gap (Fig. [] 2) is wide [].", "The gap (Fig. 2) is wide []."),
        (rules.drop_after_cross_reference, "See Table [] 1 and Section [] 4.", "See Table 1 and Section 4."),
        (rules.drop_after_verb, "Glaciers retreat [] in warm years [].", "Glaciers retreat in warm years []."),
        (rules.drop_after_verb, "The glaciers are melting [].", "The glaciers are melting."),
        (rules.drop_after_verb_but_ing, "The glaciers are melting [].", None),
        (rules.drop_after_verb_but_ing, "The glaciers have melted [].", "The glaciers have melted."),
        (rules.move_to_end_of_noun_chunk, "We fit sparse [] linear models.", "We fit sparse linear models []."),
        (rules.move_to_end_of_noun_chunk, "We fit models [] of rivers.", None),
        (rules.keep_last_of_run, "Bees [] like [] clover [] best.", "Bees like clover [] best."),
        (rules.keep_last_of_run, "We saw bees [], wasps [] and ants [].", None),
        (rules.add_for_previous_work, "Prior studies found no effect.", "Prior studies found no effect []."),
        (rules.add_for_previous_work, "Unlike previous work, we use rain .", "Unlike previous work, we use rain [] ."),
        (rules.add_for_previous_work, "The previous workshop was short.", None),
        (rules.drop_after_preposition, "It is given by [] rules [] in [] use.", "It is given by rules [] in use."),
        (rules.add_after_upper_case_name, "We align them with MAFFT.", "We align them with MAFFT []."),
        (rules.add_after_upper_case_name, "Part XIV is NOT about X or 3D Python.", None),
    ],
)
def test_rule(rule, before, after):
    sentence = places_of(before)
    [parse] = load_parser().parse([sentence.text])
    found = rule([Place(word, 0.5) for word in sorted(sentence.places)], parse)
    assert sorted(place.word for place in found) == sorted(places_of(after or before).places)


class Proposes:
    device, tokens_computed, notice = "cpu", 7, "a stand-in"

    def __init__(self, *places):
        self.places = tuple(Place(*place) for place in places)

    def read(self, texts, *, typing=False):
        word, confidence = self.places[0] if self.places else (0, 0.01)
        return [Reading(word, confidence, bool(self.places), self.places, b"kept") for _ in texts]


def read(text, *places, departures=True):
    return with_heuristics(Proposes(*places), departures).read([text])[0]


def test_the_best_place_that_survives_wins_and_keeps_its_probability():
    reading = read("Doctors prescribe cheap generic drugs for pain.", (1, 0.6), (2, 0.4), (6, 0.3))
    assert (reading.word, reading.confidence, reading.cite, reading.summary) == (4, 0.4, True, b"kept")
    assert [place.word for place in reading.places] == [4, 6]


def test_previous_work_ranks_first_even_after_a_verb():
    reading = read("Drugs help, as previous studies have shown.", (0, 0.9))
    assert (reading.word, reading.confidence) == (6, 0.9)


def test_with_every_place_dropped_the_best_word_is_still_given():
    reading = read("Doctors prescribe drugs.", (1, 0.6))
    assert (reading.word, reading.cite, reading.places) == (1, False, ())


def test_departures_can_be_switched_off():
    assert read("We align them with MAFFT.").cite
    assert not read("We align them with MAFFT.", departures=False).cite


def test_the_wrapper_speaks_for_its_reader():
    reader = with_heuristics(Proposes())
    assert (reader.device, reader.tokens_computed, reader.notice) == ("cpu", 7, "a stand-in")


def test_a_missing_model_gives_the_command_that_installs_it(monkeypatch):
    def absent(name, **options):
        raise OSError(name)

    monkeypatch.setattr(spacy, "load", absent)
    with pytest.raises(CitelspError, match="-m spacy download en_core_web_sm"):
        Parser()


def test_missing_spacy_gives_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(CitelspError, match="pip install"):
        Parser()


def test_spacy_is_imported_only_for_use():
    code = "import sys, citelsp.predict.paper.heuristics; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
