"""What a document has already said of each term: how often it was named, and whether it was cited."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citelsp.predict.names_and_claims import PUNCTUATION, is_name
from citelsp.prose.sentence import SENTENCES_KEPT, Sentence

Integers = NDArray[np.int64]

_SHORTEST_TERM = 5  # shorter words that are not names are mostly grammar
_REACH = 2  # a citation belongs to a name this many words back, as in "the Adam optimiser"
_INTRODUCES = re.compile(
    r"\b(?:[Ww]e (?:\w+ ){0,2}(?:propose|present|introduce|develop|call|name|release)d? |[Oo]ur (?=\w*[A-Z]|proposed))"
)
_USING = frozenset(["with", "using", "use", "uses", "used", "via", "package", "library"])


class Terms(NamedTuple):
    """One sentence's distinct terms."""

    codes: bytes  # an int64 for each: its hash, with the lowest bit set for a name
    before: tuple[int, ...]  # for each word, the term that a citation after it would belong to, or -1
    own: tuple[int, ...]  # the hashes of the names that it introduces as the authors' own
    used: frozenset[int]  # the words that say what was used, which are names even in lower case: "with lme4"


@lru_cache(maxsize=SENTENCES_KEPT)
def terms_of(text: str) -> Terms:
    numbers: dict[int, int] = {}
    before, last_name, last_name_at = [], -1, -_REACH
    for position, word in enumerate(text.split()):
        core, named = word.strip(PUNCTUATION), is_name(word, opens_sentence=position == 0)
        number = -1
        if named or len(core) >= _SHORTEST_TERM:
            number = numbers.setdefault(_hash(core) & ~1 | named, len(numbers))
        if named:
            last_name, last_name_at = number, position
        before.append(last_name if position - last_name_at < _REACH else number)
    said = _INTRODUCES.search(text)
    own = [_hash(word.strip(PUNCTUATION)) >> 1 for word in text[said.end() :].split() if is_name(word)] if said else []
    used = frozenset(position for position, word in enumerate(text.split(), 1) if word in _USING)
    return Terms(np.array(list(numbers), np.int64).tobytes(), tuple(before), tuple(own[:1]), used)


def _hash(core: str) -> int:
    return hash(core.lower().removesuffix("s"))


class Mentions:
    """Every term of every sentence, end to end, with what the document says of it elsewhere."""

    def __init__(self, sentences: Sequence[Sentence], abstract: Sequence[Sentence]) -> None:
        self.terms = [terms_of(sentence.wording.mapped.text) for sentence in sentences]
        codes = np.frombuffer(b"".join(terms.codes for terms in self.terms), np.int64)
        self.counts = np.array([len(terms.codes) // 8 for terms in self.terms])
        self.starts = np.cumsum(self.counts) - self.counts
        self.sentence = np.repeat(np.arange(len(sentences)), self.counts)
        self.is_name = (codes & 1).astype(bool)
        announced = [terms_of(sentence.text) for sentence in abstract]
        self.in_abstract = np.isin(codes >> 1, np.frombuffer(b"".join(t.codes for t in announced), np.int64) >> 1)
        self.is_own = np.isin(codes >> 1, [code for terms in (*announced, *self.terms) for code in terms.own])

        self._order = order = np.argsort(codes >> 1, kind="stable")
        self._rank = np.empty_like(order)
        self._rank[order] = np.arange(len(order))
        opens_group = np.diff(codes[order] >> 1, prepend=np.iinfo(np.int64).min // 2) != 0
        self._term: Integers = (np.cumsum(opens_group) - 1)[self._rank]
        self.earlier = self._rank - np.flatnonzero(opens_group)[self._term]
        self.total = np.bincount(self._term)[self._term]
        self.since_mention = self._sentences_since(order)

        cited = [(index, sentence) for index, sentence in enumerate(sentences) if sentence.wording.cited]
        anchors = [
            self.starts[index] + term
            for index, sentence in cited
            for citation in sentence.citations
            if (before := self.terms[index].before) and (term := before[citation.word]) >= 0
        ]
        self.since_citation = self._sentences_since(np.array(anchors, np.int64))
        self.cited_earlier = np.isfinite(self.since_citation)
        self.cited_anywhere = self._first_sentence(np.array(anchors, np.int64)) < len(sentences)
        is_cited = np.zeros(len(sentences), bool)
        is_cited[[index for index, _ in cited]] = True
        self.near_citation_earlier = self._first_sentence(np.flatnonzero(is_cited[self.sentence])) < self.sentence

    def per_sentence(self, values: NDArray[np.generic]) -> NDArray[np.float64]:
        return np.bincount(self.sentence, values.astype(np.float64), len(self.counts)).astype(np.float64)

    def _sentences_since(self, mentions: Integers) -> NDArray[np.float64]:
        """For every mention, how far back its term last was among `mentions`; infinite if it never was."""
        marked = np.full(len(self._order), -1)
        marked[self._rank[mentions]] = self._rank[mentions]
        latest = np.concatenate([[-1], np.maximum.accumulate(marked)])[self._rank]
        found = self._order[latest]
        return np.where((latest >= 0) & (self._term[found] == self._term), self.sentence - self.sentence[found], np.inf)

    def _first_sentence(self, mentions: Integers) -> Integers:
        """For every mention, the first sentence in which its term is among `mentions`."""
        first = np.full(len(self._term), len(self.counts))
        np.minimum.at(first, self._term[mentions], self.sentence[mentions])
        return first[self._term]
