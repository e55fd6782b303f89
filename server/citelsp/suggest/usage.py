"""What the manuscript's own sentences say about the entries. It is made anew after an edit, from cached parts."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citelsp.prose.names import name_before
from citelsp.prose.sentence import Sentence
from citelsp.suggest import terms
from citelsp.suggest.entries import Entries
from citelsp.suggest.term_index import Table, TermIndex
from citelsp.suggest.terms import Floats, Ids, Terms


class Question(NamedTuple):
    """A place that wants a citation."""

    sentence: Sentence
    position: int  # of that sentence, or the nearest one, counted through all the files; or `Usage.nowhere`
    word: int  # the citation follows this word of it
    beside: tuple[str, ...] = ()  # the keys that the citation has already
    hint: str = ""  # what the author has noted of the source; or a key, which is then offered


def closeness(words: Ids, word: int, reach: float) -> Floats:
    """A citation speaks mostly for the words just before it."""
    distance = np.where(words <= word, word - words, 3 * (words - word) + reach / 2)
    return np.asarray(np.exp(-distance / reach), np.float32)


class Usage:
    def __init__(self, entries: Entries, files: Sequence[Sequence[Sentence]]) -> None:
        self.entries = entries
        self.sentences = [sentence for file in files for sentence in file]
        numbered = [(number, sentence) for number, file in enumerate(files) for sentence in file]
        self.paragraphs = _numbers((number, sentence.paragraph) for number, sentence in numbered)
        self.sections = _numbers((number, sentence.section) for number, sentence in numbered)
        self.nowhere = len(self.sentences) + 1000  # the position of a sentence that is near no other
        self._find_mentions()
        self._count_words()
        self.context_stems = self._contexts(terms.stems, reach=10, floor=0.3)
        self.context_grams = self._contexts(terms.grams, reach=5, floor=0.1)
        self.context_ends = self._contexts(terms.stems, reach=1.5, floor=0.0)

        self.times_cited = np.bincount(self.rows, minlength=len(entries))
        cited_rows, firsts = np.unique(self.rows, return_index=True)
        self.first_mentions = np.sort(firsts)
        self._unused_copies = np.isin(entries.works, entries.works[cited_rows]) & (self.times_cited == 0)
        years = entries.years[cited_rows]
        years = years[~np.isnan(years)]
        self.usual_year = float(np.median(years)) if len(years) else np.nan
        self.orderliness = self._orderliness()
        authors = np.array([author for row in cited_rows.tolist() for author in entries.author_ids[row]], np.int64)
        self.authors_cited = entries.authors.strongest(authors, np.ones((1, len(authors)), np.float32))[0]

    def candidates(self, question: Question) -> NDArray[np.bool_]:
        """Not what the citation holds already, nor a second entry for a work that is cited under another key."""
        held = [row for key in question.beside if (row := self.entries.row(key)) is not None]
        allowed: NDArray[np.bool_] = ~self._unused_copies
        allowed[held] = False
        return allowed

    def _find_mentions(self) -> None:
        """A place is one citation; a mention is one entry at one place."""
        self._places: list[tuple[str, int]] = []
        self.cited_after: dict[str, list[list[int]]] = {}  # by a name's spelling, the rows of each of its citations
        mentions = []
        for position, sentence in enumerate(self.sentences):
            for citation in sentence.wording.citations:
                if rows := [row for key in citation.keys if (row := self.entries.row(key)) is not None]:
                    mentions += [(row, len(self._places), position, citation.word) for row in dict.fromkeys(rows)]
                    self._places.append((sentence.text, citation.word))
                    if name := name_before(sentence.text, citation.word):
                        self.cited_after.setdefault(name.spelling, []).append(rows)
        self.rows, self.places, self.positions, self.words = np.array(mentions, np.int64).reshape(-1, 4).T

    def _count_words(self) -> None:
        nothing = np.empty(0, np.int64)
        # The abstract would be the first to mention everything.
        stems = [nothing if sentence.skipped else terms.distinct_stems(sentence.text) for sentence in self.sentences]
        positions = np.repeat(np.arange(len(stems)), [len(ids) for ids in stems])
        ids, firsts, counts = np.unique(terms.joined(stems), return_index=True, return_counts=True)
        self.first_use = Table(ids, positions[firsts].astype(np.float32), np.inf)
        self.sentence_counts = Table(ids, counts.astype(np.float32), 1.0)
        self.topicality = self.entries.titles.cosines(ids, np.log1p(counts, dtype=np.float32)[None])[0]

    def _contexts(self, analyse: Callable[[str], Terms], reach: float, floor: float) -> TermIndex:
        analysed = [analyse(text) for text, _ in self._places]
        lengths = [len(found.ids) for found in analysed]
        cited_words = np.repeat(np.array([word for _, word in self._places], np.int64), np.array(lengths, np.int64))
        weights = floor + (1 - floor) * closeness(
            terms.joined(found.words for found in analysed) - cited_words, 0, reach
        )
        return TermIndex(terms.joined(found.ids for found in analysed), lengths, weights, self.entries.rarity)

    def _orderliness(self) -> float:
        """How far the bibliography follows the text, as it does when entries are pasted in while writing."""
        rows, places = self.rows[self.first_mentions], self.places[self.first_mentions]
        steps = np.abs(np.diff(rows))[np.diff(places) > 0]
        by_chance = min(1.0, 8 / len(self.entries))
        return max(0.0, float((steps <= 4).sum() - by_chance * len(steps)) / (len(steps) + 5))


def _numbers(labels: Iterable[Hashable]) -> Ids:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int64)
