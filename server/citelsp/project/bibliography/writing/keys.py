"""A key in the pattern of the others, such as he2016deep or He_Deep_2016."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, count
from string import ascii_lowercase

from citelsp.reference import Reference

Pattern = tuple[str, ...]  # the names of parts, and what stands between them

_SAMPLE = 60
_SKIPPED = frozenset(
    re.findall(r"\w+", "a an and are as at by can do does for from how in is of on or the to what when why with")
)
_ANY_ENDING = re.compile(r"[a-z]{0,3}|[-_]\d")  # what tells two works of a year apart


def new_key(
    reference: Reference, neighbours: Sequence[Reference], taken: Collection[str], usual: Pattern = ("family", "year")
) -> str:
    """`taken` is in lower case, as BibTeX takes two keys that differ only in case for one."""
    patterns = Counter(filter(None, map(_pattern, reversed(neighbours[-_SAMPLE:]))))
    parts = _parts(reference)
    pattern = patterns.most_common(1)[0][0] if patterns else usual
    # Pandoc ends a key at doubled or trailing punctuation.
    key = re.sub(r"([-_:.])[-_:.]+", r"\1", "".join(parts.get(name, name) for name in pattern)).strip("-_:.") or "ref"
    endings = chain([""], ascii_lowercase, (f"-{number}" for number in count(2)))
    return next(key + ending for ending in endings if (key + ending).lower() not in taken)


def _parts(reference: Reference) -> dict[str, str]:
    from anyascii import anyascii

    def letters(text: str) -> str:
        return re.sub("[^A-Za-z0-9]", "", anyascii(text))[:20]

    def capital(word: str) -> str:
        return word[:1].upper() + word[1:]

    words = [word for word in map(letters, re.split(r"[\s–—/]", reference.title[:300])) if word]
    words = [word for word in words if word.lower() not in _SKIPPED] or words or [""]
    # An organisation goes by its first word.
    names = [name.removeprefix("The ").split()[0] if name.count(" ") > 2 else name for name in reference.authors[:2]]
    family, second = [*map(letters, names or words[:1]), ""][:2]
    several = len(reference.authors) > 2 or second == "others"
    return {
        "family": family.lower(),
        "Family": capital(family),
        "FAMILY": family.upper(),
        "year": reference.year,
        "yy": reference.year[2:],
        "ThreeWords": "".join(map(capital, words[:3])),
        "word": words[0].lower(),
        "Word": capital(words[0]),
        "more": "etal" if several else second.lower(),
        "More": "EtAl" if several else capital(second),
    }


def _pattern(reference: Reference) -> Pattern:
    """Empty for a key that is not made of the entry's own parts."""
    parts = sorted(_parts(reference).items(), key=lambda part: (-len(part[1]), part[0] == "ThreeWords"))
    parts += [(mark, mark) for mark in "-_:."]
    rest, pattern = reference.key, []
    while found := next(((name, text) for name, text in parts if text and rest.startswith(text)), None):
        pattern.append(found[0])
        rest = rest.removeprefix(found[1])
    if not {"family", "Family", "FAMILY"} & {*pattern} or not {"year", "yy"} & {*pattern}:
        return ()
    if _ANY_ENDING.fullmatch(rest):
        return tuple(pattern)
    # The author chose a word of their own, as in he2016resnet.
    return (*pattern, "word" if rest[0].islower() else "Word") if rest.isalnum() and pattern[-1] != "word" else ()
