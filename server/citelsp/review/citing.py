"""Writing a reference that fits into the text: as a fix, or as the completion of a key."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from citelsp.formats.style import Style
from citelsp.prose.placement import Placement, place_after
from citelsp.prose.sentence import Sentence, Span, Wording
from citelsp.review.diagnostic import Edit, Fix, Place
from citelsp.review.draft import Draft
from citelsp.review.library_entry import add_entry
from citelsp.review.suggestions import Suggestion, candidates, quick_fixes, suggest

_KEY = r"[^\s,;@{}\[\]`]+"
_KEYS_BEFORE = re.compile(rf"(?:@?{_KEY}\s*[,;]\s*)++@?\Z")
_LONGEST_LIST = 600  # characters
_MOST_PLACES = 8192
# Relative to the sentence. An edit of a long file asks for all of its places again.
_PLACES: dict[tuple[Wording, int], tuple[Style, int, int, int, str]] = {}


class Written(NamedTuple):
    """The edits that write a citation with some keys, or with none."""

    edits: tuple[Edit, ...]
    cursor: int  # where a key would be typed, as an index into the first edit's text


def citing_fixes(draft: Draft, place: Place, style: Style, write: Callable[[Sequence[str]], Written]) -> list[Fix]:
    """One for each likely reference, and the empty citation. That comes first unless the best reference is sure."""
    likely = [suggestion for suggestion in quick_fixes(candidates(draft, place)) if style.holds(suggestion.key)]
    keyed = []
    for suggestion in likely:
        entry = add_entry(draft.manuscript, suggestion.reference) if suggestion.external else ""
        more, advice = ((), entry) if isinstance(entry, str) else ((entry,), "")
        edits = *write([suggestion.key]).edits, *more
        keyed.append(Fix(f"Cite {suggestion.label}", edits, suggestion.key, advice=advice))
    edits, cursor = write(())
    empty = Fix("Insert an empty citation" if place.insert else "Choose a reference", edits, cursor=cursor)
    return [*keyed, empty] if likely and likely[0].sure else [empty, *keyed]


def inserting_fixes(draft: Draft, place: Place) -> list[Fix]:
    """At a place from `place_in`."""

    def write(keys: Sequence[str]) -> Written:
        edit = citation_at(draft, place.insert_at, keys)
        return Written((edit,), len(edit.text) - _style_at(draft, place.insert_at).tail)

    return citing_fixes(draft, place, draft.style, write)


def place_in(draft: Draft, sentence: Sentence, word: int, hint: str = "") -> Place:
    """Where and how a citation goes after this word."""
    base, known = sentence.base, _PLACES.get((sentence.wording, word))
    usual = draft.style
    if known is None or (known[0] is not usual and known[0] != usual):
        found = place_after(sentence, word)
        at, style = usual.placed(draft.source, sentence, found)
        if len(_PLACES) >= _MOST_PLACES:
            _PLACES.clear()
        known = usual, found.word.start - base, found.word.end - base, at - base, style.citation()
        _PLACES[sentence.wording, word] = known
    _, start, end, at, insert = known
    return Place(Span(base + start, base + end), base + at, insert, hint)


def citation_at(draft: Draft, offset: int, keys: Sequence[str]) -> Edit:
    return Edit(draft.path, offset, offset, _style_at(draft, offset).citation(keys))


def completions(draft: Draft, offset: int) -> list[tuple[Suggestion, Edit]] | None:
    """The bibliography, the likeliest first, without what the citation holds already. None where no key goes."""
    typed = draft.format.key_at(draft.source, offset, draft.manuscript.definitions)
    if typed is None:
        return None
    beside = _keys_beside(draft, typed)
    ranked = (one for one in suggest(draft, offset, None, beside=beside) if one.key not in beside)
    written = ((one, draft.format.completed(draft.source, typed, one.key)) for one in ranked)
    return [(suggestion, Edit(draft.path, *typed, text)) for suggestion, text in written if text]


def _keys_beside(draft: Draft, typed: Span) -> tuple[str, ...]:
    """A citation that is still open may not have been read as one, so the keys before the cursor are read here too."""
    listed = _KEYS_BEFORE.search(draft.source, max(typed.start - _LONGEST_LIST, 0), typed.start)
    around = (one for one in draft.document.citations if one.start < typed.start <= one.end)
    own = draft.source[typed.start : typed.end]
    return (*re.findall(_KEY, listed[0] if listed else ""), *(key for one in around for key in one.keys if key != own))


def _style_at(draft: Draft, offset: int) -> Style:
    index = draft.document.sentence_at(offset, or_before=True)
    place = Placement(Span(offset, offset), offset, offset)
    return draft.style if index is None else draft.style.placed(draft.source, draft.sentences[index], place)[1]
