"""The predictors in use, and the one thread that runs them."""

import asyncio
import gc
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from lsprotocol import types

from citelsp.errors import CitelspError
from citelsp.lsp.protocol.client import Client
from citelsp.lsp.protocol.connection import log
from citelsp.lsp.protocol.progress import Progress
from citelsp.review.judging import SENTENCES_KEPT, ModelChoice, Predictor

T = TypeVar("T")

_SECONDS_BETWEEN_TRIES = 30


@dataclass(eq=False)
class Model:
    """Until it is loaded it still answers from the cache on disk, so a file seen before has its findings at once."""

    choice: ModelChoice
    device: str
    predictor: Predictor | None = None
    loading: Progress | None = None
    message: str = ""
    failed_at: float | None = None


class Models:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._thread = ThreadPoolExecutor(1, "model")
        self._models: dict[ModelChoice, Model] = {}
        self._tokens_of_dropped = 0
        self.latest: Model | None = None
        self.on_change: Callable[[], None] = lambda: None

    @property
    def tokens_computed(self) -> int:
        predictors = filter(None, (model.predictor for model in self._models.values()))
        return self._tokens_of_dropped + sum(predictor.tokens_computed for predictor in predictors)

    async def run(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def use(self, choice: ModelChoice, in_use: Callable[[], Collection[ModelChoice]]) -> Model:
        if choice not in self._models:
            for unused in self._models.keys() - in_use():
                self._drop(self._models[unused])
            self._models[choice] = self._create(choice)
        if self.latest is not self._models[choice]:
            self.latest = self._models[choice]
            self.on_change()
        return self.latest

    def unloaded(self) -> Model | None:
        return next((model for model in self._models.values() if model.loading), None)

    async def load(self, model: Model) -> None:
        if (predictor := model.predictor) is None:
            return
        try:
            await self.run(predictor.load)
        except Exception as error:
            return self.fail(model, error)
        gc.freeze()  # torch's objects stay for good, and a collection that walks them holds up a keystroke
        model.device, model.message = predictor.device, ""
        self._end_loading(model)
        if predictor.notice:
            self._client.show_once(predictor.notice, types.MessageType.Info)

    def fail(self, model: Model, error: Exception) -> None:
        model.message = str(error)
        if not isinstance(error, CitelspError):
            log.error("The model failed", exc_info=error)
            model.message = f"the model failed ({type(error).__name__}: {error})"
        self._tokens_of_dropped += model.predictor.tokens_computed if model.predictor else 0
        model.predictor, model.failed_at = None, time.monotonic()
        self._client.show_once(model.message, types.MessageType.Error)
        self._end_loading(model)

    def forget_failures(self, only_old: bool = False) -> bool:
        """Whether there were any: those models are tried again at their next use."""
        before = time.monotonic() - _SECONDS_BETWEEN_TRIES * only_old
        failed = [model for model in self._models.values() if model.failed_at and model.failed_at <= before]
        for model in failed:
            self._drop(model)
        return bool(failed)

    def _create(self, choice: ModelChoice) -> Model:
        model, loop = Model(choice, choice.device), asyncio.get_running_loop()

        def report(message: str, share: float | None) -> None:
            if model.loading:
                model.message = message
                model.loading.report(message, share)
                self.on_change()

        def report_from_thread(message: str, share: float | None) -> None:
            loop.call_soon_threadsafe(report, message, share)

        model.loading = Progress(self._client, "Loading citelsp's model")
        try:
            model.predictor = Predictor(choice, progress=report_from_thread, most_in_memory=SENTENCES_KEPT)
        except CitelspError as error:
            self.fail(model, error)
        return model

    def _drop(self, model: Model) -> None:
        self._tokens_of_dropped += model.predictor.tokens_computed if model.predictor else 0
        del self._models[model.choice]
        model.predictor = None
        self._end_loading(model)
        gc.unfreeze()

    def _end_loading(self, model: Model) -> None:
        if model.loading:
            model.loading.end()
        model.loading = None
        self.on_change()
