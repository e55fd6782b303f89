"""Checking every manuscript file of a project, open or not, with progress and cancellation."""

from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types

from citelsp.errors import CitelspError
from citelsp.lsp.protocol.capabilities import CHECK_PROJECT
from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.protocol.progress import Progress
from citelsp.lsp.requests.commands import Call, Commands
from citelsp.lsp.state.disk_watch import DiskWatch
from citelsp.lsp.state.session import Session
from citelsp.lsp.worker.checker import Checker
from citelsp.lsp.worker.models import Models
from citelsp.lsp.worker.result import Result, combined
from citelsp.review import select


@dataclass
class _Outcome:
    results: dict[Path, Result] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)  # of the files that could not be read


class ProjectCheck:
    def __init__(self, session: Session, checker: Checker, commands: Commands, models: Models, disk: DiskWatch) -> None:
        self._session, self._checker, self._models, self._disk = session, checker, models, disk
        self._commands = commands
        commands.add(CHECK_PROJECT, self._check)

    async def _check(self, call: Call) -> Json:
        workspace = self._session.workspace
        folders = [workspace.project(call.path).folder] if call.argument.get("uri") else list(workspace.folders)
        if not folders:
            raise CitelspError("Open a manuscript or a folder first.")
        if self._models.forget_failures():
            self._checker.recheck_all()
        outcome = _Outcome()
        is_done = await self._commands.cancellably(
            call, "Checking citations", lambda progress: self._check_folders(folders, progress, outcome)
        )
        return self._answer(outcome, not is_done)

    async def _check_folders(self, folders: list[Path], progress: Progress, outcome: _Outcome) -> None:
        """Files may be added, renamed or deleted meanwhile, so it ends only when two listings agree."""
        listed: list[Path] | None = None
        paths, outcome.errors = await self._list(folders)
        while paths != listed:
            listed, outcome.results = paths, {}
            for done, path in enumerate(paths):
                progress.report(f"{path.name} ({done + 1} of {len(paths)})", done / len(paths))
                if result := await self._checker.follow(path):
                    outcome.results[path] = result
                if (model := self._models.latest) and model.failed_at:
                    raise CitelspError(model.message)  # rather than an empty list, which would read as "all is well"
            self._disk.look()
            paths, outcome.errors = await self._list(folders)
        if errors := outcome.errors:
            more = f" ({len(errors) - 1} more could not be read either)" if len(errors) > 1 else ""
            self._session.client.show(errors[0] + more, types.MessageType.Warning)

    async def _list(self, folders: list[Path]) -> tuple[list[Path], list[str]]:
        session, workspace = self._session, self._session.workspace
        selections = await session.compute(lambda: select(workspace, folders))
        saved = [path for selection in selections for path in selection.paths if session.can_show(path)]
        opened = [path for path, document in session.documents.items() if session.is_manuscript(document)]
        paths = list(dict.fromkeys([*saved, *(path for path in opened if any(map(path.is_relative_to, folders)))]))
        errors = [error for selection in selections for error in selection.errors]
        if errors and not paths:
            raise CitelspError(errors[0])
        return paths, errors if saved else []

    def _answer(self, outcome: _Outcome, cancelled: bool) -> Json:
        results = list(outcome.results.values())
        by_path = {result.path: result.diagnostics for result in results}
        for path, diagnostics in (pair for result in results for pair in result.elsewhere.items()):
            by_path[path] = list({repr(one): one for one in (*by_path.get(path, ()), *diagnostics)}.values())
        found, coverage = combined(results)
        coverage = coverage._replace(unread=coverage.unread + len(outcome.errors))
        summary = ["The check was cancelled."] if cancelled else [coverage.summary(found), *coverage.caveats]
        files = [{"uri": self._session.uri(path), "diagnostics": own} for path, own in by_path.items()]
        return {"files": files, "summary": " ".join(summary), "cancelled": cancelled}
