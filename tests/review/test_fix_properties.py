"""Applying a fix changes nothing else and makes that sentence cited: at every word, in every style."""

import os
import random

import pytest

from citelsp.review.draft import prepare
from citelsp.review.rules.citation_needed import citation_at, place_in
from tests.project.layouts import lay_out

ROUNDS = int(os.environ.get("CITELSP_FIX_ROUNDS", "12"))
PLAIN = [
    "rivers",
    "carry",
    "fine",
    "silt",
    "slowly,",
    "(mostly)",
    "e.g. clay",
    "“mud”",
    "2.5",
    "déjà",
    "𝒳-ray",
    "U.S. soil",
]
MARKUP = {
    "a.tex": [
        *(
            r"\emph{wet sand}",
            r"\textbf{very \emph{deep}}",
            "$x_i$",
            r"\(a, b\)",
            r"Fig.~\ref{f}",
            r"na\"ive",
            r"\ours{}",
        ),
        *(
            r"\href{http://a.b/c}{a link}",
            r"\url{a.b/c%20d}",
            r"\verb|x{|",
            "``so called''",
            r"50\%",
            "silt---or",
            r"\ours",
        ),
        *(
            "% aside\n",
            r"banks\index{bank}",
            r"{\em old style}",
            r"weirs\footnote{They slow the river down.}",
            r"\LaTeX\ itself",
        ),
        *(
            "\\begin{equation}y = 2\\end{equation}",
            r"\SI{3}{\metre}",
            r"\textcolor{red}{red text}",
            r"\unknown{kept words}",
        ),
    ],
    "a.md": [
        *("*wet sand*", "**very _deep_**", "$x_i$", "`code`", "[a link](http://a.b/c)", "<http://a.b/c>", "@fig-map"),
        *(
            "&amp;",
            "50\\%",
            '"so called"',
            "<!-- aside -->",
            "weirs^[They slow the river down.]",
            "H~2~O",
            "[span]{.mark}",
        ),
        *("{ref}`sec`", "`r 1 + 1`", "silt---or", "[sic]", "<i>in situ</i>"),
    ],
}
FRAMES = {
    "a.tex": [
        "{}",
        "{}",
        "\\begin{{itemize}}\\item {}\\end{{itemize}}",
        "\\begin{{figure}}\\caption{{{}}}\\end{{figure}}",
    ],
    "a.md": ["{}", "{}", "- {}", "> {}", "::: note\n{}\n:::"],
}
STYLES = {
    "a.tex": [r"~\cite{}", r" \citep{}", r" \autocite{}", r"\footcite{}", r".\cite{}", r".~\supercite{}"],
    "a.md": ["[@]", ".[@]", "{cite:p}``", ".{cite}``"],
}


def manuscript(chance, name):
    def sentence():
        words = [chance.choice(chance.choice([PLAIN, MARKUP[name]])) for _ in range(chance.randint(2, 4))]
        ending = chance.choice([".", ".", "?", "!", " here.", " (or so).", " “then.”"])
        return (
            "The delta shows "
            + "".join(word + chance.choice("   \n"[: 3 if "\n" in word else 4]) for word in words)
            .strip(" ")
            .removesuffix("\n" * ("%" not in words[-1]))
            + ending
        )

    paragraphs = [chance.choice(FRAMES[name]).format(f"{sentence()} {sentence()}") for _ in range(2)]
    text = "\\newcommand{\\ours}{Silt Net}\n" * (name == "a.tex") + "\n\n".join(paragraphs) + "\n"
    return text.replace("\n", chance.choice(["\n", "\r\n"]))


def letters(sentence):
    # A citation after a word such as "or" is read as a noun.
    return "".join(filter(str.isalnum, sentence.text.replace("Author", "")))


@pytest.mark.parametrize(("name", "style"), [(name, style) for name in STYLES for style in STYLES[name]])
def test_a_fix_cites_its_sentence_and_changes_nothing_else(tmp_path, name, style):
    chance, path = random.Random(f"{name} {style}"), tmp_path / name
    workspace = lay_out(tmp_path, {}, citationStyle=style)
    for _ in range(ROUNDS):
        draft = prepare(workspace.with_buffer(path, manuscript(chance, name)), path)
        assert draft.wanted
        for index in draft.wanted:
            sentence = draft.sentences[index]
            for word in range(len(sentence.text.split())):
                keys = chance.choice([(), ("reed2020",), ("a:b", "2015A&A...5")])
                edit = citation_at(draft, place_in(draft, sentence, word).insert_at, keys)
                assert edit.start == edit.end
                fixed = draft.source[: edit.start] + edit.text + draft.source[edit.start :]
                after = prepare(workspace.with_buffer(path, fixed), path)
                shown = fixed[max(edit.start - 30, 0) : edit.start + 60]
                assert list(map(letters, after.sentences)) == list(map(letters, draft.sentences)), shown
                assert after.sentences[index].cited, shown
                assert [other.keys for other in after.sentences] == [
                    keys * (other is sentence) for other in draft.sentences
                ], shown
                assert sum(citation.unfinished for citation in after.document.citations) == (not keys), shown
                # A cited footnote also answers for the sentence that carries it.
                assert sum(other.cited for other in after.sentences) <= 1 + (sentence.wording.kind == "footnote"), shown
