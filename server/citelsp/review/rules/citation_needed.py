"""A place where authors usually cite, as the model judges it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from citelsp.formats.style import Style
from citelsp.prose.placement import Placement, place_after
from citelsp.prose.sentence import Sentence, Span, Wording
from citelsp.review.citing import Written, citing_fixes
from citelsp.review.diagnostic import Diagnostic, Edit, Fix, Place, Rule
from citelsp.review.draft import Draft

_NEAR = 2  # words
_MESSAGES = {
    None: "Citation needed.",
    "name": "Citation needed: this seems to name a method or data set.",
    "earlier-work": "Citation needed: this seems to refer to earlier work.",
    "claim": "Citation needed: this seems to be a factual claim.",
}


def _check(draft: Draft) -> Iterator[Diagnostic]:
    for sentence, prediction in draft.flags:
        words = [word for word in (prediction.word, *prediction.also) if not _is_covered(sentence, word)]
        # Two words of one link or emphasis share a place.
        places: dict[int, Place] = {}
        for word in words:
            place = place_in(draft, sentence, word)
            places.setdefault(place.insert_at, place)
        if found := tuple(places.values()):
            message = _MESSAGES[prediction.need if words[0] == prediction.word else None]
            yield Diagnostic(RULE, draft.path, found[0].span, message, sentence, prediction.confidence, found)


def _fixes(diagnostic: Diagnostic, draft: Draft) -> list[Fix]:
    def write(keys: Sequence[str]) -> Written:
        edit = citation_at(draft, diagnostic.offset, keys)
        return Written((edit,), len(edit.text) - _style_at(draft, diagnostic.offset).tail)

    return citing_fixes(draft, diagnostic.places[0], draft.style, write)


def citation_at(draft: Draft, offset: int, keys: Sequence[str]) -> Edit:
    return Edit(draft.path, offset, offset, _style_at(draft, offset).citation(keys))


def _style_at(draft: Draft, offset: int) -> Style:
    index = draft.document.sentence_at(offset, or_before=True)
    place = Placement(Span(offset, offset), offset, offset)
    return draft.style if index is None else draft.style.placed(draft.source, draft.sentences[index], place)[1]


def place_in(draft: Draft, sentence: Sentence, word: int) -> Place:
    """Where and how a citation goes after this word."""
    found, base = _placement(sentence.wording, word), sentence.base
    span = Span(base + found.word.start, base + found.word.end)
    found = Placement(span, base + found.insert_at, base + found.after_punctuation)
    at, style = draft.style.placed(draft.source, sentence, found)
    return Place(span, at, style.citation())


@lru_cache(maxsize=4096)
def _placement(wording: Wording, word: int) -> Placement:
    return place_after(Sentence(wording), word)


def _is_covered(sentence: Sentence, word: int) -> bool:
    """In a cited sentence the model, which sees no citations, mostly points at the one that is there."""
    if not sentence.cited:
        return False
    if not sentence.citations or word == sentence.text.count(" "):
        return True  # a cited footnote, or any citation, answers for the sentence as a whole
    words = sentence.text.split()
    return any(_is_one_phrase(words, *sorted((citation.word, word))) for citation in sentence.citations)


def _is_one_phrase(words: list[str], first: int, last: int) -> bool:
    """Near each other, and not two items of a list."""
    return last - first <= _NEAR and not any(word.endswith(",") or word in {"and", "or"} for word in words[first:last])


RULE = Rule(
    code="citation-needed",
    title="Citation needed",
    noun="finding",
    advice="Authors usually cite a source at a place like this. Add a citation, or dismiss the finding.",
    check=_check,
    fixes=_fixes,
    identity=lambda diagnostic: diagnostic.sentence.text,
    dismissal="This sentence does not need a citation",
    listed_under="findings",
    needs_model=True,
)
