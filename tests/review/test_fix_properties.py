"""Applying a fix changes nothing else and makes that sentence cited: at every word, in every style."""

import os
import random

import pytest

from citelsp.review.citing import citation_at, place_in
from citelsp.review.draft import prepare
from tests.project.layouts import lay_out
from tests.review.generated import manuscript

ROUNDS = int(os.environ.get("CITELSP_FIX_ROUNDS", "10"))
STYLES = {
    "a.tex": [r"~\cite{}", r" (\cite{})", r" \autocite{}", r"\footcite{}", r".\cite{}", r".\footnote{\cite{}.}"],
    "a.md": ["[@]", ".[@]", "{cite:p}``", ".{cite}``"],
}


def prose(draft):
    """Without a footnote that is only a citation. One after a word such as "or" is read as a noun."""
    texts = ("".join(filter(str.isalnum, one.text.replace("Author", ""))) for one in draft.sentences)
    return [(text, sentence) for text, sentence in zip(texts, draft.sentences, strict=True) if text]


@pytest.mark.parametrize(("name", "style"), [(name, style) for name in STYLES for style in STYLES[name]])
def test_a_fix_cites_its_sentence_and_changes_nothing_else(tmp_path, name, style):
    chance, path = random.Random(f"{name} {style}"), tmp_path / name
    workspace = lay_out(tmp_path, {}, citationStyle=style)
    for _ in range(ROUNDS):
        text = manuscript(chance, name).replace("\n", chance.choice(["\n", "\r\n"]))
        draft = prepare(workspace.with_buffer(path, text), path)
        assert draft.wanted
        for sentence in (draft.sentences[index] for index in draft.wanted):
            for word in range(len(sentence.text.split())):
                keys = chance.choice([(), ("reed2020",), ("a:b", "2015A&A...5")])
                place = place_in(draft, sentence, word)
                assert citation_at(draft, place.insert_at, ()).text == place.insert
                edit = citation_at(draft, place.insert_at, keys)
                after = prepare(workspace.with_buffer(path, text[: edit.start] + edit.text + text[edit.end :]), path)
                shown = after.source[max(edit.start - 40, 0) : edit.start + 60]
                assert edit.start == edit.end
                assert [text for text, _ in prose(after)] == [text for text, _ in prose(draft)], shown
                assert [citation.keys for citation in after.document.citations] == [keys], shown
                pairs = zip(prose(draft), prose(after), strict=True)
                cited = [before for (_, before), (_, now) in pairs if now.cited]
                # A cited footnote also answers for the sentence that carries it.
                assert sentence in cited and len(cited) <= 1 + (sentence.wording.kind == "footnote"), shown


@pytest.mark.parametrize(
    ("preamble", "style", "word", "marked"),
    [
        ("", None, 2, r"Reeds \hl{filter river water}‹~\cite{}› daily."),
        ("", None, 2, r"\hl{Reeds filter water.}‹~\cite{}›"),
        ("", None, 2, r"\hl{Reeds filter water‹}~\cite{}\hl{›. Sedges do not.}"),
        ("", None, 2, r"\change{Old.}{Reeds filter water‹~\mbox{\cite{}}›. Sedges do not.}"),
        ("", None, 2, "\\hl{Reeds filter water‹}~\\cite{}\\hl{›.\n\nSedges do not.}"),
        (r"\def\new#1{\hl{#1}}", None, 1, r"Reeds \new{filter river}‹~\cite{}› water."),
        ("", None, 0, r"\item[HDS] high degree subgraph‹~\cite{}›"),
        (r"\usepackage{biblatex}", r".\footcite{}", 2, r"\caption{Reeds filter water‹ \parencite{}›.}"),
        (r"\usepackage[style=verbose]{biblatex}", None, 2, r"\caption{Reeds filter water‹ \parencite{}›.}"),
        ("", r"\footnote{\cite{}}", 2, r"\footnote{Reeds filter water‹~\cite{}›.}"),
    ],
)
def test_where_and_how_a_citation_goes_in_latex(tmp_path, preamble, style, word, marked):
    before, insert, after = (preamble + "\n\n" + marked).replace("›", "‹").split("‹")
    draft = prepare(lay_out(tmp_path, {"a.tex": before + after}, citationStyle=style), tmp_path / "a.tex")
    place = place_in(draft, draft.sentences[0], word)
    assert (place.insert_at, place.insert) == (len(before), insert)
