"""An inverted index: which of many short texts share terms with a question, in time that grows with the matches."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from citelsp.suggest.terms import Floats, Ids


class Table(NamedTuple):
    """A number for each of some terms."""

    ids: Ids  # sorted
    values: Floats
    default: float

    def of(self, ids: Ids) -> Floats:
        if not len(self.ids):
            return np.full(len(ids), self.default, np.float32)
        at = np.minimum(np.searchsorted(self.ids, ids), len(self.ids) - 1)
        return np.where(self.ids[at] == ids, self.values[at], self.default).astype(np.float32)


class TermIndex:
    """A term weighs by its rarity both in these texts and in papers at large, as a short list says little of that."""

    def __init__(self, ids: Ids, lengths: Sequence[int], weights: Floats | None, rarity: Table) -> None:
        """`ids` holds the terms of all the texts, one text after another."""
        self._size = len(lengths)
        self._rarity = rarity
        cells = ids << 24 | np.repeat(np.arange(self._size), np.array(lengths, np.int64))
        order = np.argsort(cells)
        firsts = _run_starts(cells[order])
        cells = cells[order[firsts]]
        self._rows = (cells & 0xFFFFFF).astype(np.int32)
        self._weights = np.ones(len(cells), np.float32)
        if weights is not None and len(cells):
            self._weights = np.maximum.reduceat(weights[order], firsts)
        self._starts = _run_starts(cells >> 24)
        self._counts = np.diff(self._starts, append=len(cells))
        self._terms = cells[self._starts] >> 24
        self._local = Table(self._terms, self._local_rarity(self._counts), float(self._local_rarity(np.ones(1))[0]))
        self._weights *= np.repeat(self._importance(self._terms), self._counts)
        # The added constant keeps a title of one word from matching perfectly by chance.
        self._lengths = np.sqrt(np.bincount(self._rows, self._weights**2, self._size) + 0.3).astype(np.float32)

    @classmethod
    def of_lists(cls, texts: Sequence[Sequence[int]], rarity: Table) -> "TermIndex":
        return cls(np.fromiter(chain.from_iterable(texts), np.int64), [len(text) for text in texts], None, rarity)

    @classmethod
    def of_weighted(cls, texts: Sequence[dict[int, float]], rarity: Table) -> "TermIndex":
        weights = np.fromiter(chain.from_iterable(text.values() for text in texts), np.float32)
        return cls(np.fromiter(chain.from_iterable(texts), np.int64), [len(text) for text in texts], weights, rarity)

    def cosines(self, ids: Ids, views: Floats) -> Floats:
        """A row for each view, which is one way of weighing the question's terms; a column for each text."""
        views, cells, terms = self._matches(ids, views)
        views = views / np.sqrt((views**2).sum(axis=1, keepdims=True) + 0.1)
        rows, weights = self._rows[cells], self._weights[cells]
        sums = np.array([np.bincount(rows, view[terms] * weights, self._size) for view in views], np.float32)
        return np.asarray(sums / self._lengths, np.float32)

    def strongest(self, ids: Ids, views: Floats) -> Floats:
        """The same for the best single term in common, whatever else either side says."""
        views, cells, terms = self._matches(ids, views)
        best = np.zeros((len(views), self._size), np.float32)
        for row, view in zip(best, views, strict=True):
            np.maximum.at(row, self._rows[cells], view[terms] * self._weights[cells])
        return best

    def held(self, ids: Ids) -> Floats:
        """For each text, the greatest weight that it was given for any of these terms, however common that is."""
        return self.strongest(ids, self._importance(ids)[None] ** -2).ravel()

    def _matches(self, ids: Ids, views: Floats) -> tuple[Floats, Ids, Ids]:
        """The views over distinct terms, the cells that hold one of them, and which one each holds."""
        if not len(ids) or not len(self._terms):
            return views, np.empty(0, np.int64), np.empty(0, np.int64)
        order = np.argsort(ids)
        firsts = _run_starts(ids[order])
        ids = ids[order[firsts]]
        views = np.maximum.reduceat(views[:, order], firsts, axis=1) * self._importance(ids)
        at = np.minimum(np.searchsorted(self._terms, ids), len(self._terms) - 1)
        counts = np.where(self._terms[at] == ids, self._counts[at], 0)
        cells = np.arange(counts.sum()) + np.repeat(self._starts[at] - (np.cumsum(counts) - counts), counts)
        return views, cells, np.repeat(np.arange(len(ids)), counts)

    def _importance(self, ids: Ids) -> Floats:
        return np.asarray(np.sqrt(self._local.of(ids) * self._rarity.of(ids)), np.float32)

    def _local_rarity(self, counts: np.ndarray) -> Floats:
        return np.asarray(np.log((self._size + 5) / counts) / np.log(self._size + 5), np.float32)


def _run_starts(ordered: Ids) -> Ids:
    return np.flatnonzero(np.concatenate(([True], ordered[1:] != ordered[:-1]))[: len(ordered)])
