"""What every method makes of a lone sentence. Importing this loads no model."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol

# Told what is happening and, where it is known, the share that is done.
Progress = Callable[[str, float | None], None]
# What seems to need support.
Need = Literal["name", "earlier-work", "claim"]


class Place(NamedTuple):
    word: int  # the index in `text.split()` of the word that the citation follows
    probability: float


class Reading(NamedTuple):
    """It depends on the sentence's text alone, so it is cached by that, in memory and on disk."""

    word: int  # the best place, even where `cite` is false
    confidence: float
    cite: bool  # by the method's own rule: the paper's, or the threshold that is best on balanced sentences
    places: tuple[Place, ...] = ()  # every place that the method proposes, best first
    summary: bytes = b""  # what the default model's context stage needs of the sentence


Read = Callable[[Sequence[str]], list[Reading]]


class Reader(Protocol):
    """A loaded method."""

    @property
    def device(self) -> str: ...

    @property
    def tokens_computed(self) -> int: ...

    @property
    def notice(self) -> str | None:
        """What must be said beside its results, such as that a stand-in model made them."""

    def read(self, texts: Sequence[str], *, typing: bool = False) -> list[Reading]:
        """Read non-empty sentences. With `typing`, their keys and values are kept for the next edit."""


class Prediction(NamedTuple):
    """A reading, weighed against the document round it."""

    word: int
    confidence: float
    cite: bool
    also: tuple[int, ...] = ()  # further words that want a citation of their own
    need: Need | None = None
    word_chances: bytes = b""  # in 255ths; only the default method has them

    def chance_after(self, word: int) -> float:
        """That this word takes a citation of its own, given that the sentence cites at all."""
        return self.word_chances[word] / 255 if 0 <= word < len(self.word_chances) else 0.0
