"""Choosing rules and sections, and dismissing by id."""

from dataclasses import replace

import pytest

from citelsp.review.rules import RULES
from tests.review import shouting_rule

pytestmark = pytest.mark.usefixtures("keyword_model", "paper")


@pytest.fixture(autouse=True)
def rule_that_is_off(monkeypatch, write):
    write("loud.md", "# Noise\n\nThe gulls were VERY loud on that day.\n")
    monkeypatch.setattr(shouting_rule, "RULE", replace(shouting_rule.RULE, on_by_default=False))
    RULES.append(shouting_rule.RULE)
    yield
    RULES.pop()


def listed(citelsp, *flags):
    found = citelsp("check", "--format", "json", *flags).json
    return [one for name in ("findings", "unfinished", "problems") for one in found[name]]


@pytest.mark.parametrize(
    ("toml", "flags", "codes"),
    [
        ("", "", "citation-needed citation-unfinished"),
        ("", "--select shouting,citation-needed", "citation-needed shouting"),
        ("", "--select shouting --select citation-needed --ignore shouting", "citation-needed"),
        ("", "--ignore citation-needed", "citation-unfinished"),
        ("extendSelect = ['shouting']", "--ignore citation-unfinished", "citation-needed shouting"),
        ("ignore = ['shouting']\nextendSelect = ['citation-needed']", "--select shouting", "shouting"),
    ],
)
def test_rules_are_chosen_by_code(citelsp, write, toml, flags, codes):
    write("citelsp.toml", toml)
    assert {one["code"] for one in listed(citelsp, *flags.split())} == {*codes.split()}


@pytest.mark.parametrize(
    ("flag", "value", "said"),
    [("--ignore", "shout", "'shout'"), ("--select", ",", "name a rule"), ("--section", "Metods", "mean 'Methods'")],
)
def test_a_misspelt_filter_does_not_pass_for_a_clean_paper(citelsp, flag, value, said):
    status, out, err = citelsp("check", flag, value)
    assert (status, out) == (2, "") and said in err


def test_without_citation_needed_no_model_is_opened_and_the_summary_says_so(citelsp, monkeypatch):
    monkeypatch.setattr("citelsp.predict.predictor.Predictor.__init__", None)
    outcome = citelsp("check", "main.tex", "--select", "shouting")
    assert outcome.out.endswith("No problems in 2 files (missing citations were not looked for).\n")


def test_problems_change_the_status_only_when_strict(citelsp):
    assert [citelsp("check", "--select", "shouting", *flags).status for flags in ([], ["--strict"])] == [0, 1]


def test_a_section_is_named_by_part_of_its_heading(citelsp):
    assert [one["section"] for one in listed(citelsp, "--section", "intro")] == ["Introduction"]
    assert "Not shown: 2 in other sections." in citelsp("check", "--section", "intro").out


def test_a_section_holds_its_subsections_tables_and_included_files(citelsp, write):
    table = r"\subsection{Plots}\begin{tabular}{l}\cite{}\end{tabular}"
    write("book.tex", r"\chapter{Bogs}\section{Survey}\input{plots}\section{Rest} It is all moss here.")
    write("plots.tex", rf"{table}\subsection{{Cover}} The stones were thick with moss.")
    assert [one["section"] for one in listed(citelsp, "book.tex", "--section", "survey")] == ["Cover", "Plots"]


def test_any_finding_is_dismissed_by_its_id_and_taken_back(citelsp):
    before = listed(citelsp, "--extend-select", "shouting")
    ids = [one["id"] for one in before]
    assert citelsp("dismissals", "--add", ids[0], "nothing").status == 2
    assert citelsp("dismissals", "--add", *(id[:6] for id in ids[1:])).out.endswith("3 dismissals added.\n")
    assert listed(citelsp, "--extend-select", "shouting") == before[:1]
    citelsp("dismissals", "--undo", *ids[1:])
    assert listed(citelsp, "--extend-select", "shouting") == before


def test_accepting_through_a_filter_keeps_what_was_accepted_before(citelsp):
    citelsp("check", "--accept")
    citelsp("check", "--accept", "--select", "shouting")
    assert listed(citelsp, "--extend-select", "shouting") == []
