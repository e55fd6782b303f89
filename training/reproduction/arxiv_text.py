"""Build an arXiv-80MB-style set: papers as plain text, each citing in one of the styles of the paper's Table 1.

Few of the LaTeX sources carry their bibliography, so authors and years are read off the citation
keys and filled up from the paper's other keys. They have the right form, and are not to be believed.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from citelsp.prose.sentence import TYPED, Sentence
from training.corpora.extraction import corpus_papers
from training.reproduction.labels import with_mark

STYLES = (
    "[{number}]",
    "[{0}]",
    "({0}, {year})",
    "({0}, {1} and {2}, {year})",
    "({0}, {1} et al. {year})",
    "({0}, {1} & {2}, {year})",
)
_NAME = re.compile(r"[A-Za-z][a-z]+")
_YEAR = re.compile(r"(?:19|20)\d\d")


def _citations(sentences: Sequence[Sentence], style: str, generator: random.Random) -> dict[str, str]:
    """How each key is printed."""
    keys = dict.fromkeys(key for sentence in sentences for key in sentence.keys)
    names = {key: match[0].capitalize() for key in keys if (match := _NAME.search(key))}
    pool = list(names.values()) or ["Author"]
    printed = {}
    for number, key in enumerate(keys, 1):
        first, *others = generator.choices(pool, k=3)
        year = match[0] if (match := _YEAR.search(key)) else generator.randrange(1990, 2021)
        printed[key] = style.format(names.get(key, first), *others, number=number, year=year)
    return printed


def _with_citations(sentence: Sentence, printed: dict[str, str]) -> str:
    marks: defaultdict[int, list[str]] = defaultdict(list)
    for citation in sentence.citations:
        marks[citation.word] += [printed[key] for key in citation.keys if key in printed]
    words = sentence.text.split()
    for index, found in marks.items():
        if found:
            words[index] = with_mark(words[index], ", ".join(found))
    return " ".join(words)


def plain_text(sentences: Sequence[Sentence], style: str, generator: random.Random) -> str:
    """A paragraph a line. Sentences whose citations are typed or grammatical fit no style, and are left out."""
    kept = [
        sentence
        for sentence in sentences
        if sentence.wording.kind in ("body", "item")
        and not sentence.skipped
        and not any(citation.grammatical or citation.command == TYPED for citation in sentence.citations)
    ]
    printed = _citations(kept, style, generator)
    paragraphs = groupby(kept, key=lambda sentence: sentence.paragraph)
    return "\n".join(" ".join(_with_citations(sentence, printed) for sentence in group) for _, group in paragraphs)


def plain_papers(data: Path, seed: int) -> Iterator[str]:
    for paper in corpus_papers(data, "arxiv-ml"):
        generator = random.Random(f"{seed} {paper.name}")
        if text := plain_text(paper.sentences, generator.choice(STYLES), generator):
            yield text
