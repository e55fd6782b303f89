"""Bibliographies as writers keep them: some of what they will cite, among entries that they never will."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from citelsp.predict.library import Library
from citelsp.reference import Reference
from training.corpora.papers import Paper

_AUTHOR_YEAR_WORD = re.compile(r"([a-z]+)[\W_]*\d{2,4}[\W_]*([a-z]{3,})?", re.IGNORECASE)


def references_of(paper: Paper) -> Sequence[Reference]:
    """Its reference list, or for want of one what its keys tell: `he2016deep` an author and a word, `bert` a title."""
    if paper.references:
        return paper.references
    keys = dict.fromkeys(key for sentence in paper.sentences for key in sentence.keys)
    return [
        Reference(key, parts[2] or "", (parts[1],)) if (parts := _AUTHOR_YEAR_WORD.match(key)) else Reference(key, key)
        for key in keys
    ]


def spare_entries(papers: Sequence[Paper]) -> dict[str, list[Reference]]:
    """By field, under keys that no paper cites."""
    spare: dict[str, list[Reference]] = {}
    for paper in papers:
        entries = spare.setdefault(paper.field, [])
        entries += [replace(entry, key=f"{paper.name} {entry.key}") for entry in references_of(paper)]
    return spare


def library_of(paper: Paper, spare: Sequence[Reference], kept: float, others: int, chance: random.Random) -> Library:
    """The share `kept` of its own entries, and some `others`."""
    own = [entry for entry in references_of(paper) if chance.random() < kept]
    drawn = chance.sample(spare, min(others, len(spare)))
    return Library(own + [entry for entry in drawn if not entry.key.startswith(f"{paper.name} ")])
