"""The index of a bibliography. It is built once, and outlives edits to the manuscript."""

from collections.abc import Sequence

import numpy as np

from citelsp.reference import Reference
from citelsp.suggest import names
from citelsp.suggest.term_index import Table, TermIndex
from citelsp.suggest.terms import WORD, fold, gram_list, pair_list, stem_list, term_id

_LONGEST_TITLE = 400
_LONGEST_ABSTRACT = 2500
# What a word counts for in an entry's description, beside 1 for a word of its title.
_KEYWORD, _VENUE, _ABSTRACT = 0.8, 0.5, 0.4


class Entries:
    def __init__(self, references: Sequence[Reference], rarity: Table) -> None:
        self.references = references
        self.rarity = rarity
        # BibTeX forgives a key cited in the wrong case; an exact match wins.
        self._rows = {reference.key.lower(): row for row, reference in enumerate(references)}
        self._rows |= {reference.key: row for row, reference in enumerate(references)}
        titles = [reference.title[:_LONGEST_TITLE] for reference in references]
        keys = [names.key_words(reference) for reference in references]
        self.title_stems = [stem_list(title) for title in titles]
        self.author_ids = [_hashed(names.author_names(reference)) for reference in references]
        self.years = np.array([_year(reference) for reference in references], np.float32)
        self.works = _work_numbers(references)

        self.titles = TermIndex.of_lists(self.title_stems, rarity)
        self.title_pairs = TermIndex.of_lists([pair_list(stems) for stems in self.title_stems], rarity)
        self.title_grams = TermIndex.of_lists([gram_list(title) for title in titles], rarity)
        self.key_grams = TermIndex.of_lists([gram_list(" ".join(words)) for words in keys], rarity)
        self.key_names = TermIndex.of_lists([[term_id(word) for word in words] for words in keys], rarity)
        self.names = TermIndex.of_weighted([_hashed(names.title_names(title)) for title in titles], rarity)
        self.initials = TermIndex.of_weighted([_hashed(names.title_initials(title)) for title in titles], rarity)
        self.authors = TermIndex.of_weighted(self.author_ids, rarity)
        self.descriptions = TermIndex.of_weighted(list(map(_description, references, self.title_stems)), rarity)

    def __len__(self) -> int:
        return len(self.references)

    def row(self, key: str) -> int | None:
        return self._rows.get(key, self._rows.get(key.lower()))


def work_of(reference: Reference) -> str:
    """Equal for two entries of the same work, whatever their keys."""
    title = "".join(WORD.findall(fold(reference.title[:_LONGEST_TITLE])))
    if not title or not reference.authors:
        return reference.key
    return f"{title} {fold(reference.authors[0])} {reference.year}"


def _work_numbers(references: Sequence[Reference]) -> np.ndarray:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(work_of(reference), len(numbers)) for reference in references], np.int64)


def _hashed(weights: dict[str, float]) -> dict[int, float]:
    return {term_id(name): weight for name, weight in weights.items()}


def _year(reference: Reference) -> float:
    return float(reference.year[:4]) if reference.year[:4].isdecimal() else np.nan


def _description(reference: Reference, title_stems: list[int]) -> dict[int, float]:
    return (
        dict.fromkeys(stem_list(reference.abstract[:_LONGEST_ABSTRACT]), _ABSTRACT)
        | dict.fromkeys(stem_list(reference.venue[:_LONGEST_TITLE]), _VENUE)
        | dict.fromkeys(stem_list(reference.keywords[:_LONGEST_TITLE]), _KEYWORD)
        | dict.fromkeys(title_stems, 1.0)
    )
