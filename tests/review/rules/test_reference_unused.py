import pytest

from citelsp.review.rules.reference_unused import RULE
from tests.project.layouts import document
from tests.review.rules.papers import NATBIB, Paper, entry

BIB = "".join(
    [
        entry("a", "Reed, A", 2001, crossref="volume", ids="alias"),
        entry("volume", "", 2001, kind="proceedings"),
        entry("b", "Moss, B", 2002),
    ]
)


@pytest.mark.parametrize(
    ("body", "unused"),
    [
        ("Reeds filter water \\cite{alias}. % \\cite{b}", ["b"]),
        (r"\begin{tabular}{l}\cite{B}\end{tabular}", ["a", "volume"]),
        (r"Reeds filter water \cite{a}. \input{more}", []),
        (r"Reeds filter water \cite{a}. \input{lost}", []),
        (r"Reeds filter water \cite{a}. \nocite{b}", []),
        (r"\nocite{*}", []),
    ],
)
def test_entries_that_nothing_cites(tmp_path, body, unused):
    draft = Paper(tmp_path, RULE.code, body, BIB, files={"more.tex": r"Moss holds rain \cite{b}."})
    assert draft.underlined == unused


@pytest.mark.parametrize(("listed", "unused"), [("|\n  @b", ["a", "volume"]), ("'@*'", [])])
def test_pandocs_nocite(tmp_path, listed, unused):
    text = f"---\nbibliography: refs.bib\nnocite: {listed}\nauthor: '@a'\n---\n\nReeds filter water.\n"
    assert Paper(tmp_path, RULE.code, "Reeds", BIB, "a.md", files={"a.md": text}).underlined == unused


def test_a_supplement_shares_the_bibliography_and_an_old_draft_does_not(tmp_path):
    files = {"si.tex": document(r"Moss holds rain \cite{b}.", NATBIB), "old.tex": r"Reeds filter water \cite{a}."}
    assert Paper(tmp_path, RULE.code, "Reeds filter water.", BIB, "main.tex", files=files).underlined == ["a", "volume"]
