import io
import random
import re
import tarfile
from itertools import islice

import pytest

from training.corpora.extraction import corpus_papers, own_papers
from training.corpora.papers import Paper, read_papers, write_paper
from training.default.examples import Example, balanced_examples, paper_examples, read_examples, write_examples

JATS = """<article><body><sec><title>Introduction</title>
<p>Moths navigate by the stars at 5% contrast (<xref ref-type="bibr" rid="r1">Ames, 2001</xref>;
<xref ref-type="bibr" rid="r2">Bell, 2002</xref>). As <xref ref-type="bibr" rid="r1">Ames (2001)</xref> saw, they
drift. We tracked nine moths for <inline-formula>t</inline-formula> nights.<table-wrap><table>Cell text is here.</table>
</table-wrap></p></sec></body><back><ref-list><ref id="r1"><surname>Ames</surname><year>2001</year>
<article-title>Night <italic>flight</italic></article-title></ref></ref-list></back></article>"""
PHYSICS = """Introduction

Moths navigate by the stars at 5% contrast [\\cite=r1] [\\cite=r2]. As seen in [\\cite=r1], they drift. We tracked nine
moths for

[formula]

nights."""


def archived(folder, corpus, name, content):
    (folder / "corpora").mkdir()
    with tarfile.open(folder / "corpora" / f"{corpus}.tar.xz", "w:xz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(content.encode())
        archive.addfile(member, io.BytesIO(content.encode()))
    return next(corpus_papers(folder, corpus))


@pytest.mark.parametrize(("corpus", "name", "content"), [("elife", "a.xml", JATS), ("arxiv-physics", "a.txt", PHYSICS)])
def test_an_adapter_keeps_asides_and_plain_sentences_and_drops_grammatical_citations(tmp_path, corpus, name, content):
    paper = archived(tmp_path, corpus, name, content)
    assert (paper.sentences[0].section, paper.sentences[0].keys) == ("Introduction", ("r1", "r2"))
    assert paper_examples(paper, random.Random(0), training=False) == (
        [Example("Moths navigate by the stars at 5% contrast.", (7,))],
        [Example("We tracked nine moths for X nights.", ())],
    )


def test_papers_and_examples_survive_being_stored(tmp_path):
    paper = archived(tmp_path, "elife", "a.xml", JATS)
    write_paper(tmp_path / "papers", paper)
    (stored,) = read_papers(tmp_path / "papers", paper.split, [paper.field])
    assert (stored.references[0].title, stored.references[0].authors) == ("Night flight", ("Ames",))
    assert [(s.text, s.keys, s.section) for s in stored.sentences] == [
        (s.text, s.keys, s.section) for s in paper.sentences
    ]
    examples = balanced_examples([stored], 5, seed=0, training=False)
    write_examples(tmp_path / "examples.txt", examples)
    assert read_examples(tmp_path / "examples.txt") == examples == balanced_examples([paper], 5, seed=0, training=False)


def test_a_tenth_of_the_papers_is_held_out_twice_by_name():
    splits = [Paper(f"paper {number}", "any", ()).split for number in range(2000)]
    assert [splits.count(split) / 2000 for split in ("train", "dev", "test")] == pytest.approx(
        [0.8, 0.1, 0.1], abs=0.03
    )


def test_an_own_manuscript_with_its_includes_is_one_paper(tmp_path):
    (tmp_path / "main.tex").write_text("\\documentclass{article}\\begin{document}\n\\input{part}\n\\end{document}")
    (tmp_path / "part.tex").write_text("Moths navigate by the stars~\\cite{a}.")
    (tmp_path / "note.md").write_text("Bats hunt moths by sound [@b].")
    papers = {paper.name: [sentence.keys for sentence in paper.sentences] for paper in own_papers(tmp_path)}
    assert papers == {"main.tex": [("a",)], "note.md": [("b",)]}


TELLS = [
    r"\s\s",
    r"\s[.,;:)\]](\s|$)",
    r"[(\[]\s*[)\]]",
    r"[,;]\s?[,;.)]",
    r"\(\s",
    r"\((see|e\.g\.),?\)",
    r"et al\b",
    "~",
]


@pytest.mark.parametrize("corpus", ["arxiv-ml", "elife", "plos", "arxiv-physics", "langsci"])
def test_spacing_and_punctuation_do_not_tell_lifted_sentences_from_uncited_ones(shared_data, corpus):
    examples = balanced_examples(islice(corpus_papers(shared_data, corpus), 16), 500, seed=0, training=False)
    assert len(examples) > 200
    for tell in TELLS:
        excess = sum((1 if example.places else -1) for example in examples if re.search(tell, example.text))
        assert abs(excess) <= 0.01 * len(examples), tell
