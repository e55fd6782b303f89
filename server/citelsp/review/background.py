"""What the model is told of the rest of the manuscript: its other files, and its bibliography."""

from collections.abc import Iterable
from itertools import chain

from citelsp.predict.background import Background, background_among
from citelsp.predict.library import Library
from citelsp.project.bibliography.reading import references
from citelsp.project.latest import Latest
from citelsp.project.manuscript import Manuscript
from citelsp.prose.sentence import TYPED, Sentence
from citelsp.prose.typed_asides import as_if_keyed
from citelsp.review.draft import Draft

_LIBRARIES: Latest[Library] = Latest(3)


def background_of(draft: Draft) -> Background:
    """An editor does not wait for a large bibliography: it judges without, and again when that is indexed."""
    manuscript = draft.manuscript
    files = {path: manuscript.sentences(path) for path in manuscript.paths} | {draft.path: draft.sentences}
    library = library_of(manuscript) if draft.bibliography_ready else None
    found = background_among(list(files.values()), list(files).index(draft.path), library)
    if manuscript.bibitems and _are_all_typed(chain(*files.values())):
        # No key says which entries of the list are in use, but a list typed by hand has few that are not.
        found = found._replace(far_keys=frozenset(item.key for _, item in manuscript.bibitems))
    return found._replace(before=list(map(as_if_keyed, found.before)), after=list(map(as_if_keyed, found.after)))


def _are_all_typed(sentences: Iterable[Sentence]) -> bool:
    is_typed = (
        one.command == TYPED for sentence in sentences for one in sentence.wording.citations if not one.unfinished
    )
    return next(is_typed, False) and all(is_typed)


def library_of(manuscript: Manuscript) -> Library | None:
    entries = references(manuscript)
    return _LIBRARIES.get(entries[0].path, entries, lambda: Library(entries)) if entries else None


def match_ahead(draft: Draft) -> None:
    """Index the bibliography and look up every sentence, so that judging need not."""
    if library := library_of(draft.manuscript):
        before, after, *_ = background_of(draft)
        library.matches(sentence.text for sentence in (*before, *draft.sentences, *after))
