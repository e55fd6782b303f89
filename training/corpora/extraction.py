"""Reads the corpus archives, or a lab's own folder of manuscripts, into papers."""

import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from citelsp.errors import CitelspError
from citelsp.formats.latex import LATEX
from citelsp.project.bibliography.items import from_item
from citelsp.project.selection import select
from citelsp.project.workspace import Workspace
from training.corpora.papers import Paper
from training.corpora.to_latex import arxiv_to_latex, jats_references, jats_to_latex, physics_to_latex

FIELDS = {
    "plos": "life-sciences",
    "langsci": "linguistics",
    "arxiv-physics": "physics",
    "elife": "life-sciences",
    "arxiv-ml": "machine-learning",
    "more/plos": "life-sciences",
    "more/langsci": "linguistics",
    "more/arxiv-physics": "physics",
}
OWN_FIELD = "own"
_ARXIV_VERSION = re.compile(r"v\d+$")


def corpus_papers(data: Path, corpus: str) -> Iterator[Paper]:
    archive = data / "corpora" / f"{corpus}.tar.xz"
    if not archive.is_file():
        raise CitelspError(f"there is no {archive}; fetch it with `python -m training.download {data} {corpus}`")
    with tarfile.open(archive, "r|xz") as members:
        for member in members:
            if member.name.endswith((".tex", ".txt", ".xml")) and (file := members.extractfile(member)):
                yield _paper(corpus.removeprefix("more/"), Path(member.name), file.read())


def own_papers(folder: Path) -> Iterator[Paper]:
    """Each manuscript under the folder, with the files that it includes, is one paper."""
    for selection in select(Workspace(folders=(folder.resolve(),)), [folder]):
        by_root: dict[Path, list[Path]] = {}
        for path in selection.paths:
            by_root.setdefault(selection.workspace.manuscript(path).root, []).append(path)
        for root, paths in by_root.items():
            manuscript = selection.workspace.manuscript(root)
            sentences = (
                sentence._replace(paragraph=number * 2**32 + sentence.paragraph)
                for number, path in enumerate(paths)
                for sentence in manuscript.sentences(path)
            )
            yield Paper(root.relative_to(folder.resolve()).as_posix(), OWN_FIELD, tuple(sentences))


def _paper(corpus: str, path: Path, content: bytes) -> Paper:
    # Versions of one arXiv paper share a name, and so a split.
    name = path.as_posix() if corpus == "langsci" else _ARXIV_VERSION.sub("", path.stem)
    if path.suffix == ".xml":
        article = ElementTree.fromstring(content)
        body = article.find("body")
        sentences = LATEX.parse("" if body is None else jats_to_latex(body)).sentences
        return Paper(name, FIELDS[corpus], sentences, tuple(jats_references(article)))
    source = content.decode("utf-8", errors="replace")
    adapter = {"arxiv-physics": physics_to_latex, "arxiv-ml": arxiv_to_latex}.get(corpus, str)
    source = adapter(source)
    declared = LATEX.outline(source)
    references = tuple(from_item(item.key, item.text, path) for item in declared.bibliography_items)
    return Paper(name, FIELDS[corpus], LATEX.parse(source, declared.definitions).sentences, references)
