import pytest

from citelsp.scoring.gold import GoldSentence
from training.reproduction import published
from training.reproduction.experiments import Results, Run, _rule_sets
from training.reproduction.intents import Intents
from training.reproduction.report import fill, render

GOLD = [GoldSentence(f"Sentence number {n}.", frozenset({2} if n < 4 else ())) for n in range(8)]
# Three of the four cited sentences, two of them at the right word, and no other.
RUN = Run([2, 2, 0] + [None] * 5)
INTENTS = Intents(["Uses", "Uses", "Background", "Background"], "some/classifier")


@pytest.fixture
def results():
    methods = {name: RUN for name in [*published.METHODS, "default"] if "Scientist" not in name}
    methods["gm-arxiv-h"] = Run([None] * 8, "**stand-in**")
    return Results(GOLD, methods, {4: RUN, 5: RUN}, [(5, RUN)], {"none": Run([None] * 8), "some": RUN})


def test_tables_hold_what_was_measured_and_say_what_was_not(results, tmp_path):
    doc = tmp_path / "doc.md"
    doc.write_text("Before.\n<!-- sizes-fine -->\nstale\n<!-- /sizes-fine -->\nAfter.\n")
    render(results, doc, [], INTENTS)
    text = doc.read_text()
    coarse, fine = (line for line in text.splitlines() if line.startswith("| gm-s2orc |"))
    assert [cell.split()[0] for cell in coarse.split(" | ")[1:4]] == ["100.0", "75.0", "85.7"]
    assert [cell.split()[0] for cell in fine.split(" | ")[1:4]] == ["66.7", "50.0", "57.1"]
    assert "| 43 | not run |  |  | 49.2 / 50.7 / 50.0 |\n<!-- /sizes-fine -->\nAfter." in text
    assert "stale" not in text
    assert "| gm-s2orc-h | Uses | 2 | 100.0 (100–100) | 100.0 (100–100) | 13 / 84.6 / 69.2 |" in text
    assert "model-labelled" in text
    assert all("stand-in" in line for line in text.splitlines() if "gm-arxiv-h" in line)
    assert "stand-in" in (tmp_path / "images/reproduction-methods.svg").read_text()


def test_annotators_files_add_the_papers_own_test(results, tmp_path):
    annotator = {sentence.text: sentence.places for sentence in GOLD}
    render(results, tmp_path / "doc.md", [annotator] * 3, INTENTS)
    text = (tmp_path / "doc.md").read_text()
    assert "| the annotators alone | 1 | 1 |" in text
    assert "| with gm-arxiv-h (**stand-in**) | 0.0074 |" in text


def test_filling_twice_changes_nothing():
    once = fill("Text.\n", {"table": r"a \1 b"})
    assert fill(once, {"table": r"a \1 b"}) == once


def test_each_departure_is_measured_beside_all_six_heuristics():
    sets = {name: [rule.__name__ for rule in rules] for name, rules in _rule_sets().items()}
    assert set(sets["the six and `drop_after_preposition`"]) == {*sets["the paper's six"], "drop_after_preposition"}
    assert set(sets["the six and `drop_after_verb_but_ing`"]) - set(sets["the paper's six"]) == {
        "drop_after_verb_but_ing"
    }
    assert "drop_after_verb" not in sets["the six and `drop_after_verb_but_ing`"]
