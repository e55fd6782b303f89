"""Which finding a request is about, in the text as it is now."""

from dataclasses import replace
from typing import NamedTuple

from citelsp.lsp.check import Result
from citelsp.lsp.session import Document
from citelsp.prose.sentence import Span
from citelsp.review.draft import Draft
from citelsp.review.finding import Finding, Place


class Located(NamedTuple):
    finding: Finding
    place: Place  # the finding's own, or one of its further places


def locate(draft: Draft, document: Document, result: Result | None, asked: Span, exactly: bool) -> Located | None:
    """The finding that is underlined there; else, unless `exactly`, one in the sentence there."""
    findings = [*draft.unfinished, *_current(draft, document, result, asked)]
    places = [Located(finding, place) for finding in findings for place in (finding.place, *finding.also)]
    if touched := [located for located in places if _touch(located.place.span, asked)]:
        return min(touched, key=lambda located: (located.place.span != asked, located.place.span))
    around = [finding for finding in findings if _touch(Span(finding.sentence.start, finding.sentence.end), asked)]
    if exactly or not around:
        return None
    innermost = max(around, key=lambda finding: (finding.sentence.start <= asked.start, finding.sentence.start))
    return Located(innermost, innermost.place)


def _current(draft: Draft, document: Document, result: Result | None, asked: Span) -> list[Finding]:
    """The last findings of the sentences there, placed anew: the text or the style may have changed since."""
    if result is None:
        return []
    moved = result.document is not document
    known = {(found.sentence.text, moved or found.sentence.start): found for found in result.findings}
    findings = []
    for index in draft.wanted:
        sentence = draft.sentences[index]
        if not _touch(Span(sentence.start, sentence.end), asked):
            continue
        if found := known.get((sentence.text, moved or sentence.start)):
            place, *also = (draft.place(sentence, place.word) for place in (found.place, *found.also))
            findings.append(replace(found, sentence=sentence, index=index, place=place, also=tuple(also)))
    return findings


def _touch(one: Span, other: Span) -> bool:
    return one.start <= other.end and other.start <= one.end
