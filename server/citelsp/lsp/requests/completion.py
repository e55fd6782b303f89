"""The bibliography inside a citation, in the order that fits the sentence."""

from lsprotocol import types

from citelsp.lsp.protocol.capabilities import ADD_ENTRY
from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.protocol.translation import text_edit
from citelsp.lsp.state.disk_watch import DiskWatch
from citelsp.lsp.state.session import Document, Session
from citelsp.reference import Reference
from citelsp.review.citing import completions
from citelsp.review.draft import Draft
from citelsp.review.suggestions import Suggestion

_MOST_ITEMS = 500  # beyond these the list is incomplete, and the client asks again as the user types


class Completion:
    def __init__(self, session: Session, disk: DiskWatch) -> None:
        self._session, self._disk = session, disk
        session.client.connection.on(types.TEXT_DOCUMENT_COMPLETION, self._answer)

    async def _answer(self, params: types.CompletionParams) -> Json | None:
        document = self._session.manuscript(params.text_document.uri)
        if document is None:
            return None
        offset = document.text.offset(params.position)
        # Were a space no trigger, VS Code would match it against the list from the comma, and sort by that match.
        is_space = params.context is not None and params.context.trigger_character == " "
        if is_space and not document.text.source[max(offset - 10, 0) : offset].rstrip().endswith((",", ";")):
            return None
        self._disk.glance()
        return await self._session.with_draft(document, lambda draft: _complete(draft, document, offset))


def _complete(draft: Draft, document: Document, offset: int) -> Json | None:
    ranked = completions(draft, offset)
    if ranked is None:
        return None
    incomplete = len(ranked) > _MOST_ITEMS
    if incomplete:
        typed = draft.source[ranked[0][1].start : offset].casefold()
        ranked = [(one, edit) for one, edit in ranked if typed in _searchable(one.reference).casefold()]
    items = [
        _item(suggestion, rank, document) | {"textEdit": text_edit(document.text, edit.start, edit.end, edit.text)}
        for rank, (suggestion, edit) in enumerate(ranked[:_MOST_ITEMS])
    ]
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
