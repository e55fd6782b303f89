"""The name or the few words that a citation directly follows. They tell the places of one sentence apart."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from citelsp.prose.names import name_before, names_in
from citelsp.suggest import names, terms
from citelsp.suggest.terms import WORD, Floats, Ids
from citelsp.suggest.usage import Question, Usage

_LONGEST = 4  # words


class Phrase:
    def __init__(self, usage: Usage, question: Question) -> None:
        self._usage, self._entries, self._question = usage, usage.entries, question
        text = question.sentence.text
        self._chunks = text.split()
        self.name = name = name_before(text, question.word)
        others = [other for other in names_in(text) if other != name]
        self.other_items = [other.text for other in others if name and other.series == name.series]
        self._last = name.last if name else min(question.word, len(self._chunks) - 1)
        # An acronym in brackets goes with the words that it stands for.
        is_alone = name is not None and not self._chunks[name.first].startswith("(")
        self._first = name.first if name and is_alone else self._start()
        self._other_names = [other.text for other in others if not self._first <= other.last <= self._last]

    def _start(self) -> int:
        cited = {citation.word for citation in self._question.sentence.citations}
        for at in range(self._last - 1, max(self._last - _LONGEST, -1), -1):
            if at in cited or self._chunks[at] in ("and", "or") or self._chunks[at].endswith((",", ";", ":")):
                return at + 1
        return max(self._last - _LONGEST + 1, 0)

    def evidence(self) -> Iterator[Floats]:
        entries, chunks = self._entries, self._chunks[self._first : self._last + 1]
        phrase = " ".join(chunks)
        stems = _ids(terms.stem_list(phrase))
        yield entries.titles.cosines(stems, _alike(stems))[0]
        grams = _ids(terms.gram_list(phrase))
        yield entries.title_grams.cosines(grams, _alike(grams))[0]
        yield self._citing_sentences(stems)
        initials = "".join(word[0] for word in WORD.findall(terms.fold(phrase)) if not terms.is_stop_word(word))
        yield entries.key_names.held(_ids(terms.term_id(initials[-length:]) for length in range(2, len(initials) + 1)))

        own = self.name.text if self.name else "".join(chunks[-1:])
        as_name, in_title, in_key, spelt = ties = self._ties([own])
        yield from ties
        yield entries.authors.held(_hashed(names.capitalised_in, [phrase]))
        cited_after = self._cited_after()
        yield cited_after
        tie = np.max([as_name, 0.7 * in_title, 0.8 * in_key, 0.6 * spelt, cited_after], axis=0) ** 3
        yield tie / (tie.sum() + 0.05)
        for rivals in (self._other_names, self.other_items):
            yield np.max(self._ties(rivals), axis=0) * (tie == 0) if rivals else np.zeros_like(tie)

    def _ties(self, written: list[str]) -> list[Floats]:
        """How far each entry goes by one of these names: its title's name, a word of it, its key, its initials."""
        entries = self._entries
        spellings = _hashed(names.names_in, written)
        in_title = np.zeros(len(entries), np.float32)
        for name in written:
            if stems := terms.stem_list(name):
                in_title = np.maximum(in_title, np.mean([entries.titles.held(_ids([one])) for one in stems], 0) ** 2)
        spelt = entries.initials.held(_hashed(names.acronyms_in, written))
        return [entries.names.held(spellings), in_title, entries.key_names.held(spellings), spelt]

    def _citing_sentences(self, stems: Ids) -> Floats:
        usage = self._usage
        elsewhere = usage.positions != self._question.position
        best = np.zeros(len(self._entries), np.float32)
        np.maximum.at(best, usage.rows, usage.context_ends.cosines(stems, _alike(stems))[0][usage.places] * elsewhere)
        return best

    def _cited_after(self) -> Floats:
        """The share of this name's citations that hold each entry."""
        shares = np.zeros(len(self._entries), np.float32)
        citations = self._usage.cited_after.get(self.name.spelling, []) if self.name else []
        for rows in citations:
            shares[rows] += 1 / (len(citations) * len(rows) ** 0.5)
        return shares


def _ids(ids: Iterable[int]) -> Ids:
    return np.fromiter(ids, np.int64)


def _hashed(find: Callable[[str], list[str]], texts: Iterable[str]) -> Ids:
    return _ids(terms.term_id(found) for text in texts for found in find(text))


def _alike(ids: Ids) -> Floats:
    return np.ones((1, len(ids)), np.float32)
