"""A published reference list holds only what is cited, under numbers. This makes it like one that an author keeps."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from citelsp.reference import Reference
from citelsp.suggest.term_index import Table, TermIndex
from citelsp.suggest.terms import WORD, fold, is_stop_word, stem_list

BORROWED = "borrowed"  # the field of a paper whose references come from the lists of others
_SCHOLAR_KEY = re.compile(r"[a-z]+\d{4}[a-z]{2}\w*")
_KEY_STYLES = ("scholar", "scholar", "author-year", "author-year", "reminder", "mixed")
_ORDERS = ("alphabetical", "alphabetical", "shuffled", "shuffled", "as written", "as written")


class Shelf:
    """The reference lists of many papers, from which to borrow entries that are on the subject but never cited."""

    def __init__(self, lists: Sequence[Sequence[Reference]], rarity: Table) -> None:
        self._lists = lists
        self._subjects = TermIndex.of_lists([_subject(references) for references in lists], rarity)

    def any_list(self, random: Random) -> Sequence[Reference]:
        return random.choice(self._lists)

    def related(self, own: Sequence[Reference], count: int, random: Random) -> list[Reference]:
        subject = np.array(_subject(own), np.int64)
        likeness = self._subjects.cosines(subject, np.ones((1, len(subject)), np.float32))[0]
        seen = {_title(reference) for reference in own}
        borrowed: list[Reference] = []
        for number in np.argsort(-likeness, kind="stable").tolist():
            if len(borrowed) >= count:
                break
            for reference in self._lists[number]:
                if _title(reference) not in seen:
                    seen.add(_title(reference))
                    borrowed.append(replace(reference, key=f"{reference.key} {number}"))
        return random.sample(borrowed, min(count, len(borrowed)))


def by_scholar_key(references: Iterable[Reference]) -> dict[str, Reference]:
    """Keys such as he2016deep name the same work in every paper, also in those that come without their list."""
    known: dict[str, Reference] = {}
    for reference in references:
        words = [word for word in WORD.findall(fold(reference.title)) if word not in ("a", "an", "the", "on")]
        if words and reference.authors and reference.year:
            usual = "".join(WORD.findall(fold(reference.authors[0]))) + reference.year + words[0]
            for key in filter(_SCHOLAR_KEY.fullmatch, (usual, reference.key)):
                known.setdefault(key, replace(reference, key=key))
    return known


def unused_count(cited: int, random: Random) -> int:
    """From a list with nothing spare, through a file reused from the last paper, to a laboratory's library."""
    draw = random.random()
    if draw < 0.04:
        return random.randint(1500, 5000)
    return round(cited * random.uniform(*((0, 0.15) if draw < 0.45 else (0.15, 1.5) if draw < 0.85 else (1.5, 8))))


def in_some_order(own: Sequence[Reference], unused: Sequence[Reference], random: Random) -> list[Reference]:
    """`own` is in the order of first citation."""
    order, references = random.choice(_ORDERS), [*own, *unused]
    if order == "alphabetical":
        return sorted(references, key=lambda reference: (reference.authors[:1], reference.year))
    if order == "shuffled":
        return random.sample(references, len(references))
    # Entries are pasted in while writing, but parts are written out of order and revised later.
    revised, inherited = random.uniform(0.1, 0.7), random.random() < 0.5
    positions, part = [], random.random()
    for number in range(len(own)):
        part = random.random() if random.random() < 0.12 else part
        positions.append(random.random() if random.random() < revised else part + (number + random.gauss(0, 1)) * 1e-5)
    positions += [random.random() - inherited for _ in unused]
    return [references[number] for number in np.argsort(positions).tolist()]


def authors_keys(references: Sequence[Reference], rarity: Table, random: Random) -> dict[str, str]:
    """For each key, one such as an author would choose."""
    style = random.choice(_KEY_STYLES)
    keys: dict[str, str] = {}
    taken = set()
    for reference in references:
        key = _key(reference, random.choice(_KEY_STYLES) if style == "mixed" else style, rarity, random)
        while key in taken:
            key += "1"
        taken.add(key)
        keys[reference.key] = key
    return keys


def _key(reference: Reference, style: str, rarity: Table, random: Random) -> str:
    author = "".join(WORD.findall(fold(reference.authors[0]))) if reference.authors else "anon"
    words: list[str] = [
        word for word in WORD.findall(fold(reference.title)) if stem_list(word) and not is_stop_word(word)
    ]
    if style == "author-year" or not words:
        return author + reference.year
    if style == "scholar":
        return author + reference.year + words[0]
    telling = rarity.of(np.array([stem_list(word)[0] for word in words], np.int64)) ** 3
    return author + reference.year + random.choices(words, (telling + 1e-3).tolist())[0]


def _subject(references: Sequence[Reference]) -> list[int]:
    return stem_list(" ".join(reference.title for reference in references))


def _title(reference: Reference) -> str:
    return reference.title.lower().strip(" .")[:40]
