"""Writing a reference that fits into the text: as a fix, or as the completion of a key."""

from collections.abc import Callable, Sequence

from citelsp.formats.style import Style
from citelsp.review.diagnostic import Edit, Fix
from citelsp.review.draft import Draft
from citelsp.review.library_entry import add_entry
from citelsp.review.suggestions import Suggestion, candidates, quick_fixes, suggest


def citing_fixes(draft: Draft, offset: int, style: Style, write: Callable[[Sequence[str]], Edit]) -> list[Fix]:
    """One for each likely reference. An entry of a library is added to the bibliography in the same fix."""
    fixes = []
    for suggestion in quick_fixes(candidates(draft, offset)):
        if style.holds(suggestion.key):
            entry = add_entry(draft.manuscript, suggestion.reference) if suggestion.external else ""
            more, advice = ((), entry) if isinstance(entry, str) else ((entry,), "")
            edits = write([suggestion.key]), *more
            fixes.append(Fix(f"Cite {suggestion.label}", edits, suggestion.key, advice=advice))
    return fixes


def completions(draft: Draft, offset: int) -> list[tuple[Suggestion, Edit]] | None:
    """The whole bibliography, the likeliest first. None where no key goes."""
    typed = draft.format.key_at(draft.source, offset, draft.manuscript.definitions)
    if typed is None:
        return None
    written = ((one, draft.format.completed(draft.source, typed, one.key)) for one in suggest(draft, offset, None))
    return [(suggestion, Edit(draft.path, *typed, text)) for suggestion, text in written if text]
