"""DOIs and links to arXiv or PubMed that stand in the prose where a citation should."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from citelsp.identifiers import Identifier, Written, find_identifiers
from citelsp.prose.paragraph import MATHS
from citelsp.prose.sentence import TYPED, Sentence, Span
from citelsp.prose.stretch import is_replaceable, source_of
from citelsp.reference import Reference
from citelsp.review.draft import Draft
from citelsp.review.keys import Entries
from citelsp.review.printed import printed_sentences

_SIGN = re.compile(r"URL|10\.\d{4}|(?i:arxiv|pmid|pubmed)")
# Zenodo, figshare, Dryad, OSF, Dataverse, Mendeley Data, PDB, PANGAEA, ICPSR, GBIF and Code Ocean.
_REPOSITORY = re.compile(r"10\.(?:5281|6084|5061|17605|7910|17632|2210|1594|3886|15468|24433)/")
_SAYS_WHERE = re.compile(
    r"(?i)\b(?:(?:available|accessible|found|accessed|obtained) (?:\w+ )?(?:at|from|on|in|under|via|through)\b"
    r"|(?:is|are) (?:\w+ly )?available|deposited|archived|hosted|download|accession|licen[cs]e|preregist|pre-regist"
    r"|(?:was|been|is|originally) published|appeared (?:as|in))"
)
_LABEL = re.compile(r"(?i)(?:\b(?:doi|arxiv):? ?)?$")


class Pasted(NamedTuple):
    identifier: Identifier
    sentence: Sentence
    span: Span  # with its label and markup
    words: Span | None  # the part of the sentence's text that a citation would replace; None in a link with words
    entries: list[Reference]


def pasted_identifiers(draft: Draft, entries: Entries) -> Iterator[Pasted]:
    for sentence in printed_sentences(draft):
        if not _may_hold_one(draft, sentence) or _says_where(sentence):
            continue
        cited, seen = set(sentence.keys), set()
        for identifier, span, words in _printed_in(draft, sentence):
            known = entries.by_mark.get(f"{identifier.scheme}:{identifier.value}", [])
            if cited.intersection(entry.key for entry in known) or (not known and _REPOSITORY.match(identifier.value)):
                continue
            if span not in seen:
                seen.add(span)  # a link's address and its text are one
                yield Pasted(identifier, sentence, span, words, known)


def prints_an_identifier(draft: Draft, sentence: Sentence) -> bool:
    return _may_hold_one(draft, sentence) and any(_printed_in(draft, sentence))


def _may_hold_one(draft: Draft, sentence: Sentence) -> bool:
    wording = sentence.wording
    return _shows_a_sign(wording.mapped.text) or bool(wording.groups and _has_a_link(draft, sentence))


def _printed_in(draft: Draft, sentence: Sentence) -> Iterator[tuple[Identifier, Span, Span | None]]:
    offset = sentence.wording.span.start
    for identifier, start, end in _written_in(draft.source[sentence.start : sentence.end]):
        if place := _printed(draft, sentence, Span(offset + start, offset + end)):
            yield identifier, *place


@lru_cache(maxsize=8192)
def _shows_a_sign(text: str) -> bool:
    return bool(_SIGN.search(text))


def _has_a_link(draft: Draft, sentence: Sentence) -> bool:
    base, (start, end) = sentence.base, sentence.wording.span
    return draft.source.find("://", base + start, base + end) >= 0


@lru_cache(maxsize=1024)
def _written_in(source: str) -> tuple[Written, ...]:
    return tuple(find_identifiers(source))


def _says_where(sentence: Sentence) -> bool:
    """A statement of where data, code or another version can be had must print the address."""
    return bool(_SAYS_WHERE.search(sentence.text))


def _printed(draft: Draft, sentence: Sentence, written: Span) -> tuple[Span, Span | None] | None:
    """None for one that is not printed as prose: in a citation, a comment, code, or a footnote of this sentence."""
    mapped, groups, base = sentence.wording.mapped, sentence.wording.groups, sentence.base
    if any(one.start <= written.start < one.end for one in sentence.citations if one.command != TYPED):
        return None
    link = next((one for one in groups if one.kind == "sealed" and one.start <= written.start < one.end), None)
    if (
        link
        and draft.source.endswith("](", 0, base + written.start)
        and draft.source.startswith("doi:", base + written.start)
    ):
        return None  # MyST's way to cite by DOI
    first, last = link[:2] if link else written
    start, end = bisect_right(mapped.ends, first), bisect_left(mapped.starts, last)
    words = mapped.text[start:end]
    if not words.strip() or words == MATHS:
        return None
    if link and words != "URL" and not any(len(words) - (one.end - one.start) < 3 for one in _written_in(words)):
        return Span(base + first, base + last), None
    start -= len(_LABEL.findall(mapped.text[max(0, start - 10) : start])[0])
    span = source_of(mapped, groups, start, end)
    whole = Span(start, end) if is_replaceable(mapped, groups, start, end, span) else None
    return Span(base + span.start, base + span.end), whole
