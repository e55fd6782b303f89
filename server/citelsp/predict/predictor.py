"""Any method behind one interface, with its readings cached. The model loads only when a sentence is new."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from importlib.metadata import version

from cachetools import LRUCache

from citelsp.cache_folder import cache_folder
from citelsp.errors import CitelspError
from citelsp.predict.background import NO_BACKGROUND, Background
from citelsp.predict.choice import ModelChoice
from citelsp.predict.model import Model, open_model
from citelsp.predict.result_cache import ResultCache
from citelsp.predict.results import Prediction, Progress, Reader, Reading
from citelsp.prose.sentence import Sentence

_MOST_IN_MEMORY = 40_000  # the command line reads a whole folder before it judges any file
_READING_VERSION = 2  # raise it when the same weights come to give another `Reading`


class Predictor:
    """For one thread at a time."""

    def __init__(
        self,
        choice: ModelChoice | None = None,
        cache: bool = True,
        progress: Progress | None = None,
        most_in_memory: int = _MOST_IN_MEMORY,
    ) -> None:
        self.choice = choice or ModelChoice()
        self.progress = progress
        self._uses_disk = cache
        self._reader: Reader | None = None
        self._readings: LRUCache[str, Reading] = LRUCache(most_in_memory)

    @property
    def is_loaded(self) -> bool:
        return self._reader is not None

    @property
    def device(self) -> str:
        """Until the model is loaded, the device as it was asked for."""
        return self._reader.device if self._reader else self.choice.device

    @property
    def tokens_computed(self) -> int:
        return self._reader.tokens_computed if self._reader else 0

    @property
    def notice(self) -> str | None:
        return self._reader.notice if self._reader else None

    def load(self) -> Reader:
        if not self._reader:
            if self.progress:
                self.progress("Loading the model", None)
            try:
                self._reader = self._model.load(self.progress)
            except ImportError as error:
                raise CitelspError(f"the model cannot be loaded ({error}); install citelsp again") from error
        return self._reader

    def check_device(self) -> None:
        """Raise if the device is absent, even where every reading is cached. Only naming a GPU imports torch."""
        if self.choice.device not in {"auto", "cpu"}:
            from citelsp.predict.devices import resolve_device

            resolve_device(self.choice.device)

    def unread(self, texts: Iterable[str]) -> list[str]:
        return [text for text in dict.fromkeys(texts) if text not in self._readings]

    def read(self, texts: Sequence[str], typing: bool = False) -> list[Reading]:
        missing = self.unread(texts)
        # A half-typed sentence is not worth a trip to the disk.
        disk = self._disk if missing and not typing else None
        found = disk.get(missing) if disk else {}
        if missing := [text for text in missing if text not in found]:
            computed = dict(zip(missing, self.load().read(missing, typing=typing), strict=True))
            found |= computed
            if disk and not self.notice:  # a stand-in's results must not come back later without their label
                disk.put(computed)
        readings = [found.get(text) or self._readings[text] for text in texts]
        self._readings.update(found)
        return readings

    def predict(
        self, sentences: Sequence[Sentence], wanted: Sequence[int], background: Background = NO_BACKGROUND
    ) -> list[Prediction]:
        """Judge the sentences at the indexes `wanted`; the file's other sentences are their context."""
        return self._model.predict(sentences, wanted, self.read, background) if wanted else []

    def threshold_for(self, sensitivity: str) -> float | None:
        """None for the methods of Buscaldi et al., which decide by their own rule."""
        return self._model.threshold_for(sensitivity)

    def flags(self, prediction: Prediction, threshold: float | None, sensitivity: str = "medium") -> bool:
        usual = self.threshold_for(sensitivity)
        if usual is None:
            return prediction.cite or threshold == 0
        return prediction.confidence >= (usual if threshold is None else threshold)

    @cached_property
    def _model(self) -> Model:
        return open_model(self.choice)

    @cached_property
    def _disk(self) -> ResultCache | None:
        if not self._uses_disk:
            return None
        choice, _ = self.choice, self._model  # a file that is missing or damaged is reported as such
        weights = hashlib.sha256(choice.model_path.read_bytes()).hexdigest() if choice.model_path else ""
        release = version("citelsp"), _READING_VERSION
        identity = (*release, weights, choice.base_method, choice.uses_heuristics, choice.w_gen)
        return ResultCache(cache_folder(), repr((*identity, choice.departures, choice.device)))
