"""Turn s2orc-9K's paragraphs into words, each labelled with whether a citation follows it."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from citelsp.predict.paper.pieces import STOPS
from training.reproduction.s2orc import MARK

SHORTEST, LONGEST = 5, 80

_MARK = re.escape(MARK)
_ABBREVIATIONS = "e.g i.e al fig figs eq eqs eqn sec tab ref refs cf vs no resp approx"
# The set is lower-cased, so no capital tells where a sentence starts.
_SENTENCE_END = re.compile(
    "".join(rf"(?<!\b{re.escape(short)}\.)" for short in _ABBREVIATIONS.split()) + r"(?<!\s[a-z]\.)(?<=[.?!])\s+"
)
_MARK_RUN = re.compile(rf"{_MARK}(?:[ ,;-]*{_MARK})+")
_BRACKETED_MARK = re.compile(rf"\( ?(?:(?:e\.g\.|see|cf\.),? )*{_MARK} ?\)")
# S2ORC leaves a space after each span that it found, which would give the citation away.
_SPACE_BEFORE_PUNCTUATION = re.compile(r"\s+(?=[.,;:?!)](?:[\s.,;:)]|$))")
# Citations that S2ORC missed, which would be taught as places that need none.
_UNMARKED_CITATION = re.compile(
    r"\[(?!cit\])|\s\(\d{1,3}(?:[,\u2013-] ?\d+)*\)[.,]|[ (](?:19|20)\d\d[a-z]?[);]|\bet al\b"
)
_MARK_IN_THE_GRAMMAR = re.compile(rf"(?:^|\(|\b(?:in|by|of|see|from|to|and|references?)|e\.g\.,?|[,.]) ?{_MARK}")


@dataclass(frozen=True)
class Labelled:
    """A text with its marks, and the same as words with the indices of the cited ones."""

    marked: str
    words: tuple[str, ...]
    cited: frozenset[int]

    @property
    def tags(self) -> list[str]:
        return ["CITATION" if i in self.cited else "NORMAL" for i in range(len(self.words))]


def label(marked: str) -> Labelled:
    """Lift the marks out, as in the paper's Table 2."""
    first, *parts = re.split(rf"\s*{_MARK}", marked)
    text, cited = first, set()
    for part in parts:
        if text.strip():
            cited.add(len(text.split()) - 1)
        text += part
    return Labelled(marked, tuple(text.split()), frozenset(cited))


def merge_marks(text: str) -> str:
    return _MARK_RUN.sub(MARK, text)


def tidy(paragraph: str) -> str:
    text = merge_marks(" ".join(paragraph.split()))
    return _SPACE_BEFORE_PUNCTUATION.sub("", _BRACKETED_MARK.sub(MARK, text))


def sentences(paragraphs: Iterable[str]) -> list[Labelled]:
    """The whole sentences whose labels can be trusted, each alone, as the methods see them."""
    found = (
        label(sentence)
        for paragraph in paragraphs
        for sentence in _SENTENCE_END.split(tidy(paragraph))
        if sentence.endswith((".", "?", "!"))
        and not _UNMARKED_CITATION.search(sentence)
        and not _MARK_IN_THE_GRAMMAR.search(sentence)
    )
    return [sentence for sentence in found if SHORTEST <= len(sentence.words) <= LONGEST]


def balanced(examples: Sequence[Labelled], seed: int) -> list[Labelled]:
    """As many uncited examples as cited ones, in pairs."""
    generator = random.Random(seed)
    cited = [example for example in examples if example.cited]
    uncited = [example for example in examples if not example.cited]
    generator.shuffle(cited)
    generator.shuffle(uncited)
    return [example for pair in zip(cited, uncited, strict=False) for example in pair]


def with_mark(word: str, mark: str) -> str:
    """A citation stands before the word's closing punctuation."""
    core = word.rstrip(STOPS) or word
    return f"{core} {mark}{word[len(core) :]}"
