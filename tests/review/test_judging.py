from collections import namedtuple

import pytest

from citelsp.project.dismissals import accept, dismiss
from citelsp.review.check import diagnose
from citelsp.review.draft import prepare
from citelsp.review.judging import judge
from tests.project.layouts import document, lay_out
from tests.review.fake_models import CapitalsModel

NAMED = "We align the reads with BWA, STAR and \\emph{HISAT TWO} today."
PLAIN = "The samples were kept on ice overnight."
Reviewed = namedtuple("Reviewed", "draft findings")


def reviewed(folder, body, need=None, **settings):
    workspace = lay_out(folder, {"a.tex": document(body)}, **settings)
    draft = judge(prepare(workspace, folder / "a.tex"), CapitalsModel(need).predictor())
    return Reviewed(draft, diagnose(draft))


def words(draft, finding):
    return [draft.source[slice(*place.span)] for place in finding.places]


def test_one_finding_holds_every_place_of_its_sentence_once(tmp_path):
    draft, (finding,) = reviewed(tmp_path, f"{PLAIN} {NAMED}")
    assert words(draft, finding) == ["BWA", "STAR", "TWO"]
    assert draft.source[finding.offset :].startswith(", STAR")
    assert (finding.sentence, finding.confidence, finding.places[0].insert) == (draft.sentences[1], 0.9, r"~\cite{}")


@pytest.mark.parametrize(
    ("need", "words"),
    [
        ("name", "method or data set"),
        ("earlier-work", "earlier work"),
        ("claim", "factual claim"),
        (None, "Citation needed."),
    ],
)
def test_the_message_says_what_needs_support(tmp_path, need, words):
    assert words in reviewed(tmp_path, NAMED, need).findings[0].message


def test_the_settings_decide_what_is_flagged_unless_a_threshold_is_given(tmp_path):
    body = f"\\begin{{abstract}}{NAMED}\\end{{abstract}} {PLAIN} {NAMED}"
    counts = [len(reviewed(tmp_path, body, sensitivity=level).findings) for level in ("low", "medium", "high")]
    assert counts == [0, 1, 2]
    assert len(reviewed(tmp_path, body, threshold=0, skipSections=[]).findings) == 3
    draft, _ = reviewed(tmp_path, body, threshold=1)
    for indexes, flagged in [(None, draft.sentences[1:]), ([2], draft.sentences[2:])]:
        flags = judge(draft, CapitalsModel().predictor(), indexes, threshold=0).flags
        assert tuple(flag.sentence for flag in flags) == flagged


def test_findings_in_cited_sentences_are_opt_in_and_stay_away_from_the_citation(tmp_path):
    body = r"We map with BWA~\cite{a} and then count with SALMON for speed. We sort with SAM~\cite{b} as usual."
    body += r" Others~\cite{c} keep all of their samples on ice."
    assert reviewed(tmp_path, body, threshold=0).findings == []
    draft, (finding,) = reviewed(tmp_path, body, threshold=0, checkCited=True)
    assert words(draft, finding) == ["SALMON"]


def test_a_citation_does_not_answer_for_the_next_item_of_a_list(tmp_path):
    body = r"We map with BWA~\cite{a}, SALMON and others of that kind."
    draft, (finding,) = reviewed(tmp_path, body, threshold=0, checkCited=True)
    assert words(draft, finding) == ["SALMON"]


def test_a_dismissed_finding_goes_but_an_accepted_one_stays_in_the_editor(tmp_path):
    draft, (finding,) = reviewed(tmp_path, NAMED)
    accept(draft.manuscript.project, {draft.path: [finding.sentence.text]})
    assert reviewed(tmp_path, NAMED).findings
    dismiss(draft.manuscript.project, draft.path, finding.sentence.text)
    assert reviewed(tmp_path, NAMED).findings == []


def test_unfinished_citations_are_found_wherever_they_would_print(tmp_path):
    body = r"\begin{abstract}We use BWA here~\cite{}.\end{abstract} \begin{tabular}{l}\cite{TODO}\end{tabular} "
    body += "We use STAR as well~\\cite{a,?}. % \\cite{}\n% citelsp: off\nAnd SAM for sorting~\\cite{}."
    draft, findings = reviewed(tmp_path, body)
    assert [words(draft, finding)[0] for finding in findings] == [r"\cite{}", r"\cite{TODO}", r"\cite{a,?}"]


def test_paragraphs_that_are_not_english_get_one_notice(tmp_path):
    german = (
        "Die Proben wurden über Nacht auf Eis gelagert und sind dann mit BWA und der neuen Methode untersucht worden."
    )
    draft, findings = reviewed(tmp_path, f"{PLAIN}\n\n{german}\n\n{german}")
    (notice,) = draft.notices
    assert (findings, notice.offset) == ([], draft.source.index(german))
    assert notice.message.startswith("This paragraph and 1 more are not English")
