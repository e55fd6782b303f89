"""`citelsp/summary`: what a status bar should say of each open manuscript."""

import asyncio
from pathlib import Path

from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.state.session import Session
from citelsp.lsp.worker.checker import Checker
from citelsp.lsp.worker.result import Result, combined
from citelsp.wording import counted

SUMMARY = "citelsp/summary"


class Summaries:
    def __init__(self, session: Session, checker: Checker) -> None:
        self._session, self._checker = session, checker
        self._told: dict[Path, Json] = {}
        self._following: dict[Path, asyncio.Task[Result | None]] = {}
        if session.client.can("experimental.citelsp.summary"):
            checker.listeners.append(self._changed)

    def _changed(self, changed: Result) -> None:
        for path in self._told.keys() - self._session.documents.keys():
            del self._told[path]
        for path, document in self._session.documents.items():
            result = self._checker.results.get(path)
            if document.format and result and changed.path in (path, *result.included):
                summary = {"uri": document.uri, **self._summary(result)}
                if self._told.get(path) != summary:
                    self._told[path] = summary
                    self._session.client.notify(SUMMARY, summary)

    def _summary(self, result: Result) -> Json:
        if result.coverage is None:
            return _described("qualified", "not checked", "This file's name is among those in ignoreFiles.")
        if result.coverage.switched_off:
            return _described("off", "switched off", "A comment switches citelsp off for this file.")
        own = sum(one.path == result.path for one in result.found)
        # A main file with nothing to show of its own must not pass for a clean paper.
        results = [result, *map(self._of_included, result.included if result.complete and not own else ())]
        found, coverage = combined(results)
        detail = " ".join([coverage.summary(found), *coverage.caveats])
        if own:
            return _described("found", counted(own, "finding"), detail)
        if not all(one.complete for one in results):
            return _described("checking", "checking", "citelsp is checking.")
        if found:
            where = counted(len({one.path for one in found}), "other file")
            return _described("found", f"{counted(len(found), 'finding')} in {where}", detail)
        text = coverage.verdict(found)
        return _described("clean" if text == "no findings" else "qualified", text, detail)

    def _of_included(self, path: Path) -> Result:
        result = self._checker.results.get(path)
        if result and result.document and path not in self._session.documents:
            result = None  # it has just been closed
        if result is None and path not in self._following:
            task = self._following[path] = asyncio.create_task(self._checker.follow(path))
            task.add_done_callback(lambda _: self._following.pop(path))
        return result or Result(path, None, [], complete=False)


def _described(state: str, text: str, detail: str) -> Json:
    return {"state": state, "text": text, "detail": detail}
