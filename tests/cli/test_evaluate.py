import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("keyword_model")

GOLD = "We dated the moss [1], then left.\nThe lichen is slow to grow [1].\nWe saw a fern.\nWe left.\nIt rained [1].\n"


def test_predictions_come_in_order_with_a_word_even_without_a_citation(citelsp, write):
    write("gold.txt", GOLD)
    assert citelsp("eval", "--gold", "gold.txt", "--predictions", "out.jsonl").status == 0
    assert [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()] == [
        {"cite": True, "word": 3, "confidence": 0.9},
        {"cite": True, "word": 1, "confidence": 0.6},
        {"cite": True, "word": 3, "confidence": 0.3},
        {"cite": False, "word": 1, "confidence": 0.05},
        {"cite": False, "word": 1, "confidence": 0.05},
    ]


def test_the_table_has_both_tasks_beside_the_baseline(citelsp, write):
    write("gold.txt", GOLD)
    lines = citelsp("eval", "--gold", "gold.txt").out.splitlines()
    assert lines[0] == "5 sentences: 3 marked, 3 flagged."
    assert [line.split()[-6::2] for line in lines if line.startswith("  ")] == [
        ["66.7", "66.7", "66.7"],
        ["60.0", "100.0", "75.0"],
        ["33.3", "33.3", "33.3"],
        ["40.0", "66.7", "50.0"],
    ]


def test_a_sensitivity_measures_what_check_would_flag(citelsp, write):
    write("gold.txt", GOLD)
    write("citelsp.toml", "threshold = 1")
    assert citelsp("eval", "--gold", "gold.txt", "--format", "json").json["flagged"] == 3
    result = citelsp("eval", "--gold", "gold.txt", "--format", "json", "--sensitivity", "medium").json
    assert (result["flagged"], result["scores"]["coarse"]["f1"]["value"]) == (2, 0.8)


def test_a_file_without_marks_is_valid(citelsp, write):
    write("gold.txt", GOLD.replace(" [1]", ""))
    outcome = citelsp("eval", "--gold", "gold.txt", "--predictions", "out.jsonl")
    assert (outcome.status, len(Path("out.jsonl").read_text().splitlines())) == (0, 5)
    assert outcome.out.startswith("5 sentences: 0 marked, 3 flagged.")


def test_predictions_never_overwrite_the_gold_file(citelsp, write):
    path = write("gold.txt", GOLD)
    assert citelsp("eval", "--gold", "gold.txt", "--predictions", path).status == 2
    assert path.read_text() == GOLD


def test_without_gold_it_takes_the_downloaded_standard(citelsp, write, monkeypatch):
    monkeypatch.setattr("citelsp.cli.commands.evaluate_gold.download_gold", lambda _: write("fetched.txt", GOLD))
    assert citelsp("eval").out.startswith("5 sentences")


def test_a_stand_in_is_named_beside_its_results(citelsp, write, keyword_model, monkeypatch):
    write("gold.txt", GOLD)
    monkeypatch.setattr(keyword_model, "notice", "A stand-in made these.")
    outcome = citelsp("eval", "--gold", "gold.txt")
    assert "stand-in" in outcome.out and "stand-in" in outcome.err


def test_a_manuscript_is_measured_without_being_changed(citelsp, write):
    source = "".join(f"Wall {n} is covered with moss~\\cite{{moss}}. We left at hour {n} again.\n\n" for n in range(30))
    path = write("a.tex", source)
    write("a.bib", "@article{moss, title={Moss on Walls}}")
    result = citelsp("eval", "--manuscript", "a.tex", "--format", "json").json
    assert result["asked_again"]["total"] in range(5, 16)
    values = {name: share["value"] for name, share in result.items() if name != "notice"}
    assert values == {"asked_again": 1, "others_flagged": 0, "exact_place": 1, "key_first": 1, "key_among_five": 1}
    assert "other sentences flagged             0%  (0 of 30)" in citelsp("eval", "--manuscript", "a.tex").out
    assert path.read_text() == source


def test_a_manuscript_without_citations_says_so(citelsp, write):
    write("a.tex", "The wall is covered with moss.")
    outcome = citelsp("eval", "--manuscript", "a.tex")
    assert outcome.status == 0 and outcome.out.startswith("There is no citation to lift out")
