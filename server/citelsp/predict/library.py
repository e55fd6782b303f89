"""Which entries of the bibliography a sentence seems to speak of. One that is cited nowhere is evidence."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from heapq import nlargest

import numpy as np
from numpy.typing import NDArray

from citelsp.predict.names_and_claims import is_name
from citelsp.reference import Reference

MATCH = np.dtype([("entry", np.int32), ("word", np.int32), ("topic", np.float32), ("name", np.float32)])
_BY_TOPIC, _BY_NAME = 4, 4  # matches kept for a sentence
_NO_MATCH = (-1, -1, 0.0, 0.0)
_PIECE = re.compile(r"[^\W_]+")
_STEM = 6  # letters
_GRAMMAR = frozenset(
    _PIECE.findall(
        "the and for with from that this these their its our are was were has have not can all via using use used into "
        "between based new than more two one how what which when does during through over under toward towards also"
    )
)
# How surely a name means the entry: it heads the title ("BERT: ..."), is the first author, or is merely there.
_HEADS_TITLE, _FIRST_AUTHOR, _IS_THERE = 1.0, 0.7, 0.5
_MOST_ENTRIES = 40  # a word that more entries share points at none of them


class Library:
    def __init__(self, references: Sequence[Reference]) -> None:
        # A work that is listed under two keys is cited if either is.
        works = {_work(reference): reference for reference in references}
        numbers = {work: row for row, work in enumerate(works)}
        self._rows = {reference.key: numbers[_work(reference)] for reference in references}
        self.size = len(works)
        titles: dict[str, list[int]] = defaultdict(list)
        self._names: dict[str, dict[int, float]] = defaultdict(dict)
        for row, reference in enumerate(works.values()):
            pieces = _PIECE.findall(reference.title.lower())
            for stem in _stems(pieces):
                titles[stem].append(row)
            for name, sureness in _names_of(reference, pieces):
                self._names[name][row] = sureness
        # A small bibliography cannot show that a word is rare, so each counts as if it had a hundred entries more.
        self._titles = {
            stem: (math.log((self.size + 100) / (len(rows) + 1)), rows)
            for stem, rows in titles.items()
            if len(rows) <= _MOST_ENTRIES
        }
        self._weights = [10.0] * self.size
        for rarity, rows in self._titles.values():
            for row in rows:
                self._weights[row] += rarity
        self._matches_of = lru_cache(maxsize=20_000)(self._match)

    def matches(self, texts: Iterable[str]) -> NDArray[np.void]:
        """(sentence, match) of `MATCH`, padded with the entry -1."""
        return np.frombuffer(b"".join(map(self._matches_of, texts)), MATCH).reshape(-1, _BY_TOPIC + _BY_NAME)

    def among(self, keys: Collection[str]) -> NDArray[np.bool_]:
        """For each entry, and for the padding, whether it has one of these keys."""
        found = np.zeros(self.size + 1, bool)
        found[[self._rows[key] for key in keys if key in self._rows]] = True
        return found

    def _match(self, text: str) -> bytes:
        shared: dict[int, float] = defaultdict(float)
        for stem in _stems(_PIECE.findall(text.lower())):
            rarity, rows = self._titles.get(stem, (0.0, ()))
            for row in rows:
                shared[row] += rarity
        topics = {row: weight / self._weights[row] for row, weight in shared.items()}
        named = [
            (row, position, topics.get(row, 0.0), sureness / len(entries) ** 0.5)
            for position, word in enumerate(text.split())
            for name, is_marked in _names_in(word, position == 0)
            if len(entries := self._names.get(name, {})) <= _MOST_ENTRIES
            for row, sureness in entries.items()
            if is_marked or sureness == _HEADS_TITLE
        ]
        found = [(row, -1, topics[row], 0.0) for row in nlargest(_BY_TOPIC, topics, key=topics.__getitem__)]
        found += nlargest(_BY_NAME, named, key=lambda match: match[2] + match[3])
        return np.array(found + [_NO_MATCH] * (_BY_TOPIC + _BY_NAME - len(found)), MATCH).tobytes()


def _work(reference: Reference) -> tuple[str, ...]:
    return (reference.title.lower(), *reference.authors[:1]) if reference.title else ("", reference.key)


def _stems(pieces: Iterable[str]) -> Iterable[str]:
    return dict.fromkeys(
        piece.removesuffix("s")[:_STEM] for piece in pieces if len(piece) > 2 and piece not in _GRAMMAR
    )


def _names_of(reference: Reference, title: Sequence[str]) -> Iterable[tuple[str, float]]:
    """The surest last."""
    surnames = [_PIECE.findall(author.lower())[-1:] for author in reference.authors[:4]]
    head = _PIECE.findall(reference.title.lower().partition(":")[0])
    for pieces, sureness in (
        (title, _IS_THERE),
        *((surname, _IS_THERE) for surname in surnames[1:]),
        *((surname, _FIRST_AUTHOR) for surname in surnames[:1]),
        (head[:1] if len(head) <= 2 else (), _HEADS_TITLE),
        ([reference.key.lower()] if reference.key.lower() in title else (), _HEADS_TITLE),
    ):
        yield from ((piece, sureness) for piece in pieces if len(piece) > 2 and piece not in _GRAMMAR)


@lru_cache(maxsize=32768)
def _names_in(word: str, opens_sentence: bool) -> tuple[tuple[str, bool], ...]:
    """Its pieces, and whether capitals or digits mark it as a name."""
    is_marked = is_name(word, opens_sentence=opens_sentence) or bool(re.search(r"[a-z]\d", word))
    return tuple((piece, is_marked) for piece in _PIECE.findall(word.lower()))
