import pytest

from citelsp.predict.results import Prediction
from citelsp.reference import Reference
from citelsp.review.check import diagnose
from citelsp.review.draft import Flag, prepare
from citelsp.review.silencing import switch_off
from citelsp.review.suggestions import Suggestion
from tests.project.layouts import lay_out


def draft_of(folder, name, text, **settings):
    return prepare(lay_out(folder, {}, **settings).with_buffer(folder / name, text), folder / name)


def applied(draft, edit):
    return draft.source[: edit.start] + edit.text + draft.source[edit.end :]


@pytest.fixture(autouse=True)
def fitting_keys(monkeypatch):
    """No citation can hold the first."""
    fitting = [Suggestion(Reference(key=key), 0.5, True, "", False, True) for key in ("k }", "k.")]
    monkeypatch.setattr("citelsp.review.suggestions.suggest", lambda draft, offset, hint: fitting)


def test_a_fix_cites_a_key_or_leaves_the_cursor_where_one_goes(tmp_path):
    text = "Reeds filter river water\\footnote{Most of them grow in peat.} all year. Sedges do not~\\cite{a}."
    draft = draft_of(tmp_path, "a.tex", text)
    footnote = draft.sentences[draft.document.sentence_at(text.index("peat"))]
    (finding,) = diagnose(draft.with_flags([Flag(footnote, Prediction(5, 0.9, True))]))
    keyed, empty = finding.rule.fixes(finding, draft)
    assert applied(draft, *keyed.edits) == text.replace("peat", r"peat~\cite{k.}")
    assert applied(draft, *empty.edits) == text.replace("peat", r"peat~\cite{}")
    assert empty.edits[0].text[: empty.cursor] == "~\\cite{"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.tex", r"\cite{}", r"\cite{k.}"),
        ("a.tex", r"\citep[TODO][p.~3]{ }", r"\citep[TODO][p.~3]{k.}"),
        ("a.tex", r"\citep[TODO][]{a, TODO,b}", r"\citep[TODO][]{a, k.,b}"),
        ("a.tex", r"\cites{a}{?}", r"\cites{a}{k.}"),
        ("a.tex", r"\def\later{\citep{TODO}}\later", r"\def\later{\citep{TODO}}\citep{k.}"),
        ("a.tex", r"\def\see#1{\citep[see][]{#1}}\see{}", r"\def\see#1{\citep[see][]{#1}}\see{k.}"),
        ("a.md", "[@]", "[@{k.}]"),
        ("a.md", "[see @a; @TODO, p. 3]", "[see @a; @{k.}, p. 3]"),
        ("a.md", "[@{TODO}]", "[@{k.}]"),
        ("a.md", "{cite:p}``", "{cite:p}`k.`"),
        ("a.md", "{cite:t}`a,todo`", "{cite:t}`a,k.`"),
    ],
)
def test_filling_an_unfinished_citation_keeps_what_stands_beside_it(tmp_path, name, before, after):
    draft = draft_of(tmp_path, name, f"Reeds filter river water {before}, we think.")
    (finding,) = diagnose(draft)
    fix, _ = finding.rule.fixes(finding, draft)
    assert applied(draft, *fix.edits) == f"Reeds filter river water {after}, we think."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "% !TEX program = xelatex\r\nReeds filter river water.\r\n\\section{Peat \\cite{}}"),
        ("a.md", "---\ntitle: Reeds\n---\nReeds filter river water. Sedges do so too [@]."),
    ],
)
def test_switching_a_file_off_silences_it(tmp_path, name, text):
    draft = draft_of(tmp_path, name, text)
    assert draft.wanted and diagnose(draft)
    silenced = draft_of(tmp_path, name, applied(draft, *switch_off(draft)))
    assert (silenced.wanted, diagnose(silenced)) == ((), [])


@pytest.mark.parametrize("ending", [".", r"~\cite{TODO}.", " (ref)."])
def test_the_empty_citation_comes_first_unless_the_reference_is_sure(tmp_path, monkeypatch, ending):
    likely = [Suggestion(Reference(key="k"), 0.5, True, "", False)]
    monkeypatch.setattr("citelsp.review.suggestions.suggest", lambda draft, offset, hint: likely)
    draft = draft_of(tmp_path, "a.tex", f"Reeds filter river water{ending}")
    (finding,) = diagnose(draft.with_flags([Flag(draft.sentences[0], Prediction(3, 0.9, True))] * (ending == ".")))
    empty, keyed = finding.rule.fixes(finding, draft)
    assert (applied(draft, *empty.edits), keyed.key) == (r"Reeds filter river water~\cite{}.", "k")
    assert applied(draft, *empty.edits)[empty.edits[0].start + empty.cursor :] == "}."
