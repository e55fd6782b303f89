"""The words to search the literature for, and the order of the answers. The weights are set by judgement."""

import math
import re
from collections.abc import Sequence

import numpy as np

from citelsp.reference import Reference
from citelsp.suggest.names import is_coined, names_in, title_names
from citelsp.suggest.term_index import TermIndex
from citelsp.suggest.terms import is_stop_word, stem_list
from citelsp.suggest.weights import load_weights

_TOKEN = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*\+*")
_MOST_WORDS, _WORDS_BESIDE_A_NAME, _LONGEST_NAME = 4, 1, 3
_NAME_ENDS_WITHIN = 2  # words: "the Adam optimiser"
_FOR_SENTENCE, _FOR_NAME, _FOR_FAME, _FOR_SERVICE = 1.5, 0.4, 0.5, 0.25  # beside 1 for the search words
_FAMOUS = 10_000  # citations
_UNCOUNTED = 10  # arXiv counts none


def search_words(text: str, place: int, hint: str = "") -> str:
    """The name before the index `place`, if there is one, and the sentence's rarest terms in their order."""
    tokens = list(_TOKEN.finditer(text))
    name = _TOKEN.findall(hint)[:_MOST_WORDS] or _name([token[0] for token in tokens if token.start() < place])
    rarity = load_weights().rarity

    def worth(token: re.Match[str]) -> float:
        """Of two rare words, the nearer to the place."""
        return float(rarity.of(np.array(stem_list(token[0]))).max()) - 0.001 * abs(place - token.end())

    terms = {token[0].lower(): token for token in tokens if token[0] not in name and not token[0][0].isdigit()}
    rarest = sorted((token for token in terms.values() if stem_list(token[0])), key=worth, reverse=True)
    chosen = sorted(rarest[: _WORDS_BESIDE_A_NAME if name else _MOST_WORDS], key=re.Match.start)
    return " ".join([*name, *(token[0] for token in chosen)])


def best_first(found: Sequence[Reference], cited_by: Sequence[int | None], words: str, sentence: str) -> list[int]:
    """The indexes of `found`, which comes in the services' own order."""
    if not found:
        return []
    rarity = load_weights().rarity
    described = [
        dict.fromkeys(stem_list(one.abstract[:2500]), 0.3)
        | dict.fromkeys(stem_list(f"{one.title} {' '.join(one.authors[:3])} {one.year}"), 1.0)
        for one in found
    ]
    index = TermIndex.of_weighted(described, rarity)
    asked = {name for word in words.split() for name in names_in(word)}
    scores = np.array(
        [
            _FOR_NAME * max((weight for name, weight in title_names(one.title).items() if name in asked), default=0)
            + _FOR_FAME * min(1, math.log1p(_UNCOUNTED if count is None else max(count, 0)) / math.log(_FAMOUS))
            + _FOR_SERVICE / (1 + row / 4)
            for row, (one, count) in enumerate(zip(found, cited_by, strict=True))
        ]
    )
    for weight, text in ((1.0, words), (_FOR_SENTENCE, sentence)):
        if stems := stem_list(text):
            scores += weight * index.cosines(np.array(stems, np.int64), np.ones((1, len(stems)), np.float32))[0]
    return [int(row) for row in np.argsort(-scores, kind="stable")]


def _name(before: list[str]) -> list[str]:
    def is_name(at: int) -> bool:
        word = before[at]
        coined = any(is_coined(part) for part in word.split("-") if not part.islower() or not part.isalpha())
        return not is_stop_word(word) and not word.isdigit() and (coined or (at > 0 and word[0].isupper()))

    for end in range(len(before), max(0, len(before) - _NAME_ENDS_WITHIN), -1):
        start = end
        while start > 0 and end - start < _LONGEST_NAME and is_name(start - 1):
            start -= 1
        if start < end:
            return [word for word in before[start:] if not is_stop_word(word)]
    return []
