"""A sentence as it would read had its typed citations been written with keys."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import lru_cache

from citelsp.prose.citation_removal import remove_citations
from citelsp.prose.marks import FIRST_CITATION, MOST_CITATIONS
from citelsp.prose.sentence import TYPED, Citation, Sentence, Wording


def as_if_keyed(sentence: Sentence) -> Sentence:
    """The model learnt from such text: to it, the authors and years of a typed citation are names like any other."""
    if not sentence.wording.citations or (wording := _keyed(sentence.wording)) is sentence.wording:
        return sentence
    return sentence._replace(wording=wording)


@lru_cache(maxsize=1 << 13)
def _keyed(wording: Wording) -> Wording:
    mapped, marks, done = wording.mapped, [], 0
    typed: list[Citation] = []
    for citation in [one for one in wording.citations if one.command == TYPED][:MOST_CITATIONS]:
        start, end = bisect_left(mapped.starts, citation.start), bisect_left(mapped.starts, citation.end)
        if done <= start < end:
            marks.append((start, done := end, chr(FIRST_CITATION + len(typed))))
            typed.append(citation._replace(narrative=mapped.text[start] not in "(["))
    if not typed:
        return wording
    plain, removed = remove_citations(mapped.replace(marks), typed)
    citations = sorted([*removed, *(one for one in wording.citations if one.command != TYPED)])
    words = (plain.text.count(" ", 0, max(0, bisect_right(plain.starts, one.start) - 1)) for one in citations)
    placed = tuple(one._replace(word=word) for one, word in zip(citations, words, strict=True))
    return replace(wording, mapped=plain, citations=placed)
