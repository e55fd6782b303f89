"""Text as arrays of hashed terms: word stems, pairs of them, and runs of four letters."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from citelsp.prose.sentence import SENTENCES_KEPT

Ids = NDArray[np.int64]
Floats = NDArray[np.float32]

WORD = re.compile(r"[^\W_]+")
_GRAM = 4
_LONGEST_WORD = 30
# "Author", "X" and "URL" are what `prose` puts for a narrative citation, maths and an address.
_STOP_WORDS = frozenset(
    WORD.findall(
        """a about al also among an and any are as at author be been being between both but by can could do does e each
        eg et for from g had has have here how however i ie if in into is it its may more most much not of on only or
        other our over s see should since so some such than that the their them then there these they this those through
        thus to under url us use used using very via was we were what when where whether which while who will with
        would x"""
    )
)
_ENDING = re.compile(
    r"(?<=...)(?:i[sz]ations?|i[sz](?:e[sd]?|ing)|ations?|at(?:e[sd]?|ing)|ments?|ings?|ions?|"
    r"it(?:y|ies)|i(?:cal|c|cs|ve|es|ed)|ally|al|ly|ers?|ed|es|(?<!s)s|e|y)$"
)


class Terms(NamedTuple):
    ids: Ids
    words: Ids  # for each id, the index in `text.split()` of the word that it comes from


def term_id(term: str) -> int:
    return crc32(term.encode(errors="replace"))


def fold(word: str) -> str:
    """Lower case without accents, as names are typed both ways."""
    if word.isascii():
        return word.lower()
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", word) if not unicodedata.combining(letter)
    ).lower()


def is_stop_word(word: str) -> bool:
    return word.lower() in _STOP_WORDS


@lru_cache(maxsize=1 << 15)
def stem_ids(chunk: str) -> tuple[int, ...]:
    """The stems in a run of text without spaces."""
    return tuple(term_id(_ENDING.sub("", word)[:8]) for word in _content_words(chunk))


@lru_cache(maxsize=1 << 14)
def _gram_ids(chunk: str) -> tuple[int, ...]:
    padded = [f"<{word}>" for word in _content_words(chunk)]
    return tuple(term_id("#" + word[at : at + _GRAM]) for word in padded for at in range(max(1, len(word) - _GRAM + 1)))


def _content_words(chunk: str) -> list[str]:
    words = WORD.findall(fold(chunk))
    return [
        word[:_LONGEST_WORD] for word in words if word not in _STOP_WORDS and not (word.isdigit() and len(word) < 2)
    ]


def stem_list(text: str) -> list[int]:
    return list(chain.from_iterable(map(stem_ids, text.split())))


def gram_list(text: str) -> list[int]:
    return list(chain.from_iterable(map(_gram_ids, text.split())))


def pair_list(stems: Iterable[int]) -> list[int]:
    return [(first * 1_000_003 + second) & 0xFFFFFFFF for first, second in pairwise(stems)]


@lru_cache(maxsize=4096)
def stems(text: str) -> Terms:
    return located([stem_ids(chunk) for chunk in text.split()])


@lru_cache(maxsize=2048)
def grams(text: str) -> Terms:
    return located([_gram_ids(chunk) for chunk in text.split()])


def pairs(text: str) -> Terms:
    ids, words = stems(text)
    return Terms(np.array(pair_list(ids.tolist()), np.int64), words[1:])


@lru_cache(maxsize=SENTENCES_KEPT)
def distinct_stems(text: str) -> Ids:
    """Kept for every sentence of a book, so that counting its words again after an edit is quick."""
    return np.array(sorted(set(stem_list(text))), np.int64)


def located(ids_by_word: list[tuple[int, ...]]) -> Terms:
    words = np.repeat(np.arange(len(ids_by_word)), [len(ids) for ids in ids_by_word] or 0)
    return Terms(np.fromiter(chain.from_iterable(ids_by_word), np.int64), words)


def joined(arrays: Iterable[Ids]) -> Ids:
    return np.concatenate([np.empty(0, np.int64), *arrays])
