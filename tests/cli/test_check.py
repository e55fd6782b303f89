import zipfile
from pathlib import Path

import pytest

from citelsp.project.dismissals import sentence_id

pytestmark = pytest.mark.usefixtures("keyword_model", "paper")


def places(outcome, kind="findings"):
    return [(entry["path"], entry["line"], entry["column"]) for entry in outcome.json[kind]]


def test_json_gives_each_place_with_its_fix_and_references(citelsp, fitting_references):
    outcome = citelsp("check", "main.tex", "--format", "json")
    assert (outcome.status, outcome.err) == (1, "")
    assert places(outcome) == [("main.tex", 4, 34), ("methods.tex", 3, 22)]
    empty = {"path": "methods.tex", "line": 3, "column": 22, "end_line": 3, "end_column": 22, "text": "~\\citep{}"}
    assert {"title": "Insert an empty citation", "edits": [empty]} in outcome.json["findings"][1]["fixes"]
    assert outcome.json["findings"][1] | {"fixes": []} == {
        "code": "citation-needed",
        "id": sentence_id("We measured the age of each sample of moss."),
        "section": "Methods",
        "path": "methods.tex",
        "line": 3,
        "column": 22,
        "confidence": 0.9,
        "message": "Citation needed.",
        "sentence": "We measured the age of each sample of moss.",
        "insert": "~\\citep{}",
        "also": [],
        "suggestions": [
            {"key": "moss", "title": "Measuring the Age of Moss", "score": 0.5},
            {"key": "ivy", "title": "How Ivy Climbs", "score": 0.25},
        ],
        "fixes": [],
    }
    assert places(outcome, "unfinished") == [("methods.tex", 6, 45)]
    assert outcome.json["unfinished"][0].keys() == outcome.json["findings"][0].keys()
    assert outcome.json["files"][1] == {
        "path": "methods.tex",
        "checked": 2,
        "findings": 1,
        "unfinished": 1,
        "problems": 0,
        "accepted": 0,
    }


def test_a_clean_manuscript_exits_with_0(citelsp, write):
    write("clean/notes.md", "We then wrote down what we saw.\n")
    assert citelsp("check", "clean") == (0, "No findings in 1 file (1 sentence checked).\n", "")


def test_an_unfinished_citation_alone_fails_the_check(citelsp):
    outcome = citelsp("check", "--threshold", "1", "--format", "json")
    assert (outcome.status, places(outcome), len(outcome.json["unfinished"])) == (1, [], 1)


def test_each_file_is_checked_once_and_a_readme_only_when_named(citelsp, write):
    write("README.md", "This folder is all about moss and its age.\n")
    assert len(places(citelsp("check", ".", "main.tex", "methods.tex", "--format", "json"))) == 2
    assert places(citelsp("check", "README.md", "--format", "json")) == [("README.md", 1, 30)]


@pytest.mark.parametrize(
    ("flags", "count"),
    [([], 1), (["--sensitivity", "high"], 3), (["--threshold", "0.55"], 2), (["--threshold", "0"], 3)],
)
def test_flags_win_over_the_settings_file(citelsp, write, flags, count):
    write("citelsp.toml", "threshold = 0.7\n")
    assert len(places(citelsp("check", "--format", "json", *flags))) == count


def test_every_model_flag_reaches_the_model(citelsp, keyword_model, monkeypatch):
    opened = []
    monkeypatch.setattr("citelsp.predict.predictor.Predictor.check_device", lambda self: opened.append(self))
    flags = "--method gm-s2orc --w-gen 7 --heuristics --no-heuristic-departures --model lab --device cpu --no-cache"
    citelsp("check", *flags.split())
    [(choice, cache)] = [(predictor.choice, predictor._uses_disk) for predictor in opened]
    assert (choice.method, choice.w_gen, choice.heuristics, choice.departures) == ("gm-s2orc", 7, True, False)
    assert (choice.model, choice.device, cache) == (Path("lab").absolute(), "cpu", False)


def test_a_threshold_that_a_method_would_ignore_is_pointed_out(citelsp):
    assert "no effect" in citelsp("check", "--method", "ner-s2orc", "--threshold", "0.5").err
    assert citelsp("check", "--method", "ner-s2orc", "--threshold", "0").err == ""


def test_a_folder_is_reported_in_reading_order(citelsp, write):
    write("main.tex", "\\documentclass{book}\\begin{document}\\input{methods}\\input{ending}\\end{document}")
    write("ending.tex", "In the end we found moss.")
    files = citelsp("check", "--format", "json").json["files"]
    assert [file["path"] for file in files] == ["main.tex", "methods.tex", "ending.tex"]


