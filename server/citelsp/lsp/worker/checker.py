"""Decides what is checked when: the file being edited, then the other open files, then the project's."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from lsprotocol import types

from citelsp.errors import CitelspError
from citelsp.lsp.protocol.connection import log
from citelsp.lsp.state.session import Document, Session
from citelsp.lsp.worker.models import Model, Models
from citelsp.lsp.worker.result import Check, Result
from citelsp.review.check import faults_in_settings, needs_model
from citelsp.review.draft import Draft
from citelsp.review.judging import ModelChoice, model_choice
from citelsp.review.stepwise import Pace
from citelsp.review.suggestions import warm_up

# An edit can change a macro or a first mention that other files depend on, but seldom does: they wait for a pause.
_OTHER_FILES_SECONDS = 0.5
_PATIENCE_SECONDS = 2.0


class _Rank(IntEnum):
    IN_FRONT = 0  # being edited, just opened, or asked about
    OPEN = 1
    PROJECT = 2


@dataclass(eq=False)
class _Job:
    """A file that needs checking. Whatever makes the work stale puts a new job in its place."""

    path: Path
    rank: _Rank
    due: float
    check: Check | None = None
    answered: bool = False  # in part
    indexing: asyncio.Task[None] | None = None


class Checker:
    def __init__(self, session: Session, models: Models) -> None:
        self._session, self._models = session, models
        self._jobs: dict[Path, _Job] = {}
        self._held_until = 0.0
        self._pace = Pace()
        self._one_index_at_a_time = asyncio.Lock()
        self._wake, self._news = asyncio.Event(), asyncio.Event()
        self.results: dict[Path, Result] = {}
        self._followed: set[Path] = set()  # checked whether open or not, once the user has asked for the project
        self.listeners: list[Callable[[Result], None]] = []
        self.on_change: Callable[[], None] = lambda: None
        self._task = asyncio.create_task(self._work())

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def opened(self, document: Document) -> None:
        self._recheck_open(after=_OTHER_FILES_SECONDS)
        self._schedule(document.path, _Rank.IN_FRONT)

    def edited(self, document: Document) -> None:
        debounce = self._session.settings(document.path).debounce_ms / 1000
        self._recheck_open(after=max(debounce, _OTHER_FILES_SECONDS), but=document.path)
        self._schedule(document.path, _Rank.IN_FRONT, debounce)

    def closed(self, document: Document) -> None:
        self._jobs.pop(document.path, None)
        self._deliver(Result(document.path, document, []))
        del self.results[document.path]
        self._recheck_open(after=_OTHER_FILES_SECONDS)
        if document.path in self._followed:
            self._schedule(document.path, _Rank.PROJECT)

    def recheck_all(self) -> None:
        for path in self._session.documents:
            self._schedule(path, self._jobs[path].rank if path in self._jobs else _Rank.OPEN)
        for path in self._followed - self._session.documents.keys():
            self._schedule(path, _Rank.PROJECT)

    async def follow(self, path: Path) -> Result | None:
        """Check a file whether it is open or not, now and whenever the project changes."""
        known = path in self._followed
        if not known and path not in self._session.documents:
            self._schedule(path, _Rank.PROJECT)
        self._followed.add(path)
        try:
            return await self.result(path)
        except asyncio.CancelledError:
            if not known:
                self._followed.discard(path)
                if path not in self._session.documents and path in self._jobs:
                    self._finish(self._jobs[path], Result(path, None, []))
            raise

    def hold(self, seconds: float) -> None:
        self._held_until = time.monotonic() + seconds
        self._wake.set()

    async def result(self, path: Path, in_part: bool = False) -> Result | None:
        """Wait until the findings are those of the present text and settings. None if the file is closed first."""
        while (job := self._jobs.get(path)) and not (in_part and job.answered):
            await self._news.wait()
        return self.results.get(path)

    async def soon(self, document: Document) -> Result | None:
        """For a request that the user waits on: the present findings if they take a moment, else the last ones."""
        if (job := self._jobs.get(document.path)) and not self._models.unloaded():
            job.rank, job.due = _Rank.IN_FRONT, 0.0
            self._wake.set()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await self.result(document.path, in_part=True)
        return self.results.get(document.path)

    def _recheck_open(self, after: float, but: Path | None = None) -> None:
        for path in self._session.documents.keys() - {but}:
            job = self._jobs.get(path)
            if job and job.rank == _Rank.IN_FRONT and not job.answered:  # its own edit must not be kept waiting
                self._schedule(path, job.rank, job.due - time.monotonic())
            else:
                self._schedule(path, _Rank.OPEN, after)

    def _schedule(self, path: Path, rank: _Rank, after: float = 0.0) -> None:
        self._jobs.pop(path, None)  # the newest comes last
        self._jobs[path] = _Job(path, rank, time.monotonic() + after)
        self._wake.set()
        self.on_change()

    async def _work(self) -> None:
        while True:
            self._wake.clear()
            now = time.monotonic()
            due = [job for job in reversed(self._jobs.values()) if max(job.due, self._held_until) <= now]
            if due:
                job = min(due, key=self._turn)
                try:
                    await self._advance(job)
                except Exception as error:
                    self._give_up(job, error)
            elif model := self._models.unloaded():
                await self._models.load(model)  # everything came from the cache, but the next keystroke will not
            else:
                next_due = min((max(job.due, self._held_until) - now for job in self._jobs.values()), default=None)
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(next_due):
                        await self._wake.wait()

    def _turn(self, job: _Job) -> tuple[bool, _Rank]:
        """Loading the model holds up its thread, so each open file first gets what can be said without it."""
        is_unseen = job.check is None and job.rank != _Rank.PROJECT
        return not (is_unseen and self._models.unloaded()), job.rank

    async def _advance(self, job: _Job) -> None:
        session, document = self._session, self._session.documents.get(job.path)
        if document and not session.is_manuscript(document):
            return self._finish(job, Result(job.path, document, []))
        project = session.workspace.project(job.path)
        if document is None and (project.ignores(job.path) or not session.can_show(job.path)):
            self._followed.discard(job.path)
            return self._finish(job, Result(job.path, None, []))
        for problem in faults_in_settings(project):
            session.client.show_once(problem, types.MessageType.Warning)
        settings = project.settings
        model = self._models.use(model_choice(settings), self._choices_in_use) if needs_model(settings) else None
        is_new = job.check is None and job.path not in self.results
        check = job.check = job.check or Check(session.workspace, job.path, document, session.client.encoding)
        if model is None:
            result = await self._models.run(lambda: check.step(None, self._pace))
        elif is_new and model.loading:
            result = await self._models.run(check.without_model)
        else:
            result = await self._step(check, model)
        if result:
            self._finish(job, result)
        if draft := check.awaits_index:
            job.due, job.indexing = math.inf, job.indexing or asyncio.create_task(self._index(job, draft))

    async def _index(self, job: _Job, draft: Draft) -> None:
        """On a thread of its own, so that typing goes on. Then the file is checked again."""
        async with self._one_index_at_a_time:
            if self._jobs.get(job.path) is job:
                await asyncio.gather(asyncio.to_thread(warm_up, draft), return_exceptions=True)
        if self._jobs.get(job.path) is job:
            self._schedule(job.path, job.rank)

    async def _step(self, check: Check, model: Model) -> Result | None:
        predictor = model.predictor
        try:
            result = await self._models.run(lambda: check.step(predictor, self._pace))
        except Exception as error:
            if predictor and isinstance(error, CitelspError):
                self._models.fail(model, error)
            elif model.loading:
                await self._models.load(model)  # which tells a broken torch from a fault in reading this file
            if model.predictor is predictor:
                raise
            return None  # the next step gives what can be said without a model
        if predictor and model.loading and predictor.is_loaded:
            await self._models.load(model)  # it has loaded itself, and this takes note of that
        return result

    def _choices_in_use(self) -> set[ModelChoice]:
        return {model_choice(self._session.settings(path)) for path in self._session.documents}

    def _give_up(self, job: _Job, error: Exception) -> None:
        log.error("Checking %s failed", job.path, exc_info=error)
        message = f"A fault in citelsp stopped the check of this file ({type(error).__name__}: {error})."
        self._finish(job, Result.failed(job.path, self._session.documents.get(job.path), message))

    def _finish(self, job: _Job, result: Result) -> None:
        if self._jobs.get(job.path) is job:  # else it is stale, and only what the model has read is kept
            job.answered = True
            if result.complete:
                del self._jobs[job.path]
            self._deliver(result)

    def _deliver(self, result: Result) -> None:
        self.results[result.path] = result
        for listener in self.listeners:
            listener(result)
        self._news.set()
        self._news = asyncio.Event()
        self.on_change()
