"""Which entries of a bibliography go by which name. It is far cheaper than a ranking, so rules may ask on each edit."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from citelsp.reference import Reference
from citelsp.suggest.names import acronyms_in, key_words, title_names
from citelsp.suggest.terms import WORD, fold

_MOST_TITLES = 3  # a word in more of them is a subject, as DNA is
_SHORTEST = 3


@dataclass(frozen=True, eq=False)
class Named:
    keys: Mapping[str, Sequence[str]]  # by a name's spelling
    plain: frozenset[str]  # the spellings that are names even in lower case, as "matplotlib" is


def named_entries(references: Sequence[Reference]) -> Named:
    titles = Counter(word for reference in references for word in set(WORD.findall(fold(reference.title))))
    keys: dict[str, list[str]] = {}
    plain = set()
    for reference in references:
        heads = [name for name, weight in title_names(reference.title).items() if weight == 1]
        in_title = {*heads, *(() if reference.title.isupper() else acronyms_in(reference.title))}
        for name in {*in_title, *key_words(reference)}:
            is_rare = titles[name] <= _MOST_TITLES
            if len(name) >= _SHORTEST and (is_rare or name in heads):
                keys.setdefault(name, []).append(reference.key)
            if len(name) > _SHORTEST and is_rare and name in in_title:
                plain.add(name)
    return Named(keys, frozenset(plain))
