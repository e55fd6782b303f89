"""Names, acronyms and authors: words that point at one work, as an entry holds them and as a sentence does."""

import re
from itertools import pairwise

from citelsp.reference import Reference
from citelsp.suggest.terms import WORD, fold, is_stop_word

_HEAD = re.compile(r"(.{2,40}?)(?::|\s?[–—]|\s-+\s|, an? )")
_VERSION = re.compile(r" v?\d+\.\d+$")
_KEY_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_IDENTIFIER = re.compile(r"(?:doi|arxiv|url|pmid|pmcid|pubmed|isbn|https?):", re.IGNORECASE)
_KEY_PREFIX = re.compile(r"tag:|DBLP:\w+/\w+/")
_YEAR = re.compile(r"(?:19|20)\d\d")


def key_words(reference: Reference) -> list[str]:
    """What a key says beyond its authors and year: "resnet" in he2016resnet."""
    if _IDENTIFIER.match(reference.key):
        return []
    authors = "".join(fold(author) for author in reference.authors[:4]) + " etal"
    key = _YEAR.sub(" ", _KEY_PREFIX.sub("", reference.key[:100]))
    # Both ways of cutting it: "ResNet50" is one name, and "BayesRule" is two words.
    parts = dict.fromkeys(fold(part) for part in (*WORD.findall(key), *_KEY_PART.findall(key)))
    return [part for part in parts if len(part) > 1 and not part.isdigit() and part not in authors]


def title_names(title: str) -> dict[str, float]:
    """What the work may be called, and how surely: the words before a colon, coined words, and the first word."""
    words = WORD.findall(title)
    names = {fold(word): 0.4 for word in words[:1]}
    if not title.isupper():
        names |= {_singular(word): 0.7 for word in words if is_coined(word)}
    if (head := _HEAD.match(title)) and len(parts := WORD.findall(_VERSION.sub("", head[1]))) in (1, 2, 3):
        names |= {fold(part): 1 / len(parts) for part in parts} | {fold("".join(parts)): 1.0}
    return {name: weight for name, weight in names.items() if not is_stop_word(name)}


def title_initials(title: str) -> dict[str, float]:
    """The acronyms that runs of the title's words would make. Long ones seldom match by chance."""
    words = WORD.findall(fold(title))[:24]
    spellings = {"".join(word[0] for word in words), "".join(word[0] for word in words if not is_stop_word(word))}
    return {
        letters[start : start + length]: weight
        for letters in spellings
        for length, weight in ((2, 0.35), (3, 0.75), (4, 1.0), (5, 1.0))
        for start in range(len(letters) - length + 1)
    }


def author_names(reference: Reference) -> dict[str, float]:
    names: dict[str, float] = {}
    for position, author in enumerate((*reference.authors[:12], *reference.authors[-1:])):
        for word in WORD.findall(author):
            if len(word) > 1 and word[0].isupper() and not is_stop_word(word):
                names.setdefault(fold(word), 1.0 if position == 0 else 0.6)
    return names


def is_coined(word: str) -> bool:
    """BERT, ImageNet and word2vec."""
    return len(word) > 1 and not word.isdigit() and (not word[1:].islower() or not word.isalpha())


def names_in(chunk: str) -> list[str]:
    """The names that a word of a sentence may be: GPT-2 is "gpt", and also "gpt2"."""
    words = WORD.findall(chunk)
    singles = [name for word in words if not is_stop_word(word) for name in {fold(word), _singular(word)}]
    return [*singles, *(fold(first + second) for first, second in pairwise(words))]


def acronyms_in(chunk: str) -> list[str]:
    return [_singular(word) for word in WORD.findall(chunk) if is_coined(word)]


def capitalised_in(chunk: str) -> list[str]:
    return [fold(word) for word in WORD.findall(chunk) if word[0].isupper()]


def _singular(word: str) -> str:
    return fold(word.removesuffix("s") if word[:-1].isupper() else word)
