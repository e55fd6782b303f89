"""Bibliographies as writers keep them: some of what they will cite, among entries that they never will."""

import random
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from citelsp.predict.library import Library
from citelsp.predict.names_and_claims import PUNCTUATION, is_name
from citelsp.reference import Reference
from training.corpora.papers import Paper

_AUTHOR_YEAR_WORD = re.compile(r"([a-z]+)[\W_]*\d{2,4}[\W_]*([a-z]{3,})?", re.IGNORECASE)


def references_of(paper: Paper) -> Sequence[Reference]:
    """Its reference list, or for want of one what its keys tell: `he2016deep` an author and a word, `bert` a title."""
    if paper.references:
        return paper.references
    keys = dict.fromkeys(key for sentence in paper.sentences for key in sentence.keys)
    words = {word for sentence in paper.sentences for word in sentence.text.split()[1:]}
    names = {word.strip(PUNCTUATION).lower() for word in words if is_name(word, opens_sentence=True)}
    return [_told_by(key, names) for key in keys]


def _told_by(key: str, names: Collection[str]) -> Reference:
    if not (parts := _AUTHOR_YEAR_WORD.match(key)):
        return Reference(key, key)
    # A name stands alone at the head of its title ("BERT: ..."), and any other word only begins it.
    word = (parts[2] or "").lower()
    return Reference(key, word if word in names or not word else f"{word} of the", (parts[1],))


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
