"""`citelsp/status`: what the server is doing, on request and when it changes."""

import asyncio

from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.state.session import Session
from citelsp.lsp.worker.checker import Checker
from citelsp.lsp.worker.models import Models
from citelsp.review import Settings

STATUS = "citelsp/status"
# The status bar would flicker at each keystroke if every check were told.
_WORTH_TELLING_SECONDS = 0.75


class Status:
    def __init__(self, session: Session, checker: Checker, models: Models) -> None:
        self._session, self._checker, self._models = session, checker, models
        self._told = self._now()
        self._timer: asyncio.TimerHandle | None = None
        checker.on_change = models.on_change = self._changed
        session.client.connection.on(STATUS, self._answer)

    def _answer(self, _: object) -> Json:
        """A client that hears "checking" must also hear when that is over, however soon."""
        self._told = self._now()
        return self._with_tokens(self._told)

    def _now(self) -> Json:
        model = self._models.latest
        state = "checking" if self._checker.busy else "idle"
        if model is None:
            return {"state": state, "device": self._session.workspace.overrides.over(Settings()).device, "message": ""}
        state = "error" if model.failed_at else "loading" if model.loading else state
        return {"state": state, "device": model.device, "message": model.message}

    def _with_tokens(self, status: Json) -> Json:
        return {**status, "tokensComputed": self._models.tokens_computed}

    def _changed(self) -> None:
        if self._told["state"] == "idle" and self._now()["state"] == "checking":
            self._timer = self._timer or asyncio.get_running_loop().call_later(_WORTH_TELLING_SECONDS, self._tell)
        else:
            self._tell()

    def _tell(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
        if (status := self._now()) != self._told:
            self._told = status
            self._session.client.notify(STATUS, self._with_tokens(status))
