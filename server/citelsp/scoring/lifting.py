"""Takes citations out of a finished paper, to see whether they are asked for again."""

import random
from collections.abc import Sequence
from dataclasses import replace

from citelsp.prose.sentence import Citation, Sentence


def is_liftable(sentence: Sentence) -> bool:
    """It is checked, and would read as an ordinary uncited sentence without its citations."""
    citations = sentence.citations
    return bool(citations) and not sentence.skipped and not any(c.grammatical or c.unfinished for c in citations)


def lift(
    sentences: Sequence[Sentence], share: float, seed: int
) -> tuple[tuple[Sentence, ...], dict[int, tuple[Citation, ...]]]:
    """The sentences with all citations gone from a share of the liftable ones, and what each of those had."""
    liftable = [index for index, sentence in enumerate(sentences) if is_liftable(sentence)]
    chosen = sorted(random.Random(seed).sample(liftable, round(share * len(liftable))))
    draft = list(sentences)
    for index in chosen:
        draft[index] = draft[index]._replace(wording=replace(draft[index].wording, citations=(), cited=False))
    return tuple(draft), {index: sentences[index].citations for index in chosen}
