import io
import random
import re
import tarfile

import pytest

from citelsp.formats.latex import LATEX
from citelsp.predict.paper.automaton import Verdict, judge
from training.reproduction.__main__ import main
from training.reproduction.arxiv_text import STYLES, plain_text

PAPER = r"""\documentclass{article}
\begin{document}
\section{Ferns}
Most ferns spread by their \emph{spores}~\cite{ito1990ferns}. % a comment
The spores were first counted in \cite{lind2001}.

Moss grows in the shade \citep{Okafor04}, as most ferns do \cite{ito1990ferns}.
\end{document}
"""


def text_in(style):
    return plain_text(LATEX.parse(PAPER).sentences, style, random.Random(0))


def test_markup_goes_and_citations_are_numbered_by_first_use():
    expected = "Most ferns spread by their spores [1].\nMoss grows in the shade [2], as most ferns do [1]."
    assert text_in(STYLES[0]) == expected


@pytest.mark.parametrize("style", STYLES[1:])
def test_every_style_is_one_that_the_automaton_knows(style):
    citations = re.findall(r"[(\[].*?[)\]]", text_in(style))
    assert [judge(citation) for citation in citations] == [Verdict.CITATION] * 3
    assert citations[0] == citations[2]
    assert citations[0][1:].startswith("Ito")


def test_each_paper_has_one_style_and_papers_differ(tmp_path):
    (tmp_path / "corpora").mkdir()
    with tarfile.open(tmp_path / "corpora/arxiv-ml.tar.xz", "w:xz") as archive:
        for number in range(12):
            member = tarfile.TarInfo(f"{number}.tex")
            member.size = len(PAPER)
            archive.addfile(member, io.BytesIO(PAPER.encode()))
    assert main(["build-arxiv", str(tmp_path), "--out", str(tmp_path / "set.txt")]) == 0
    papers = (tmp_path / "set.txt").read_text().strip().split("\n\n")
    shapes = [
        {re.sub(r"[A-Z]\w+|\d{4}", "x", c).replace("2", "1") for c in re.findall(r"[(\[].*?[)\]]", p)} for p in papers
    ]
    assert [len(shape) for shape in shapes] == [1] * 12
    assert len(set().union(*shapes)) > 2
