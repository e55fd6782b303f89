"""The commands with the shipped model. Nothing here rests on an exact confidence."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


def test_at_threshold_0_each_uncited_sentence_is_reported_once_and_its_fix_cites_it(citelsp, paper):
    findings = citelsp("check", "--threshold", "0", "--format", "json").json["findings"]
    sentences = citelsp("extract", "--format", "json").json["sentences"]
    assert [finding["sentence"] for finding in findings] == [one["text"] for one in sentences if not one["cited"]]
    for finding in reversed(findings):
        assert 0 <= finding["confidence"] <= 1 and len(finding["suggestions"]) == 2
        path, row, at = Path(finding["path"]), finding["line"] - 1, finding["column"] - 1
        lines = path.read_text().split("\n")
        lines[row] = lines[row][:at] + finding["insert"] + lines[row][at:]
        path.write_text("\n".join(lines))
    after = citelsp("check", "--threshold", "0", "--format", "json").json
    assert (len(after["findings"]), len(after["unfinished"])) == (0, 4)


def test_a_second_check_gives_the_same_without_importing_torch(citelsp, paper):
    arguments = ["check", "--threshold", "0", "--format", "json"]
    first = citelsp(*arguments, "--no-cache")
    citelsp("check")
    again = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "citelsp", *arguments], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in again.stderr.splitlines()}
    assert again.stdout == first.out
    assert "citelsp.predict.predictor" in imported and "torch" not in imported


def test_no_cache_keeps_no_result(citelsp, paper):
    assert citelsp("check", "--no-cache").status == 1
    assert list(Path(os.environ["CITELSP_CACHE_DIR"]).iterdir()) == []


@pytest.mark.parametrize("text", ["The wall is covered with moss.", ""])
def test_an_absent_device_is_an_error_even_with_nothing_to_compute(citelsp, write, text):
    write("a.tex", text)
    citelsp("check")
    status, out, err = citelsp("check", "--device", "cuda:99")
    assert (status, out) == (2, "") and "cuda:99" in err


def test_eval_tells_earlier_work_from_the_authors_own_words(citelsp, write):
    write("gold.txt", "Previous studies have shown that smoking causes cancer [1].\nOur results are in Table 2.\n")
    assert citelsp("eval", "--gold", "gold.txt", "--predictions", "out.jsonl").status == 0
    borrowed, own = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert (borrowed["cite"], own["cite"]) == (True, False) and borrowed["word"] in (1, 7)
