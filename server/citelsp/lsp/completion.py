"""The bibliography inside a citation, in the order that fits the sentence."""

from lsprotocol import types

from citelsp.lsp.capabilities import ADD_ENTRY
from citelsp.lsp.connection import Json
from citelsp.lsp.disk_watch import DiskWatch
from citelsp.lsp.session import Document, Session
from citelsp.lsp.translation import text_edit
from citelsp.reference import Reference
from citelsp.review.draft import Draft
from citelsp.review.suggestions import Suggestion, suggest

_MOST_ITEMS = 500  # beyond these the list is incomplete, and the client asks again as the user types


class Completion:
    def __init__(self, session: Session, disk: DiskWatch) -> None:
        self._session, self._disk = session, disk
        session.client.connection.on(types.TEXT_DOCUMENT_COMPLETION, self._answer)

    async def _answer(self, params: types.CompletionParams) -> Json | None:
        document = self._session.manuscript(params.text_document.uri)
        if document is None:
            return None
        self._disk.glance()
        offset = document.text.offset(params.position)
        return await self._session.with_draft(document, lambda draft: _complete(draft, document, offset))


def _complete(draft: Draft, document: Document, offset: int) -> Json | None:
    key = draft.format.key_at(draft.source, offset, draft.manuscript.definitions)
    if key is None:
        return None
    suggestions = suggest(draft, offset, limit=None)
    written = {one.key: draft.format.completed(draft.source, key, one.key) for one in suggestions}
    ranked = [suggestion for suggestion in suggestions if written[suggestion.key]]
    incomplete = len(ranked) > _MOST_ITEMS
    if incomplete:
        typed = draft.source[key.start : offset].casefold()
        ranked = [suggestion for suggestion in ranked if typed in _searchable(suggestion.reference).casefold()]
    items = []
    for rank, suggestion in enumerate(ranked[:_MOST_ITEMS]):
        edit = text_edit(document.text, key.start, key.end, written[suggestion.key] or "")
        items.append(_item(suggestion, rank, document) | {"textEdit": edit})
    return {"isIncomplete": incomplete, "items": items}


def _item(suggestion: Suggestion, rank: int, document: Document) -> Json:
    reference = suggestion.reference
    published = ", ".join(filter(None, (reference.venue, reference.year)))
    about = (reference.title, ", ".join(reference.authors[:10]), published, suggestion.reason)
    item: Json = {
        "label": suggestion.key,
        "kind": types.CompletionItemKind.Reference.value,
        "detail": suggestion.label,
        "documentation": "\n".join(filter(None, about)),  # a bare string is plain text
        "sortText": f"{rank:05}",
        "filterText": _searchable(reference),
    }
    if suggestion.external:  # a completion cannot edit another file itself
        argument = {"uri": document.uri, "key": suggestion.key}
        item["command"] = {"title": "Add to the bibliography", "command": ADD_ENTRY, "arguments": [argument]}
    return item


def _searchable(reference: Reference) -> str:
    """People remember an author or a word of the title more often than a key."""
    return " ".join((reference.key, *reference.authors[:3], reference.title))
