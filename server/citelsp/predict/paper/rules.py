"""The six heuristics of the paper's section 5.3, and the departures in its authors' code.

Each takes a sentence's places, best first, and returns them so. A moved place keeps its rank and
probability. An added place has no probability of its own, and gets zero.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher

from citelsp.predict.paper.grammar import Parse
from citelsp.predict.paper.pieces import CLOSERS, STOPS
from citelsp.predict.results import Place

Rule = Callable[[Sequence[Place], Parse], list[Place]]

# The authors' values.
_ACRONYM_LIKENESS = 0.75
_UPPER_CASE_SHARE = 0.6

_LONGEST_TERM = 10
_CROSS_REFERENCE = re.compile(r"(?:fig|figure|tab|table|sec|sect|section|eq|eqn|equation|chapter)s?|appendix")
_PREPOSITIONS = frozenset({"by", "in", "from", "into"})
_PREVIOUS_WORK = re.compile(r"\b(?:previous|prior|earlier|past) (?:works?|study|studies|research)\b", re.IGNORECASE)
_BRACKETED_ACRONYM = re.compile(rf"\(([^\s()]*[A-Z][^\s()]*)\)[{STOPS}]*")
_ROMAN_NUMERAL = re.compile(r"M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})")


def _bare(word: str) -> str:
    return word.strip(STOPS + CLOSERS + "([{“‘")


def _move(places: Iterable[Place], target: Callable[[int], int]) -> list[Place]:
    """Where two land on one word, the better stays."""
    moved: dict[int, Place] = {}
    for place in places:
        word = target(place.word)
        moved.setdefault(word, place._replace(word=word))
    return list(moved.values())


def _start_of_term(words: Sequence[str], bracket: int) -> int | None:
    """The first of the words that the acronym at `bracket` stands for."""
    match = _BRACKETED_ACRONYM.fullmatch(words[bracket])
    if not match:
        return None
    acronym = re.sub(r"s$|[\W_]", "", match[1]).upper()

    def likeness(start: int) -> float:
        term = " ".join(words[start:bracket])
        initials, capitals = re.findall(r"\b\w", term), re.findall("[A-Z]", term)
        return max(SequenceMatcher(None, "".join(found).upper(), acronym).ratio() for found in (initials, capitals))

    start = max(range(bracket - 1, max(-1, bracket - 1 - _LONGEST_TERM), -1), key=likeness, default=None)
    return start if start is not None and likeness(start) >= _ACRONYM_LIKENESS else None


def move_past_acronym(places: Sequence[Place], parse: Parse) -> list[Place]:
    """`Random Forest [] (RF)` becomes `Random Forest (RF) []`."""
    targets = {
        word: bracket
        for bracket in range(len(parse.words))
        if (start := _start_of_term(parse.words, bracket)) is not None
        for word in range(start, bracket)
    }
    return _move(places, lambda word: targets.get(word, word))


def drop_after_cross_reference(places: Sequence[Place], parse: Parse) -> list[Place]:
    """None after `Fig.`, `Table` or `Section`."""
    return [place for place in places if not _CROSS_REFERENCE.fullmatch(_bare(parse.words[place.word]).lower())]


def drop_after_verb(places: Sequence[Place], parse: Parse) -> list[Place]:
    return [place for place in places if place.word not in parse.verbs]


def move_to_end_of_noun_chunk(places: Sequence[Place], parse: Parse) -> list[Place]:
    """`sparse [] linear models` becomes `sparse linear models []`."""
    return _move(places, lambda word: parse.chunk_ends.get(word, word))


def keep_last_of_run(places: Sequence[Place], parse: Parse) -> list[Place]:
    """Of places on consecutive words with no comma between them, only the last stays."""
    cited = {place.word for place in places}

    def end_of_run(word: int) -> int:
        while word + 1 in cited and not parse.words[word].endswith(","):
            word += 1
        return word

    return _move(places, end_of_run)


def add_for_previous_work(places: Sequence[Place], parse: Parse) -> list[Place]:
    """A sentence that speaks of `previous work` is cited at its end, and that place ranks first."""
    if not _PREVIOUS_WORK.search(" ".join(parse.words)):
        return list(places)
    last = max(index for index, word in enumerate(parse.words) if _bare(word))
    at_end = [place for place in places if place.word == last] or [Place(last, 0.0)]
    return at_end + [place for place in places if place.word != last]


def drop_after_verb_but_ing(places: Sequence[Place], parse: Parse) -> list[Place]:
    """Departure: `pruning` and its like are often the name of a method."""
    return [
        place for place in places if place.word not in parse.verbs or _bare(parse.words[place.word]).endswith("ing")
    ]


def drop_after_preposition(places: Sequence[Place], parse: Parse) -> list[Place]:
    """Departure: none after `by`, `in`, `from` or `into`."""
    return [place for place in places if _bare(parse.words[place.word]).lower() not in _PREPOSITIONS]


def add_after_upper_case_name(places: Sequence[Place], parse: Parse) -> list[Place]:
    """Departure: one after a mostly upper-case word that is not in the dictionary. It ranks last."""
    cited = {place.word for place in places}
    names = (index for index, word in enumerate(parse.words) if _is_upper_case_name(word, parse.dictionary))
    return [*places, *(Place(word, 0.0) for word in names if word not in cited)]


def _is_upper_case_name(word: str, dictionary: frozenset[str]) -> bool:
    letters = "".join(filter(str.isalpha, word))
    return (
        len(letters) > 1
        and sum(map(str.isupper, letters)) >= _UPPER_CASE_SHARE * len(letters)
        and not _ROMAN_NUMERAL.fullmatch(letters)
        and _bare(word).lower() not in dictionary
    )


# Verbs are judged after the moves, since a participle inside a noun chunk is no verb to a reader.
PAPER_RULES: tuple[Rule, ...] = (
    drop_after_cross_reference,
    move_to_end_of_noun_chunk,
    move_past_acronym,
    drop_after_verb,
    keep_last_of_run,
    add_for_previous_work,
)
CODE_RULES: tuple[Rule, ...] = (
    add_after_upper_case_name,
    drop_after_cross_reference,
    drop_after_preposition,
    move_to_end_of_noun_chunk,
    move_past_acronym,
    drop_after_verb_but_ing,
    keep_last_of_run,
    add_for_previous_work,
)
