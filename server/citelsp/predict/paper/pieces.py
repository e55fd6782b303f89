"""Where, inside a word, a citation can stand."""

from collections.abc import Sequence
from typing import NamedTuple

# The one token that gm-s2orc is taught to start a citation with.
PLACEHOLDER = " ["
STOPS = ".,;:!?"
CLOSERS = ")]}\"'\u201d\u2019"


class Piece(NamedTuple):
    """A stretch of a sentence that is tokenised on its own."""

    text: str
    word: int
    citable: bool


def split_pieces(words: Sequence[str]) -> list[Piece]:
    """Cut each word from its closing punctuation, so that every place ends a token.

    GPT-2 makes one token of `),`, which hides the place between the two. Cut this way, the tokens
    of every prefix are a prefix of the sentence's tokens, and one pass serves them all.
    """
    pieces = []
    for index, word in enumerate(words):
        core = word.rstrip(STOPS + CLOSERS) or word
        pieces.append(Piece(f" {core}" if index else core, index, True))
        pieces.extend(Piece(mark, index, mark in CLOSERS) for mark in word[len(core) :])
    return pieces


def encodable(text: str) -> str:
    """An editor can send half of a surrogate pair, which a tokenizer refuses."""
    return text.encode(errors="replace").decode()
