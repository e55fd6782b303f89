import subprocess
import sys

import pytest

from citelsp.project.workspace import Workspace
from citelsp.reference import Reference
from citelsp.review.draft import prepare
from citelsp.review.suggestions import Suggestion, quick_fixes, suggest, warm_up
from citelsp.suggest import entries

BIB = r"""
@article{ruiz2015, title={Sediment transport in braided rivers}, author={Ruiz, Ana and Li, Bo and Ng, Al}, year=2015}
@article{holm2009, title={Kestrel: a solver for shallow flows}, author={Holm, Ida}, year=2009}
@article{okoro2011, title={Hidden Markov models of birdsong}, author={Okoro, Ben and Ito, Kei}, year=2011}
@article{weber1998, title={A survey of the northern coast}, author={Weber, Carl}, year=1998}
@article{diaz2020, title={Field notes, second series}, author={Diaz, Eva}, year=2020,
         abstract={Lichens grow slowly on granite boulders, and their diameter dates a moraine.}}
@misc{tidegauge, title={Annual data release}, author={Berg, Jan}, year=2018}
"""


def draft_of(folder, marked, bib=BIB, name="main.tex", **others):
    """The draft, and the offset of the | in its text."""
    if name.endswith(".tex"):
        marked = (
            f"\\documentclass{{article}}\n\\begin{{document}}\n{marked}\n\\bibliography{{refs}}\n\\end{{document}}\n"
        )
    files = {name: marked.replace("|", ""), "refs.bib": bib} | {f"{stem}.tex": text for stem, text in others.items()}
    for file, text in files.items():
        (folder / file).write_text(text, encoding="utf-8")
    return prepare(Workspace(folders=(folder,)), folder / name), marked.index("|")


def ranked(folder, marked, limit=5, **options):
    return suggest(*draft_of(folder, marked, **options), limit)


@pytest.mark.parametrize(
    ("sentence", "key", "reason"),
    [
        ("Braided rivers transport most of their sediment in floods|.", "ruiz2015", "title has"),
        ("All the runs were made with Kestrel|.", "holm2009", "title has “Kestrel”"),
        ("We labelled each recording with an HMM|.", "okoro2011", "title spells “HMM”"),
        ("This was first pointed out by Weber|.", "weber1998", "by “Weber”"),
        ("The diameter of lichens on boulders dates a moraine|.", "diaz2020", "abstract has"),
        ("The levels come from the TideGauge archive|.", "tidegauge", "key has “TideGauge”"),
    ],
)
def test_each_kind_of_wording_finds_its_entry(tmp_path, sentence, key, reason):
    fixes = quick_fixes(ranked(tmp_path, sentence))
    assert fixes[0].key == key
    assert reason in fixes[0].reason


def test_scores_are_chances_in_order(tmp_path):
    scores = [found.score for found in ranked(tmp_path, "Kestrel solves for shallow flows|.")]
    assert len(scores) == 5
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] < 0.5 < scores[0] <= 1


def test_the_words_before_the_place_count_most(tmp_path):
    text = "We fitted hidden Markov models{} and later computed the shallow flows with Kestrel{}."
    assert ranked(tmp_path, text.format("|", ""))[0].key == "okoro2011"
    assert ranked(tmp_path, text.format("", "|"))[0].key == "holm2009"


def test_a_sentence_in_another_file_says_what_an_entry_is_about(tmp_path):
    text = "\\input{methods}\n\nPuffin burrows collapse after heavy winter storms|."
    best = ranked(tmp_path, text, methods="Winter storms make puffin burrows collapse~\\cite{Weber1998}.\n")[0]
    assert best.key == "weber1998"
    assert "cited for a similar sentence" in best.reason


@pytest.mark.parametrize("bib", [BIB, "@misc{only, title={Sediment in braided rivers}}"], ids=["several", "one"])
def test_nothing_is_offered_where_nothing_fits(tmp_path, bib):
    found = ranked(tmp_path, "Central banks raised interest rates to curb inflation|.", bib=bib)
    assert found
    assert not quick_fixes(found)


def test_one_everyday_word_in_common_is_not_enough(tmp_path):
    bib = "@misc{only, title={A method for dating moraines}}"
    assert not quick_fixes(ranked(tmp_path, "The method is easy to teach|.", bib=bib))
    assert quick_fixes(ranked(tmp_path, "The moraines are easy to date|.", bib=bib))


