"""Each name has its own place and key, and one finding in the manuscript."""

import pytest

from citelsp.predict.results import Prediction
from citelsp.project.dismissals import dismiss
from citelsp.review.batch import review_all
from citelsp.review.draft import prepare
from tests.project.layouts import document, lay_out
from tests.review.fake_models import FakeModel

BIB = """
@article{paszke2019, title={PyTorch: An Imperative Style, High-Performance Deep Learning Library},
         author={Paszke, Adam and Gross, Sam}, year=2019}
@article{harris2020, title={Array programming with {NumPy}}, author={Harris, Charles and Millman, Jarrod}, year=2020}
@article{virtanen2020, title={SciPy 1.0: fundamental algorithms for scientific computing in Python},
         author={Virtanen, Pauli and Gommers, Ralf}, year=2020}
@article{ruiz2015, title={Sediment transport in braided rivers}, author={Ruiz, Ana}, year=2015}
@article{weber1998, title={A survey of the northern coast}, author={Weber, Carl}, year=1998}
"""
LISTED = "Our code is written with PyTorch, NumPy and SciPy."
FIRST, AGAIN = "We sort the reads with SAM in one pass.", "We then index them with SAM as usual."


class OneName(FakeModel):
    """Wants a citation after the last name that it knows, and nowhere else. A sentence with "maybe" is unsure."""

    def judge(self, words):
        known = [at for at, word in enumerate(words) if word.rstrip(".,") in ("SciPy", "SAM", "AFRICA")]
        confidence = 0.9 if known and "maybe" not in words else 0.1
        return Prediction(known[-1] if known else len(words) - 1, confidence, confidence > 0.5, (), "name")


def review(folder, body, others=None, name="main.tex", **settings):
    files = {"main.tex": document(f"{body}\n\\bibliography{{refs}}"), "refs.bib": BIB} | (others or {})
    workspace = lay_out(folder, files, select=["citation-needed"], **settings)
    return review_all([prepare(workspace, folder / name)], OneName().predictor)[0]


def places(reviewed):
    return [[reviewed.draft.source[slice(*place.span)] for place in one.places] for one in reviewed.diagnostics]


def sentences(reviewed):
    return [one.sentence.text for one in reviewed.diagnostics]


@pytest.mark.parametrize("settings", [{}, {"threshold": 0}])
def test_taking_each_first_fix_gives_every_name_its_own_key(tmp_path, settings):
    body = LISTED
    for left in (["SciPy", "PyTorch", "NumPy"], ["PyTorch", "NumPy"], ["NumPy"]):
        reviewed = review(tmp_path, body, **settings)
        assert places(reviewed) == [left]
        ((_, start, end, text),) = reviewed.diagnostics[0].rule.fixes(reviewed.diagnostics[0], reviewed.draft)[0].edits
        body = (reviewed.draft.source[:start] + text + reviewed.draft.source[end:]).splitlines()[3]
    assert body.endswith(r"PyTorch~\cite{paszke2019}, NumPy~\cite{harris2020} and SciPy~\cite{virtanen2020}.")
    assert review(tmp_path, body, **settings).diagnostics == []


def test_the_further_places_can_be_fixed_from_the_underlined_one(tmp_path):
    draft, (found,), _ = review(tmp_path, LISTED)
    *_, second, third = found.rule.fixes(found, draft)
    assert (second.key, third.key) == ("paszke2019", "harris2020")
    assert third.title.startswith('After "NumPy": cite Harris')
    assert draft.source[: third.edits[0].start].endswith("NumPy")


@pytest.mark.parametrize(
    ("body", "left"),
    [
        (r"We use PyTorch~\cite{paszke2019}, Kestrel and Osprey.", [["Kestrel", "Osprey"]]),
        (r"We use PyTorch~\cite{} on data held in NumPy.", [["NumPy"]]),
        (r"We use PyTorch, NumPy and SciPy~\cite{paszke2019,harris2020,virtanen2020}.", []),
        ("We use PyTorch (Paszke et al. 2019) on arrays that NumPy holds (Harris et al. 2020).", []),
        (r"It lives in Chile, Peru and Brazil~\cite{ruiz2015}.", []),
        (r"We ran PyTorch~\cite{paszke2019} on our cluster in Oslo.", []),
        (r"We like NumPy~\cite{harris2020}. We use PyTorch~\cite{paszke2019} and NumPy.", []),
    ],
)
def test_a_cited_sentence_keeps_only_the_names_that_plainly_lack_a_citation(tmp_path, body, left):
    assert places(review(tmp_path, body)) == left


def test_findings_about_one_name_are_one_at_its_first_mention(tmp_path):
    assert sentences(review(tmp_path, f"{FIRST} {AGAIN}")) == [FIRST]
    unsure = "We keep maybe all of SAM at hand."
    reviewed = review(tmp_path, f"{unsure} {FIRST} {AGAIN}")
    assert (sentences(reviewed), places(reviewed)) == ([unsure], [["SAM"]])
    assert (reviewed.diagnostics[0].confidence, reviewed.reserve) == (0.9, [])
    assert sentences(review(tmp_path, f"{unsure} {FIRST}")) == [FIRST]


def test_a_threshold_of_0_still_gives_every_sentence(tmp_path):
    assert sentences(review(tmp_path, f"{FIRST} {AGAIN}", threshold=0)) == [FIRST, AGAIN]


@pytest.mark.parametrize("source", ["arXiv:1810.04805", "doi:10.1093/bioinformatics/btp352", "PMID: 19505943"])
def test_a_sentence_that_prints_its_source_is_not_told_that_it_has_none(tmp_path, source):
    printed = f"We sort the reads with SAM ({source}) in one pass."
    assert sentences(review(tmp_path, printed)) == []
    assert sentences(review(tmp_path, printed, threshold=0)) == [printed]
    assert len(review(tmp_path, f"We sort the reads with SAM % {source}\nin one pass.").diagnostics) == 1


def test_two_claims_that_end_in_one_name_stay_two(tmp_path):
    assert len(review(tmp_path, "Malaria is common in AFRICA. Most of the cobalt comes from AFRICA.").diagnostics) == 2


@pytest.mark.parametrize(("earlier", "later"), [(FIRST, []), (FIRST.replace("one", "maybe one"), [AGAIN])])
def test_a_later_file_is_silent_only_where_an_earlier_has_the_finding(tmp_path, earlier, later):
    files = {"one.tex": earlier, "two.tex": AGAIN}
    assert sentences(review(tmp_path, "\\input{one}\n\\input{two}", files, "two.tex")) == later


def test_dismissing_the_finding_does_not_bring_up_the_next_mention(tmp_path):
    body, files = f"{FIRST} {AGAIN}\n\n\\input{{two}}", {"two.tex": "We merge with SAM at the end."}
    draft = review(tmp_path, body, files).draft
    dismiss(draft.manuscript.project, draft.path, FIRST)
    assert [review(tmp_path, body, files, name).diagnostics for name in ("main.tex", "two.tex")] == [[], []]


def test_a_name_that_is_cited_only_later_is_offered_that_key(tmp_path):
    files = {"two.tex": r"We index with SAM~\cite{weber1998} as usual."}
    draft, (found,), _ = review(tmp_path, f"{FIRST}\n\n\\input{{two}}", files)
    assert "SAM is cited only at a later mention, as weber1998" in found.message
    assert next(fix.key for fix in found.rule.fixes(found, draft) if fix.key) == "weber1998"
    (found,) = review(tmp_path, f"\\input{{two}}\n\n{FIRST}\n\n{files['two.tex']}", files).diagnostics
    assert "later" not in found.message
