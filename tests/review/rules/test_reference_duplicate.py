import pytest

from citelsp.review.check import diagnose
from citelsp.review.draft import prepare
from tests.project.layouts import lay_out
from tests.review.rules.papers import BIBLATEX, Paper, entry

TITLE = "Reeds filter the water of rivers"
BOTH = r"Reeds do \cite{a}. They do \cite{b}. So on \citep{b, a}."


def paper(folder, bib, body=BOTH, name="a.tex", **more):
    return Paper(folder, "reference-duplicate", body, bib, name, **more)


def test_a_key_defined_twice_is_reported_at_the_second(tmp_path):
    (found,) = paper(tmp_path, entry("a", "Reed, A", 2001) + entry("a", "Moss, B", 2002)).found
    assert (found.path.name, found.message) == ("refs.bib", "The key a is defined already, on line 1 of refs.bib.")
    moved = paper(tmp_path, "\n" + entry("a", "Reed, A", 2001) + entry("a", "Moss, B", 2002))
    assert (moved.underlined, moved.found[0].identity) == (["a"], found.identity)


def test_keys_that_differ_in_case_clash_only_in_bibtex(tmp_path):
    bib = entry("a", "Reed, A", 2001) + entry("A", "Moss, B", 2002)
    assert (paper(tmp_path, bib).underlined, paper(tmp_path, bib, preamble=BIBLATEX).underlined) == (["A"], [])


def test_files_that_only_lie_about_may_repeat_each_other(tmp_path):
    bib = entry("a", "Reed, A", 2001)
    assert paper(tmp_path, bib, files={"old.bib": bib}, preamble="").found == []
    assert paper(tmp_path, bib, files={"old.bib": bib}, preamble=r"\bibliography{refs,old}").underlined == ["a"]


@pytest.mark.parametrize(
    ("first", "second", "kept", "safe"),
    [
        ({"doi": "10.1000/X"}, {"doi": "https://doi.org/10.1000/x"}, "a", True),
        (
            {"eprint": "1512.03385"},
            {"journal": "arXiv preprint arXiv:1512.03385", "title": "An older title"},
            "a",
            False,
        ),
        ({"kind": "conference", "doi": "10.1000/x"}, {"doi": "10.1000/x", "title": "An older title"}, "a", False),
        ({"kind": "book", "volume": "3"}, {"kind": "book"}, "a", False),
        ({"journal": "Peat"}, {"journal": "Peat", "year": 2002}, "a", False),
        ({"journal": "bioRxiv", "year": 1999}, {"journal": "Peat", "title": TITLE.title() + "."}, "b", False),
    ],
)
def test_the_citations_of_one_work_are_rewritten_to_one_key(tmp_path, first, second, kept, safe):
    usual = {"author": "Reed, A", "year": 2001, "title": TITLE}
    draft = paper(tmp_path, entry("a", **usual | first) + entry("b", **usual | second))
    best, other = draft.fixes
    assert draft.after(best) == r"Reeds do \cite{K}. They do \cite{K}. So on \citep{K}.".replace("K", kept)
    assert (best.safe, other.safe) == (safe, False)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"kind": "book", "edition": "1"}, {"kind": "book", "edition": "2", "year": 2009}),
        ({"kind": "incollection", "doi": "10.1000/x"}, {"kind": "incollection", "doi": "10.1000/x", "title": "Peat"}),
        ({"title": "Editorial"}, {"title": "Editorial", "year": 2002}),
        ({}, {"author": "Moss, B"}),
        ({}, {"kind": "misc", "note": "US Patent 7"}),
        ({}, {"kind": "phdthesis"}),
    ],
)
def test_works_that_only_resemble_each_other(tmp_path, first, second):
    usual = {"author": "Reed, A", "year": 2001, "title": TITLE}
    assert paper(tmp_path, entry("a", **usual | first) + entry("b", **usual | second)).found == []


def test_a_twin_that_is_not_cited_does_no_harm(tmp_path):
    bib = entry("a", "Reed, A", 2001, TITLE) + entry("c", "Reed, A", 2001, TITLE)
    assert paper(tmp_path, bib).found == []


def test_a_pair_is_one_finding_and_its_fix_reaches_every_file(tmp_path):
    bib = entry("a", "Reed, A", 2001, TITLE) + entry("b", "Reed, A", 2001, TITLE)
    files = {"one.md": "So [@a] and [@a] and [@b; @a].\n", "two.md": "So @b.\n", "refs.bib": bib}
    workspace = lay_out(tmp_path, files, select=["reference-duplicate"])
    one, two = (prepare(workspace, tmp_path / name) for name in ("one.md", "two.md"))
    (found,) = diagnose(one) + diagnose(two)
    edits = found.rule.fixes(found, one)[0].edits
    changed = [(edit.path.name, files[edit.path.name][edit.start : edit.end], edit.text) for edit in edits]
    assert changed == [("one.md", "b; @", ""), ("two.md", "b", "a")]


def test_a_manubot_tag_and_its_identifier_are_one_key(tmp_path):
    files = {"refs.json": '[{"id": "doi:10.1000/x", "DOI": "10.1000/x", "title": "Reeds"}]'}
    files["a.md"] = (
        "---\nbibliography: refs.json\n---\n\nSo [@tag:a] and [@doi:10.1000/x].\n\n[@tag:a]: doi:10.1000/x\n"
    )
    assert paper(tmp_path, "", "So", "a.md", files=files).found == []
