"""Make a gold standard from annotators' Doccano exports by majority vote, as in the paper's section 6.1."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import Any

from training.reproduction.labels import with_mark

# A sentence -> the words that one annotator marked as preceding a citation.
Annotations = Mapping[str, frozenset[int]]


def _marked_words(record: Any) -> tuple[str, frozenset[int]]:
    """Doccano has named these fields differently from version to version."""
    match record:
        case {"text": str(text)} | {"data": str(text)}:
            spans = next(record[key] for key in ("label", "labels", "entities", "annotations") if key in record)
        case _:
            raise TypeError("no text")
    ends = [span["end_offset"] if isinstance(span, dict) else span[1] for span in spans]
    if not all(0 < end <= len(text) and text[:end].strip() for end in ends):
        raise ValueError("a span lies outside the text")
    return " ".join(text.split()), frozenset(len(text[:end].split()) - 1 for end in ends)


def read_export(path: Path) -> Annotations:
    """One annotator's JSON lines. Of a span of several words, the last precedes the citation."""
    annotations = {}
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        if line.strip():
            try:
                text, words = _marked_words(json.loads(line))
            except (ValueError, LookupError, TypeError, StopIteration) as error:
                raise ValueError(f"{path}:{number} is not a line of a Doccano sequence-labelling export") from error
            annotations[text] = words
    return annotations


@dataclass(frozen=True)
class Vote:
    gold: Annotations
    without_majority: int
    not_seen_by_all: int
    # The share of sentences on which two annotators agree, averaged over the pairs.
    coarse_agreement: float
    fine_agreement: float


def vote(annotators: Sequence[Annotations]) -> Vote:
    """Keep the sentences that more than half of the annotators marked in the same way."""
    if len(annotators) < 2:
        raise ValueError("a vote needs the exports of at least two annotators")
    ballots = {
        text: [annotator[text] for annotator in annotators]
        for text in annotators[0]
        if all(text in annotator for annotator in annotators)
    }
    if not ballots:
        raise ValueError("the exports have no sentence in common")
    winners = {text: Counter(ballot).most_common(1)[0] for text, ballot in ballots.items()}
    gold = {text: words for text, (words, count) in winners.items() if 2 * count > len(annotators)}
    pairs = [pair for ballot in ballots.values() for pair in combinations(ballot, 2)]
    return Vote(
        gold,
        without_majority=len(ballots) - len(gold),
        not_seen_by_all=len({text for annotator in annotators for text in annotator}) - len(ballots),
        coarse_agreement=mean(bool(one) == bool(other) for one, other in pairs),
        fine_agreement=mean(one == other for one, other in pairs),
    )


def gold_line(text: str, cited: frozenset[int]) -> str:
    """A line in the form that `citelsp eval` reads."""
    return " ".join(with_mark(word, "[1]") if index in cited else word for index, word in enumerate(text.split()))
