"""A block quotation, or a long one within the text, with no citation in it or next to it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from citelsp.prose.sentence import Sentence, Span
from citelsp.prose.skipping import SWITCHED_OFF
from citelsp.review.diagnostic import Diagnostic, Rule
from citelsp.review.draft import Draft

_FEWEST_WORDS = 15  # of a quotation within the text
_QUOTED = re.compile(r"[“«][^“”«»\"]*[”»\"]|(?<![^\s(\[])\"[^\"“”]*\"|(?<![^\s(\[])‘(?:[^‘’']|['’](?=\w))*['’]")
_NOT_QUOTING = (SWITCHED_OFF, "dedication")


def _check(draft: Draft) -> Iterator[Diagnostic]:
    sentences, blocks = draft.sentences, draft.document.quotations
    outermost = [one for one in blocks if not any(other.start < one.start and one.end <= other.end for other in blocks)]
    inline = (span for span in _inline(sentences) if not any(one.start <= span.start < one.end for one in blocks))
    for span in (*outermost, *inline):
        first = bisect_left(sentences, span.start, key=lambda sentence: sentence.start)
        first -= first > 0 and span.start < sentences[first - 1].end
        last = bisect_left(sentences, span.end, key=lambda sentence: sentence.start)
        quoted = sentences[first:last]
        if not quoted or any(sentence.skipped in _NOT_QUOTING for sentence in quoted):
            continue
        beside = (one for one in sentences[max(0, first - 1) : last + 1] if one.section == quoted[0].section)
        is_cited = any(span.start <= one.start <= span.end for one in draft.document.citations)
        if not is_cited and not any(sentence.cited for sentence in beside):
            shown = Span(max(span.start, quoted[0].start), min(span.end, quoted[-1].end))
            yield Diagnostic(RULE, draft.path, shown, "This quotation has no citation in it or next to it.", quoted[0])


def _inline(sentences: Sequence[Sentence]) -> Iterator[Span]:
    """It may run over several sentences of a paragraph."""
    for _, grouped in groupby(sorted(sentences, key=lambda one: one.paragraph), key=lambda one: one.paragraph):
        paragraph = list(grouped)
        for quoted in _QUOTED.finditer(" ".join([sentence.text for sentence in paragraph])):
            if quoted[0].count(" ") + 1 >= _FEWEST_WORDS:
                yield Span(_source(paragraph, quoted.start()).start, _source(paragraph, quoted.end() - 1).end)


def _source(paragraph: list[Sentence], index: int) -> Span:
    """Of a character of the paragraph's sentences, joined."""
    for sentence in paragraph:
        if index < len(sentence.text):
            break
        index -= len(sentence.text) + 1
    mapped = sentence.wording.mapped
    return Span(sentence.base + mapped.starts[index], sentence.base + mapped.ends[index])


RULE = Rule(
    code="quotation-unsourced",
    title="Quotation without a source",
    noun="unsourced quotation",
    advice="Cite the source of this quotation, or dismiss the finding if it is an interview extract or a prompt.",
    check=_check,
    on_by_default=False,
)
