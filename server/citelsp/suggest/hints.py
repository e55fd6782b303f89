"""What the author has noted of a source, as in "(cite Kuriyan)". No corpus has such notes to learn from."""

import numpy as np

from citelsp.suggest import terms
from citelsp.suggest.entries import Entries
from citelsp.suggest.terms import WORD, Floats, fold

_FILLER = frozenset(
    WORD.findall(
        """add check citation citations cite citeme cites find fix fixme get insert me missing need needed needs note
        original paper papers please put ref reference references refs relevant something source sources tbd todo xxx"""
    )
)
# In log odds. An author who names a source seldom means another, whatever the sentence says.
_NAMED, _YEAR, _TITLE_WORD = 9.0, 2.0, 5.0
_NOT_NAMED = -3.0


def hint_words(hint: str) -> list[str]:
    words = dict.fromkeys(WORD.findall(hint))
    return [word for word in words if len(word) > 1 and word.lower() not in _FILLER and not terms.is_stop_word(word)]


def support(entries: Entries, hint: str) -> Floats:
    """What the hint adds to each entry's logit. Where it names what no entry has, that is likely missing."""
    shifts = np.zeros(len(entries), np.float32)
    words = hint_words(hint)
    for word in words:
        if word.isdecimal():
            shifts += _YEAR * np.where(entries.years == float(word[:5]), 1, -1)
            continue
        if not word.isalpha() and (row := entries.row(word)) is not None:
            shifts[row] += _NAMED  # its very key
        name, stems = np.array([terms.term_id(fold(word))], np.int64), np.array(terms.stem_ids(word), np.int64)
        named = entries.names.held(name) ** 2
        if word[0].isupper() or len(words) <= 2:  # in a longer note, "long" is not Long
            named = np.maximum(named, entries.authors.held(name) ** 0.25)
        in_words = np.maximum(entries.titles.held(stems), entries.key_names.held(name))
        shifts += np.maximum(_NAMED * named, _TITLE_WORD * entries.rarity.of(stems).max(initial=0) * in_words)
    if any(word[0].isupper() for word in words):
        shifts[shifts <= _YEAR] += _NOT_NAMED
    return shifts
