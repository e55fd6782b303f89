"""A place where authors usually cite, as the model judges it."""

from collections.abc import Iterator

from citelsp.prose.names import is_one_phrase
from citelsp.prose.sentence import Sentence
from citelsp.review.citing import inserting_fixes, place_in
from citelsp.review.diagnostic import Diagnostic, Fix, Place, Rule
from citelsp.review.display import word_before
from citelsp.review.draft import Draft
from citelsp.review.names import Names, names_of
from citelsp.review.pasted import prints_an_identifier

_MESSAGES = {
    None: "Citation needed.",
    "name": "Citation needed: this seems to name a method or data set.",
    "earlier-work": "Citation needed: this seems to refer to earlier work.",
    "claim": "Citation needed: this seems to be a factual claim.",
}


def _check(draft: Draft) -> Iterator[Diagnostic]:
    if not draft.flags:
        return
    names = names_of(draft)
    for sentence, prediction in draft.flags:
        if draft.settings.threshold != 0 and prints_an_identifier(draft, sentence):
            continue  # like a typed citation, it gives the source; only its form is wrong
        message = ""
        # Two words of one link or emphasis share a place.
        places: dict[int, Place] = {}
        for word in (prediction.word, *prediction.also):
            if sentence.wording.cited and _is_covered(names, sentence, word):
                continue
            name = names.subject(sentence, word)
            keys = names.later_keys(sentence, name) if name else ()
            place = place_in(draft, sentence, word, keys[0] if len(keys) == 1 else "")
            places.setdefault(place.insert_at, place)
            if name and keys and not message:
                message = f"Citation needed: {name.text} is cited only at a later mention, as {', '.join(keys[:3])}."
            message = message or _MESSAGES[prediction.need if word == prediction.word else None]
        if found := tuple(places.values()):
            yield Diagnostic(RULE, draft.path, found[0].span, message, sentence, prediction.confidence, found)


def _fixes(diagnostic: Diagnostic, draft: Draft) -> list[Fix]:
    """Only the first place is underlined, so the first fix of each further one is offered there too."""
    first, *further = diagnostic.places
    fixes = inserting_fixes(draft, first)
    for place in further:
        fix, word = inserting_fixes(draft, place)[0], word_before(diagnostic.sentence, place.insert_at)
        fixes.append(fix._replace(title=f'After "{word}": {fix.title[0].lower()}{fix.title[1:]}'))
    return fixes


def _is_covered(names: Names, sentence: Sentence, word: int) -> bool:
    """In a cited sentence the model, which sees no citations, mostly points at the one that is there."""
    if not sentence.citations or (word == sentence.text.count(" ") and not names.subject(sentence, word)):
        return True  # a cited footnote, or any citation, answers for the sentence as a whole
    words = sentence.text.split()
    return any(is_one_phrase(words, citation.word, word) for citation in sentence.citations)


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
