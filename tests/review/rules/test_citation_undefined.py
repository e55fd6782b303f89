import pytest

import citelsp
from citelsp.review.check import diagnose
from tests.review.rules.papers import BIBLATEX, NATBIB, Paper, entry

BIB = entry("he2016", "He, Kaiming", 2016, ids="resnet") + entry("vaswani2017attention", "Vaswani, Ashish", 2017)


def paper(folder, body, name="a.tex", bib=BIB, **more):
    return Paper(folder, "citation-undefined", body, bib, name, **more)


@pytest.mark.parametrize(
    ("name", "body", "key", "meant"),
    [
        ("a.tex", r"Nets are deep \citep[p.~3]{vaswani2017attention, he2061}.", "he2061", "he2016"),
        ("a.tex", r"\begin{tabular}{l}\citet{vaswani2017}\end{tabular}", "vaswani2017", "vaswani2017attention"),
        ("a.tex", r"\begin{abstract}Nets are deep \cite{He_2016_CVPR}.\end{abstract}", "He_2016_CVPR", "he2016"),
        ("a.tex", r"\newcommand{\see}[1]{\citep[see][]{#1}}Nets are deep \see{he216}.", "he216", "he2016"),
        ("a.tex", r"Nets are deep. \nocite{he2061}", "he2061", "he2016"),
        ("a.md", "Nets are deep [see @he2061, p. 3].", "he2061", "he2016"),
        ("a.md", "As @he2061 shows, nets are deep.", "he2061", "he2016"),
        ("a.md", "Nets are deep {cite:p}`he2061`.", "he2061", "he2016"),
    ],
)
def test_a_misspelt_key_gets_the_nearest_as_a_guess(tmp_path, name, body, key, meant):
    draft = paper(tmp_path, body, name)
    assert draft.underlined == [key]
    assert (draft.after(draft.fixes[0]), draft.fixes[0].safe) == (body.replace(key, meant), False)


def test_a_key_like_none_has_no_fix(tmp_path):
    assert paper(tmp_path, r"Nets are deep \cite{okafor1999}.").fixes == []


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.tex", r"Nets are deep \cite{resnet,TODO,Note1,\mykey}. \nocite{*} % \cite{gone}"),
        ("a.tex", "% citelsp: off\nNets are deep \\cite{gone}."),
        ("a.md", "Nets are deep [@doi:10.1000/x; @arxiv:1512.03385; @10.1000/x; @https://a.org/b; @pmid:12]."),
        ("a.md", "Nets are deep [@tag:net], as @fig-net shows. Ask a@b.org.\n\n[@tag:net]: doi:10.1000/x"),
    ],
)
def test_keys_that_need_no_entry(tmp_path, name, body):
    assert paper(tmp_path, body, name).found == []


def test_case_matters_to_all_but_bibtex(tmp_path):
    body = r"Nets are deep \cite{He2016}."
    assert paper(tmp_path, body).found == []
    assert paper(tmp_path, body + r" So on \cite{he2016}.").underlined == ["He2016"]
    for draft in paper(tmp_path, body, preamble=BIBLATEX), paper(tmp_path, "Nets are deep [@He2016].", "a.md"):
        assert (draft.fixes[0].title, draft.fixes[0].safe) == ("Change to he2016", True)


@pytest.mark.parametrize(
    "project",
    [
        {"preamble": r"\bibliography{refs,lost}"},
        {"preamble": r"\bibliography{refs,\shared/more}"},
        {"preamble": r"\bibliography{refs,wide}", "files": {"wide.bib": "@misc{a,}".encode("utf-16")}},
        {"preamble": "", "bib": ""},
        {"preamble": ""},  # refs.bib only lies about, and has none of the keys
        {"bib": BIB + "@article{gone,\n title = {Open {brace},\n"},
    ],
)
def test_silent_where_the_bibliography_is_not_known(tmp_path, project):
    assert paper(tmp_path, r"Nets are deep \cite{gone}.", **project).found == []


@pytest.mark.parametrize(("project", "fault"), [({"bib": ""}, "has no entries"), ({"preamble": ""}, "was not found")])
def test_a_run_says_why_keys_are_not_checked(tmp_path, project, fault):
    paper(tmp_path, r"Nets are deep \cite{gone}.", **project)
    (warning,) = citelsp.check(tmp_path / "a.tex", select=["citation-undefined"]).warnings
    assert warning.endswith(f"a.tex {fault}, so its keys are not checked.")
    assert not citelsp.check(tmp_path / "a.tex", select=["citation-typed"]).warnings
    paper(tmp_path, r"Nets are deep \cite{TODO}.", **project)
    assert not citelsp.check(tmp_path / "a.tex", select=["citation-undefined"]).warnings


def test_a_bibliography_that_lies_about_counts_if_the_only_key_is_a_slip(tmp_path):
    assert paper(tmp_path, r"Nets are deep \cite{he2061}.", preamble="").underlined == ["he2061"]


def test_one_broken_entry_hides_no_other_key(tmp_path):
    draft = paper(tmp_path, r"Nets are deep \cite{gone}.", bib=BIB + "@article{broken,\n title = {Open {brace},\n")
    assert draft.underlined == ["gone"]


def test_a_list_of_items_is_a_bibliography(tmp_path):
    items = r"\begin{thebibliography}{9}\bibitem{reed} A. Reed. On reeds. 2001.\end{thebibliography}"
    body = r"Reeds filter water \cite{reed,Reed}."
    assert paper(tmp_path, f"{body}\n\n{items}", preamble="").underlined == ["Reed"]


def test_a_key_from_a_library_is_added(tmp_path):
    library = {"own/all.bib": entry("reed", "Reed, Ann", 2001)}
    draft = paper(tmp_path, r"Reeds \cite{reed}.", preamble=NATBIB, files=library, libraries=["own/all.bib"])
    assert "@article{reed," in draft.after(draft.fixes[0], tmp_path / "refs.bib")


def test_nothing_is_said_before_the_bibliography_is_ready(tmp_path):
    draft = paper(tmp_path, r"Nets are deep \cite{gone}.").draft
    draft.bibliography_ready = False
    assert diagnose(draft) == []
