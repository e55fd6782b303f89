"""An empty or TODO citation: also in tables, headings and skipped parts, since all of those get printed."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from citelsp.prose.paragraph import lone_sentence
from citelsp.prose.sentence import Sentence, Span
from citelsp.prose.skipping import SWITCHED_OFF
from citelsp.review.citing import Written, citing_fixes
from citelsp.review.diagnostic import Diagnostic, Edit, Fix, Place, Rule
from citelsp.review.draft import Draft


def _check(draft: Draft) -> Iterator[Diagnostic]:
    citations = [citation for citation in draft.document.citations if citation.unfinished]
    holders = _holders(draft.sentences) if citations else {}
    for citation in citations:
        span, holder = Span(citation.start, citation.end), holders.get(citation.start)
        if {one.skipped for one in ([holder] if holder else _neighbours(draft.sentences, span))} == {SWITCHED_OFF}:
            continue
        sentence = holder or lone_sentence(draft.source[span.start : span.end])._replace(base=span.start)
        message = f"This citation {'has a reminder in place of a key' if any(citation.keys) else 'has no key'}."
        yield Diagnostic(RULE, draft.path, span, message, sentence, places=(Place(span, citation.keys_span.start, ""),))


def _fixes(diagnostic: Diagnostic, draft: Draft) -> list[Fix]:
    citation = next(one for one in draft.document.citations if one.unfinished and one.start == diagnostic.span.start)
    style = draft.format.style_of(citation)

    def write(keys: Sequence[str]) -> Written:
        start, end, text, cursor = style.fill(draft.source, citation, keys)
        return Written((Edit(draft.path, start, end, text),), cursor)

    return citing_fixes(draft, diagnostic.places[0], style, write)


def _holders(sentences: Sequence[Sentence]) -> dict[int, Sentence]:
    return {sentence.base + citation.start: sentence for sentence in sentences for citation in sentence.citations}


def _neighbours(sentences: Sequence[Sentence], span: Span) -> Sequence[Sentence]:
    """A citation in a table or heading is switched off if the sentences on both sides of it are."""
    following = bisect_left(sentences, span.start, key=lambda sentence: sentence.start)
    return sentences[max(following - 1, 0) : following + 1]


RULE = Rule(
    code="citation-unfinished",
    title="Unfinished citation",
    noun="unfinished citation",
    advice="The citation is empty, or its key is a reminder such as TODO. Fill it in.",
    check=_check,
    fixes=_fixes,
    # An accepted sentence that gains an empty citation is a new finding.
    identity=lambda diagnostic: f"(unfinished) {diagnostic.sentence.text}",
    dismissal=None,
    listed_under="unfinished",
)