def test_no_bibliography_gives_no_suggestions(tmp_path):
    assert ranked(tmp_path, "Braided rivers move sediment|.", bib="") == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("main.tex", "All runs were made with Kestrel~\\cite{|}."),
        ("main.tex", "All runs were made with Kestrel.\\cite{TO|DO} Braided rivers transport sediment."),
        ("main.tex", "All runs were made with Kestrel~\\cite{|"),
        ("main.tex", "Braided rivers\\footnote{All runs were made with Kestrel|.} transport sediment."),
        ("main.tex", "Kestrel\\footnote{Braided rivers transport sediment.} is our solver|."),
        ("main.tex", "\\begin{tabular}{ll}\nKestrel \\cite{|} & 3 \\\\\n\\end{tabular}"),
        ("paper.md", "All runs were made with Kestrel [@|]."),
        ("paper.md", "# Kestrel @|"),
    ],
)
def test_any_place_where_a_citation_is_typed(tmp_path, name, text):
    assert ranked(tmp_path, text, name=name)[0].key == "holm2009"


def test_a_key_already_in_the_citation_comes_last(tmp_path):
    found = ranked(tmp_path, "All runs were made with Kestrel~\\cite{holm2009,|}.", limit=None)
    assert (len(found), found[-1].key, found[-1].fits) == (6, "holm2009", False)


def test_a_key_that_the_syntax_cannot_hold_is_left_out(tmp_path):
    found = ranked(tmp_path, "We used Kestrel|.", limit=None, bib=BIB.replace("holm2009", "holm%2009"))
    assert len(found) == 5
    assert not any("holm" in suggestion.key for suggestion in found)


def test_a_work_under_two_keys_is_offered_once_and_by_the_key_in_use(tmp_path):
    bib = BIB + "@article{again, title={{Kestrel}: A Solver for Shallow Flows}, author={Holm, I.}, year=2009}"
    assert len(quick_fixes(ranked(tmp_path, "We used the Kestrel solver|.", bib=bib))) == 1
    text = "The code is old~\\cite{again}.\n\nWe used the Kestrel solver|."
    assert [fix.key for fix in quick_fixes(ranked(tmp_path, text, bib=bib))] == ["again"]


def test_an_edit_refreshes_the_evidence_but_not_the_index(tmp_path, monkeypatch):
    draft, offset = draft_of(tmp_path, "Puffin burrows collapse in storms|.\n\nStorms collapse puffin burrows.")
    warm_up(draft)
    monkeypatch.setattr(entries, "Entries", None)
    source = draft.source.replace("burrows.", "burrows~\\cite{diaz2020}.")
    workspace = Workspace(folders=(tmp_path,)).with_buffer(draft.path, source)
    assert suggest(prepare(workspace, draft.path), offset)[0].key == "diaz2020"


@pytest.mark.parametrize(
    ("authors", "title", "label"),
    [
        (("Li",), "Silt", "Li 2016, Silt"),
        (("Li", "Ng"), "Silt", "Li and Ng 2016, Silt"),
        (("Li", "others"), "", "Li et al. 2016"),
        (("Li", "Ng", "Ito"), "Fine silt " * 9, "Li et al. 2016, " + ("Fine silt " * 5).strip() + "…"),
        ((), "Si\x1blt\u202e", "key, Silt"),
    ],
)
def test_labels(authors, title, label):
    assert Suggestion(Reference("key", title, authors, "2016"), 0.5, True, "", False).label == label


def test_importing_is_light_and_ranking_needs_no_torch():
    code = (
        "import sys, citelsp.review.suggestions; assert 'numpy' not in sys.modules\n"
        "import citelsp.suggest.ranker, citelsp.suggest.weights as w; w.load_weights()\n"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("hint", "key"),
    [("cite Weber", "weber1998"), ("ng 2015", "ruiz2015"), ("TODO add the birdsong paper", "okoro2011")],
)
def test_the_words_of_a_reminder_count(tmp_path, hint, key):
    best = suggest(*draft_of(tmp_path, "This has been known for a long time|."), hint=hint)[0]
    assert (best.key, best.fits) == (key, True) and "reminder" in best.reason


def test_nothing_is_sure_where_the_reminder_names_someone_else(tmp_path):
    draft, offset = draft_of(tmp_path, "Braided rivers transport most of their sediment in floods|.")
    hints = ("", "TODO: add a citation", "cite Kuriyan")
    assert [suggest(draft, offset, hint=hint)[0].sure for hint in hints] == [True, True, False]
