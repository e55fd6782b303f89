"""Noticing files that change on disk: from the client's watchers, and by looking, since not every client has any."""

import asyncio
import time
from collections.abc import Callable

from lsprotocol import types

from citelsp.lsp.state.session import Session
from citelsp.lsp.worker.checker import Checker
from citelsp.review import LISTED_SUFFIXES

# Seconds between looks. They grow after the editor's last sign of life and then stop, so an idle server sleeps.
_FIRST_WAIT, _LAST_WAIT = 1.0, 32.0
_BURST_SECONDS = 0.05  # a checkout or a build changes many files at once
_REST_PER_LOOK = 20  # in a huge folder, looking unasked takes a twentieth of the time at most


class DiskWatch:
    def __init__(self, session: Session, checker: Checker) -> None:
        self._session, self._checker = session, checker
        self._timer: asyncio.TimerHandle | None = None
        self._rested_at = 0.0
        self.also_look: Callable[[], None] = lambda: None  # for a library that is no file
        self._told = False
        session.client.connection.on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._changed)

    def connect(self) -> None:
        if self._session.client.can("workspace.didChangeWatchedFiles.dynamicRegistration"):
            suffixes = ",".join(sorted(suffix[1:] for suffix in {*LISTED_SUFFIXES, ".toml", ".Rmd", ".Rnw"}))
            registration = {
                "id": "citelsp-files",
                "method": types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
                "registerOptions": {"watchers": [{"globPattern": f"**/*.{{{suffixes}}}"}]},
            }
            self._session.client.tell(types.CLIENT_REGISTER_CAPABILITY, {"registrations": [registration]})

    def look(self) -> None:
        self.also_look()
        self._refresh()
        self.stay_alert()

    def glance(self) -> None:
        """Before a request is answered: look, unless that is slow and has just been done."""
        if self._told or time.monotonic() >= self._rested_at:
            self.look()

    def stay_alert(self) -> None:
        self._look_after(max(_FIRST_WAIT, self._rested_at - time.monotonic()))

    def _changed(self, _: object) -> None:
        self._told = True
        self._look_after(_BURST_SECONDS)

    def _look_after(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        if self._timer is None or self._timer.when() > loop.time() + seconds:
            if self._timer:
                self._timer.cancel()
            self._timer = loop.call_later(seconds, self._look_again, seconds)

    def _look_again(self, waited: float) -> None:
        self._timer = None
        self._refresh()
        if waited < _LAST_WAIT and self._session.documents:
            self._look_after(max(2 * waited, _FIRST_WAIT))

    def _refresh(self) -> None:
        start = time.thread_time()
        workspace = self._session.workspace.refreshed()
        self._rested_at = time.monotonic() + _REST_PER_LOOK * (time.thread_time() - start)
        self._told = False
        if workspace is not self._session.workspace:
            self._session.workspace = workspace
            self._checker.recheck_all()
