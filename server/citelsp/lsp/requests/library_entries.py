"""Adding an entry from a library to the project's bibliography."""

from lsprotocol import types

from citelsp.lsp.protocol.translation import Edits, text_edits, workspace_edit
from citelsp.lsp.requests.commands import Call
from citelsp.review.draft import Draft
from citelsp.review.library_entry import add_library_entry


async def add_entry(call: Call) -> None:
    session, key = call.session, call.string("key")

    def edits(draft: Draft) -> Edits | str | None:
        entry = add_library_entry(draft.manuscript, key)
        return text_edits(draft, [entry], session.client.encoding) if isinstance(entry, tuple) else entry

    outcome = await session.with_draft(call.document, edits)
    if isinstance(outcome, str):
        session.client.show(outcome, types.MessageType.Warning)
    elif outcome:
        await session.client.apply_edit(f"Add {key} to the bibliography", workspace_edit(session, outcome))
