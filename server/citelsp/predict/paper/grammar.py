"""What the heuristics need to know of a sentence, from spaCy."""

import re
import sys
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from citelsp.errors import CitelspError

SPACY_MODEL = "en_core_web_sm"


@dataclass(frozen=True)
class Parse:
    """Indices count whitespace-separated words, which keep their case and punctuation."""

    words: Sequence[str]
    verbs: frozenset[int]
    chunk_ends: Mapping[int, int]  # a word inside a noun chunk -> the chunk's last word
    dictionary: frozenset[str]


class Parser:
    def __init__(self) -> None:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        download = f"{python} -m spacy download {SPACY_MODEL}"
        try:
            import spacy
        except ImportError as error:
            raise CitelspError(
                f'The heuristics need spaCy. Install it with: {python} -m pip install "spacy>=3.8,<3.9" && {download}'
            ) from error
        try:
            self._pipeline = spacy.load(SPACY_MODEL, exclude=["ner"], disable=["lemmatizer"])
        except OSError as error:
            raise CitelspError(f"The heuristics need spaCy's English model. Install it with: {download}") from error
        # The lemmatiser carries WordNet's headwords, which spares users a second download.
        headwords = self._pipeline.get_pipe("lemmatizer").lookups.get_table("lemma_index").values()
        self._dictionary = frozenset(self._pipeline.Defaults.stop_words).union(*headwords)

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        return [self._by_word(document) for document in self._pipeline.pipe(texts, batch_size=32)]

    def _by_word(self, document: Any) -> Parse:
        starts = [match.start() for match in re.finditer(r"\S+", document.text)]

        def word_of(token: Any) -> int:
            return bisect_right(starts, token.idx) - 1

        # Of a word's several tokens (fine, -, tuned) the last decides.
        tags = {word_of(token): token.pos_ for token in document if not (token.is_punct or token.is_space)}
        return Parse(
            words=document.text.split(),
            verbs=frozenset(word for word, tag in tags.items() if tag in ("VERB", "AUX")),
            chunk_ends={word_of(token): word_of(chunk[-1]) for chunk in document.noun_chunks for token in chunk},
            dictionary=self._dictionary,
        )


@cache
def load_parser() -> Parser:
    return Parser()
