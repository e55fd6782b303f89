"""The names in a sentence, such as those of methods, programs and data sets, and the lists that they stand in."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from citelsp.prose.citation_removal import AUTHOR
from citelsp.prose.paragraph import MATHS
from citelsp.prose.sentence import SENTENCES_KEPT, Wording

_OPENING, _CLOSING = "([\"'“‘", ".,;:!?)]\"'”’"
_NEAR = 2  # words
_CONJUNCTIONS = frozenset({"and", "or", "&", "and/or"})
_NO_NAME = re.compile(
    rf"(?:{AUTHOR}|URL|I|{MATHS})(?:['’-].*)?|(?:Fig|Tab|Sec|Eq|Eqn|Ref|Ch)s?|(?:Figure|Table|Section|Chapter|Part"
    r"|Equation|Appendix|Algorithm|Theorem|Lemma|Corollary|Proposition|Definition|Example|Exercise|Listing)s?"
    r"|Supplementary|Supporting|Materials|Methods|Results|The|This"
)
# A citation of a name may follow such a word, as in "the Adam optimiser" and "Python 3.11".
_TAIL = re.compile(
    r"(?:data\s?set|database|corpus|benchmark|model|method|algorithm|optimi[sz]er|library|package|toolkit|toolbox"
    r"|framework|software|program|tool|network|architecture|code|solver)s?|v?\d+(?:\.\d+)+"
)
_NOT_SPELLING = re.compile(r"['’]s$|(?<=[A-Z]{2})s$|[^\w+]|_")


class Name(NamedTuple):
    """Its positions are indexes into `text.split()`."""

    text: str
    spelling: str  # equal for ImageNet, Imagenet and Image-Net
    first: int
    last: int
    place: int  # the word that its citation would follow
    series: int  # equal for the items of one list


class Cited(NamedTuple):
    name: Name
    keys: tuple[str, ...] | None  # of the citation directly after it; None where one is only near


def spelling_of(name: str) -> str:
    return _NOT_SPELLING.sub("", unicodedata.normalize("NFKD", name)).lower()


@lru_cache(maxsize=SENTENCES_KEPT)
def names_in(text: str, known: frozenset[str] = frozenset()) -> tuple[Name, ...]:
    """A word in lower case, or one that only opens the sentence, is a name if its spelling is `known`."""
    words = text.split()
    cores = [word.lstrip(_OPENING).rstrip(_CLOSING) for word in words]
    runs: list[list[int]] = []
    for at, core in enumerate(cores):
        letters = core if at else core[1:]
        is_capitalised = letters != letters.lower()
        is_named = is_capitalised or core.lower().replace("-", "") in known
        if not is_named or len(core) < 2 or _NO_NAME.fullmatch(core):
            continue
        goes_on = runs and runs[-1][1] == at - 1 and words[at - 1].endswith(cores[at - 1]) and words[at][0] == core[0]
        if goes_on and is_capitalised and not cores[at - 1].islower():
            runs[-1][1] = at
        else:
            runs.append([at, at])
    names: list[Name] = []
    for first, last in runs:
        written, place = " ".join(cores[first : last + 1]), last
        if words[last].endswith(cores[last]) and last + 1 < len(words) and _TAIL.fullmatch(cores[last + 1]):
            place += 1
        is_listed = names and _joins(words[names[-1].place], words[names[-1].place + 1 : first])
        names.append(Name(written, spelling_of(written), first, last, place, names[-1].series if is_listed else first))
    return tuple(names)


def name_before(text: str, word: int, known: frozenset[str] = frozenset()) -> Name | None:
    """The one that a citation after this word would belong to."""
    return next((name for name in names_in(text, known) if name.first <= word <= name.place), None)


@lru_cache(maxsize=1 << 13)
def cited_names(wording: Wording, known: frozenset[str] = frozenset()) -> tuple[Cited, ...]:
    """The names for which one of the sentence's citations answers, be it an unfinished one."""
    text, cited = wording.mapped.text, []
    words = text.split()
    for name in names_in(text, known):
        direct = [one for one in wording.citations if name.first <= one.word <= name.place]
        if direct:
            cited.append(Cited(name, tuple(key for one in direct if not one.unfinished for key in one.keys)))
        elif any(is_one_phrase(words, one.word, at) for one in wording.citations for at in (name.first, name.place)):
            cited.append(Cited(name, None))
    return tuple(cited)


def is_one_phrase(words: list[str], one: int, other: int) -> bool:
    """The two words are near each other, and not two items of a list."""
    between = words[min(one, other) : max(one, other)]
    return len(between) <= _NEAR and not any(word.endswith(",") or word in _CONJUNCTIONS for word in between)


def _joins(previous: str, between: list[str]) -> bool:
    between = [word for word in between if word != "the"]
    return previous.endswith(",") if not between else len(between) == 1 and between[0] in _CONJUNCTIONS