def test_top_lists_the_surest_first_and_still_counts_all(citelsp):
    outcome = citelsp("check", "--top", "2", "--threshold", "0", "--format", "json")
    assert [entry["confidence"] for entry in outcome.json["findings"]] == [0.9, 0.6]
    assert sum(file["findings"] for file in outcome.json["files"]) == 3


def test_a_zip_file_is_read_where_it_lies(citelsp, tmp_path):
    with zipfile.ZipFile("My paper.zip", "w") as archive:
        for name in ("main.tex", "methods.tex", "refs.bib"):
            archive.write(name)
            Path(name).unlink()
    outcome = citelsp("check", "My paper.zip", "--format", "json")
    assert Path(places(outcome)[0][0]).parts == ("My paper.zip", "main.tex")
    assert len(outcome.json["findings"][0]["suggestions"]) == 2
    assert citelsp("check", "My paper.zip", "--accept").status == 2
    assert [path.name for path in tmp_path.iterdir()] == ["My paper.zip"]


def test_a_file_that_cannot_be_read_does_not_stop_the_others(citelsp, write):
    write("old.tex", "Un caf\xe9 sur la mousse.".encode("utf-16"))
    outcome = citelsp("check", "old.tex", "main.tex", "--format", "json")
    assert (outcome.status, len(places(outcome))) == (2, 2)
    assert outcome.err.startswith("error: old.tex: not UTF-8") and outcome.err.count("\n") == 1


@pytest.mark.parametrize("form", ["text", "json", "html", "sarif", "github"])
def test_latin_1_bytes_get_one_warning_in_every_format(citelsp, write, form):
    write("old.tex", b"% \xa9 1998\nThe caf\xe9 rocks are covered with lichen.\n")
    outcome = citelsp("check", "old.tex", "--format", form, "--threshold", "0")
    assert (outcome.status, outcome.err.count("old.tex:1: Not all of this file is UTF-8")) == (1, 1)
    assert any(f"caf{spelt}" in outcome.out for spelt in ("é", "\\u00e9", "&#233;"))


@pytest.mark.parametrize(("before", "status"), [("", 2), ("% citelsp: off\n", 0)])
def test_a_paragraph_past_the_limit_fails_the_check_unless_it_is_switched_off(citelsp, write, before, status):
    write("long.tex", before + "word " * 11_000)
    outcome = citelsp("check", "long.tex")
    assert "skipped a paragraph" in outcome.err
    assert (outcome.status, "No findings" in outcome.out) == (status, False)


def test_warnings_go_to_standard_error_with_their_line(citelsp, write):
    write("main.tex", "The rocks are covered with lichen.\n\\input{gone}\n\\bibliography{refs}\n")
    write("refs.bib", "@article{a, title={Sound}}\n\n@article{b, title={Broken\n")
    outcome = citelsp("check", "main.tex", "--format", "json")
    assert outcome.status == 1
    assert [line.split(" ")[1] for line in outcome.err.splitlines()] == ["main.tex:2:", "refs.bib:3:"]


def test_columns_are_code_points_whatever_the_line_ends(citelsp, write):
    write("é t.md", "\ufeffWe went out\u2028at dawn.\r\n\r\nThe \U0001f332 is covered with moss.\r\n")
    assert places(citelsp("check", "é t.md", "--format", "json")) == [("é t.md", 3, 27)]


def test_after_accepting_only_new_findings_fail(citelsp, write):
    accepting = citelsp("check", "--accept")
    assert accepting.status == 0 and "accepted 3 findings; commit citelsp-accepted.txt" in accepting.err
    again = citelsp("check")
    assert again.status == 0 and "Not shown: 3 accepted." in again.out
    assert citelsp("check", "--show-accepted").status == 1

    rewrapped = Path("methods.tex").read_text().replace("each\nsample", "each sample")
    write("methods.tex", "The old wall is thick with moss.\n\n" + rewrapped)
    outcome = citelsp("check", "--format", "json")
    assert (outcome.status, places(outcome)) == (1, [("methods.tex", 1, 32)])


def test_an_empty_citation_in_an_accepted_sentence_is_new(citelsp, write):
    citelsp("check", "--accept")
    write("main.tex", Path("main.tex").read_text().replace("lichen", "lichen~\\citep{}"))
    assert places(citelsp("check", "--format", "json"), "unfinished") == [("main.tex", 4, 42)]


def test_output_goes_to_a_file_but_never_over_a_manuscript(citelsp):
    outcome = citelsp("check", "--format", "json", "-o", "report.json")
    assert (outcome.status, outcome.out) == (1, "")
    assert Path("report.json").read_text() == citelsp("check", "--format", "json").out
    before = Path("main.tex").read_text()
    for name in ("main.tex", ".", "nowhere/report.json"):
        assert citelsp("check", "-o", name).status == 2
    assert Path("main.tex").read_text() == before
