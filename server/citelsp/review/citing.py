"""Writing a reference that fits into the text: as a fix, or as the completion of a key."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from citelsp.formats.style import Style
from citelsp.review.diagnostic import Edit, Fix, Place
from citelsp.review.draft import Draft
from citelsp.review.library_entry import add_entry
from citelsp.review.suggestions import Suggestion, candidates, quick_fixes, suggest


class Written(NamedTuple):
    """The edits that write a citation with some keys, or with none."""

    edits: tuple[Edit, ...]
    cursor: int  # where a key would be typed, as an index into the first edit's text


def citing_fixes(draft: Draft, place: Place, style: Style, write: Callable[[Sequence[str]], Written]) -> list[Fix]:
    """One for each likely reference, and the empty citation. A library's entry is added to the bibliography too."""
    fixes = []
    for suggestion in quick_fixes(candidates(draft, place.insert_at)):
        if style.holds(suggestion.key):
            entry = add_entry(draft.manuscript, suggestion.reference) if suggestion.external else ""
            more, advice = ((), entry) if isinstance(entry, str) else ((entry,), "")
            edits = *write([suggestion.key]).edits, *more
            fixes.append(Fix(f"Cite {suggestion.label}", edits, suggestion.key, advice=advice))
    edits, cursor = write(())
    return [*fixes, Fix("Insert an empty citation" if place.insert else "Choose a reference", edits, cursor=cursor)]


def completions(draft: Draft, offset: int) -> list[tuple[Suggestion, Edit]] | None:
    """The whole bibliography, the likeliest first. None where no key goes."""
    typed = draft.format.key_at(draft.source, offset, draft.manuscript.definitions)
    if typed is None:
        return None
    written = ((one, draft.format.completed(draft.source, typed, one.key)) for one in suggest(draft, offset, None))
    return [(suggestion, Edit(draft.path, *typed, text)) for suggestion, text in written if text]
