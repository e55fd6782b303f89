"""Real TeX and Pandoc agree that a fixed manuscript compiles, and cites what the fixes wrote."""

import json
import random
import re
import subprocess

import pytest

from citelsp.review.citing import citation_at, place_in
from citelsp.review.draft import prepare
from tests.project.layouts import document, lay_out
from tests.review.generated import manuscript

BODY = r"""
Reeds filter \emph{river water} slowly. Sedges \hl{trap fine silt} too. \hl{Peat grows slowly. Bogs hold water.}
Rivers carry mud\footnote{Most of them do so.} far. Our \uppercase{very loud} horn sounds.
\begin{description}\item[HDS] high degree subgraph\end{description}
\begin{figure}\caption{Deltas grow outward.}\end{figure}
\listoffigures
"""
BIBTEX = r"\bibliographystyle{%s}\bibliography{refs}"
BIBLATEX = r"\usepackage[backend=bibtex,%s]{biblatex}\addbibresource{refs.bib}"


def run(folder, *command, text=None):
    done = subprocess.run(command, cwd=folder, input=text, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


def with_every_sentence_fixed(draft):
    """Each with a key of its own, in the middle of the sentence."""
    places = [place_in(draft, draft.sentences[index], 1 + index % 2) for index in draft.wanted]
    text, keys = draft.source, []
    for offset in sorted((place.insert_at for place in places), reverse=True):
        keys.append(f"key{offset}")
        text = text[:offset] + citation_at(draft, offset, keys[-1:]).text + text[offset:]
    return text, keys


def entries(keys):
    return "".join(
        f"@book{{{key}, author={{A. Li}}, title={{On {key}}}, publisher={{P}}, year=2001}}\n" for key in keys
    )


@pytest.mark.parametrize(
    ("preamble", "habit", "ending", "style"),
    [
        ("", "", BIBTEX % "plain", r"~\cite{}"),
        ("", r"Ice floats (\cite{own}).", BIBTEX % "plain", r" (\cite{})"),
        ("", r"Ice floats.\footnote{\cite{own}.}", BIBTEX % "plain", r".\footnote{\cite{}.}"),
        (r"\usepackage{natbib}", "", BIBTEX % "plainnat", r"~\citep{}"),
        (r"\usepackage[super]{cite}", "", BIBTEX % "plain", r".\cite{}"),
        (BIBLATEX % "style=verbose", "", r"\printbibliography", r" \autocite{}"),
        (BIBLATEX % "style=authoryear", r"Ice floats\footcite{own}.", r"\printbibliography", r"\footcite{}"),
    ],
)
def test_latex_compiles(tmp_path, tool, preamble, habit, ending, style):
    path, latex = tmp_path / "a.tex", (tool("pdflatex"), "-halt-on-error", "-draftmode", "-no-shell-escape", "a")
    draft = prepare(
        lay_out(tmp_path, {"a.tex": document(habit + BODY + ending, r"\usepackage{soul}" + preamble)}), path
    )
    assert str(draft.style) == style
    text, keys = with_every_sentence_fixed(draft)
    lay_out(tmp_path, {"a.tex": text, "refs.bib": entries([*keys, "own"])})
    run(tmp_path, *latex, text="")
    run(tmp_path, tool("bibtex"), "a")
    assert "Nested" not in run(tmp_path, *latex, text="")
    assert len(keys) == 9 and set(re.findall(r"key\d+", (tmp_path / "a.bbl").read_text())) == set(keys)


def flattened(node, cited):
    """Pandoc's tree as its tags and characters. The fix's own citation goes to `cited` instead."""
    if isinstance(node, dict) and node.get("t") == "Cite" and node["c"][0][0]["citationId"] == "reed":
        cited += [(one["citationMode"]["t"], one["citationPrefix"], one["citationSuffix"]) for one in node["c"][0]]
        return ""
    if isinstance(node, dict):
        tag = "" if node.get("t") in ("Str", "Space", "SoftBreak") else f"<{node.get('t')}>"
        return tag + "".join(flattened(value, cited) for name, value in node.items() if name != "t")
    if isinstance(node, list):
        return "".join(flattened(item, cited) for item in node)
    return "".join(node.split()) if isinstance(node, str) else ""


@pytest.mark.parametrize("style", ["[@]", ".[@]"])
def test_pandoc_reads_the_same_document_but_for_the_citation(tmp_path, tool, style):
    chance, path = random.Random(style), tmp_path / "a.md"
    workspace, pairs = lay_out(tmp_path, {}, citationStyle=style), []
    for _ in range(12):
        draft = prepare(workspace.with_buffer(path, text := manuscript(chance, "a.md")), path)
        sentences = [draft.sentences[index] for index in draft.wanted]
        offsets = {place_in(draft, one, word).insert_at for one in sentences for word in range(one.text.count(" ") + 1)}
        pairs += [(text, text[:at] + citation_at(draft, at, ["reed"]).text + text[at:]) for at in sorted(offsets)]
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    whole = "".join(f":::: part\n\n{text}\n::::\n\n" for text in texts)
    trees = dict(zip(texts, json.loads(run(tmp_path, tool("pandoc"), "-t", "json", text=whole))["blocks"], strict=True))
    for before, after in pairs:
        cited = []
        assert flattened(trees[after], cited) == flattened(trees[before], []), after
        assert cited == [("NormalCitation", [], [])], after


def test_citeproc_finds_every_key_that_a_fix_writes(tmp_path, tool):
    keys = ["doi:10.5555/a.b", "2015A&A...1a", "müller_2", "tip:2000"]
    items = [{"id": key, "type": "book", "title": f"Work {number}"} for number, key in enumerate(keys)]
    draft = prepare(lay_out(tmp_path, {"a.md": "Reeds filter water", "a.json": json.dumps(items)}), tmp_path / "a.md")
    text = draft.source + citation_at(draft, len(draft.source), keys).text
    printed = run(tmp_path, tool("pandoc"), "--citeproc", "--fail-if-warnings", "--bibliography=a.json", text=text)
    assert printed.count('class="csl-entry"') == len(keys)
