import pytest

from citelsp.review.draft import prepare
from citelsp.review.fixes import can_cite, finding_at, fix, switch_off
from tests.project.layouts import lay_out


def draft_of(folder, name, text, **settings):
    return prepare(lay_out(folder, {}, **settings).with_buffer(folder / name, text), folder / name)


def applied(draft, edit):
    return draft.source[: edit.start] + edit.text + draft.source[edit.end :]


def test_a_fix_is_made_without_the_model_for_the_word_at_an_offset(tmp_path):
    text = "Reeds filter river water\\footnote{Most of them grow in peat.} all year. Sedges do not~\\cite{a}."
    draft = draft_of(tmp_path, "a.tex", text)
    edit = fix(draft, finding_at(draft, text.index("peat")))
    assert applied(draft, edit) == text.replace("peat", r"peat~\cite{}")
    assert edit.text[: edit.cursor] == "~\\cite{"
    assert applied(draft, fix(draft, finding_at(draft, 0), ["b"])) == text.replace("Reeds", r"Reeds~\cite{b}")
    assert finding_at(draft, text.index("Sedges")) is None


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
    (finding,) = draft.unfinished
    assert finding_at(draft, finding.place.insert_at) is finding
    assert can_cite(draft, finding, "k.") and not can_cite(draft, finding, "k }")
    assert applied(draft, fix(draft, finding, ["k."])) == f"Reeds filter river water {after}, we think."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "% !TEX program = xelatex\r\nReeds filter river water.\r\n\\section{Peat \\cite{}}"),
        ("a.md", "---\ntitle: Reeds\n---\nReeds filter river water. Sedges do so too [@]."),
    ],
)
def test_switching_a_file_off_silences_it(tmp_path, name, text):
    draft = draft_of(tmp_path, name, text)
    assert draft.wanted and draft.unfinished
    silenced = draft_of(tmp_path, name, applied(draft, switch_off(draft)))
    assert (silenced.wanted, silenced.unfinished) == ((), ())
