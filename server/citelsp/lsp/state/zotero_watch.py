"""Keeping the running Zotero's library in the workspace, while the editor's settings ask for it."""

import asyncio
import time

from lsprotocol import types

from citelsp.lsp.state.session import Session
from citelsp.lsp.worker.checker import Checker
from citelsp.review.lookups.zotero import ZoteroLibrary, is_wanted

_SECONDS_BETWEEN_LOOKS = 15


class ZoteroWatch:
    def __init__(self, session: Session, checker: Checker) -> None:
        self._session, self._checker = session, checker
        self._library = ZoteroLibrary()
        self._looking: asyncio.Task[None] | None = None
        self._next_at = 0.0
        self._has_told = False

    def look(self) -> None:
        """It returns at once."""
        self._update()
        if is_wanted(self._session.workspace) and not self._looking and time.monotonic() >= self._next_at:
            self._looking = asyncio.create_task(self._refresh())

    async def _refresh(self) -> None:
        try:
            fault = await asyncio.to_thread(self._library.refresh)
        finally:
            self._looking, self._next_at = None, time.monotonic() + _SECONDS_BETWEEN_LOOKS
        if fault and not self._has_told:
            self._has_told = True
            self._session.client.show(fault, types.MessageType.Warning)
        self._update()

    def _update(self) -> None:
        workspace = self._library.put_into(self._session.workspace)
        if workspace is not self._session.workspace:
            self._session.workspace = workspace
            self._checker.recheck_all()
