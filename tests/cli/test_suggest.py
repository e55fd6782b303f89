import pytest

from tests.review.test_names import BIB, LISTED, OneName


@pytest.fixture
def project(write):
    write("refs.bib", BIB)
    write(
        "main.tex", f"\\documentclass{{article}}\\begin{{document}}\n{LISTED}\n\\bibliography{{refs}}\\end{{document}}"
    )


def test_json_has_the_five_best_with_every_name_of_the_sentence(citelsp, project):
    outcome = citelsp(
        "suggest", "We use SciPy, PyTorch and NumPy here.", "--manuscript", "main.tex", "--format", "json"
    )
    found = outcome.json["suggestions"]
    assert (outcome.status, len(found), list(found[0])) == (0, 5, ["key", "title", "score"])
    assert {one["key"] for one in found[:3]} == {"paszke2019", "harris2020", "virtanen2020"}
    assert [one["score"] for one in found] == sorted((one["score"] for one in found), reverse=True)


def test_text_gives_the_reason_and_reads_past_markup_and_a_percent_sign(citelsp, project):
    first = citelsp("suggest", r"About 90% of \emph{sediment} moves in braided rivers~\cite{}.").out.splitlines()[0]
    assert "ruiz2015" in first and "title has" in first
    assert citelsp("suggest", "Banks raised their rates.").out.startswith("Nothing in the bibliography fits well")


@pytest.mark.parametrize(
    ("arguments", "said"), [([" "], "empty"), (["a " * 2000], "limit"), (["A.", "--manuscript", "no.tex"], "no.tex")]
)
def test_bad_input_is_a_clear_error(citelsp, project, arguments, said):
    outcome = citelsp("suggest", *arguments)
    assert (outcome.status, outcome.out) == (2, "") and said in outcome.err


def test_without_a_bibliography_it_says_so(citelsp, write):
    write("a.md", "Reeds filter water.")
    outcome = citelsp("suggest", "Reeds filter water.", "--manuscript", "a.md", "--format", "json")
    assert (outcome.status, outcome.json) == (0, {"suggestions": []}) and "no bibliography" in outcome.err


def test_each_further_place_of_a_finding_has_its_own_suggestions_and_fixes(citelsp, project, monkeypatch):
    monkeypatch.setattr("citelsp.review.judging.Predictor", OneName().predictor)
    (finding,) = citelsp("check", "--format", "json").json["findings"]
    places = [finding, *finding["also"]]
    assert [place["suggestions"][0]["key"] for place in places] == ["virtanen2020", "paszke2019", "harris2020"]
    assert all(place["fixes"][0]["edits"][0]["column"] == place["column"] for place in places)
