"""Saying no, and taking it back. It lives in the server so that every editor has it."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.lsp.protocol.capabilities import DISMISS, LIST_DISMISSALS, SWITCH_OFF_FILE, SWITCH_ON_FILE, UNDO_DISMISSAL
from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.protocol.translation import text_edit, workspace_edit
from citelsp.lsp.requests.commands import Call, Commands
from citelsp.lsp.state.disk_watch import DiskWatch
from citelsp.lsp.state.session import Session
from citelsp.review import Project
from citelsp.review.diagnostic import Edit
from citelsp.review.draft import Draft
from citelsp.review.silencing import (
    Entry,
    checked_sentence_at,
    dismiss,
    dismissals,
    sentence_id,
    switch_off,
    switch_on,
    undo,
)

_REMEMBERED = 100


class Dismissals:
    def __init__(self, session: Session, commands: Commands, disk: DiskWatch) -> None:
        self._session, self._disk = session, disk
        self._made: deque[tuple[Path, Entry]] = deque(maxlen=_REMEMBERED)
        commands.add(DISMISS, self._dismiss)
        commands.add(UNDO_DISMISSAL, self._undo)
        commands.add(LIST_DISMISSALS, self._list)
        commands.add(SWITCH_OFF_FILE, lambda call: self._switch(call, switch_off, "Switch citelsp off"))
        commands.add(SWITCH_ON_FILE, lambda call: self._switch(call, switch_on, "Switch citelsp on"))

    async def _dismiss(self, call: Call) -> None:
        project, path, sentence = self._session.workspace.project(call.path), call.path, await self._sentence(call)
        try:
            self._made.append((project.folder, await self._session.compute(lambda: dismiss(project, path, sentence))))
        finally:
            self._disk.look()

    async def _undo(self, call: Call) -> None:
        project = self._session.workspace.project(call.path)
        if call.argument.keys() & {"sentence", "position"}:
            sentence = await self._sentence(call)
            # What `_list` gives may be only the start of a sentence.
            entries = [
                entry for entry in dismissals(project) if sentence_id(sentence) == entry.id or sentence == entry.excerpt
            ]
            if not entries:
                raise CitelspError("This sentence has not been dismissed.")
            chosen = entries[0]
        else:
            chosen = self._last(project)
        try:
            await self._session.compute(lambda: undo(project, [chosen.id]))
        finally:
            self._disk.look()

    def _last(self, project: Project) -> Entry:
        for folder, entry in reversed(self._made):
            if folder == project.folder and any(entry.id == kept.id for kept in dismissals(project)):
                return entry
        raise CitelspError("Nothing has been dismissed in this project since the server started.")

    async def _list(self, call: Call) -> list[Json]:
        return [{"sentence": entry.excerpt} for entry in dismissals(self._session.workspace.project(call.path))]

    async def _switch(self, call: Call, switch: Callable[[Draft], list[Edit]], label: str) -> None:
        """Asked twice, it has nothing to do the second time."""
        document = call.document
        edits = await self._session.with_draft(document, switch)
        if edits is None or self._session.documents.get(document.path) is not document:
            raise CitelspError(f"{document.path.name} cannot be read, or has just changed.")
        if own := [text_edit(document.text, edit.start, edit.end, edit.text) for edit in edits]:
            await self._session.client.apply_edit(label, workspace_edit(self._session, {document.path: own}))

    async def _sentence(self, call: Call) -> str:
        if "sentence" in call.argument:
            return call.string("sentence")
        offset = call.offset
        if sentence := await self._session.with_draft(call.document, lambda draft: checked_sentence_at(draft, offset)):
            return sentence
        raise CitelspError("No sentence that citelsp checks is at this place.")
