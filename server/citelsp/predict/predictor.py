"""Any method behind one interface, with its readings cached. The model loads only when a sentence is new."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from importlib.metadata import version

from citelsp.cache_folder import cache_folder
from citelsp.errors import CitelspError
from citelsp.predict.choice import ModelChoice
from citelsp.predict.default.context import ContextModel
from citelsp.predict.default.evidence import paragraph_mates
from citelsp.predict.model_file import ModelInfo, load_model
from citelsp.predict.need import what_needs_support
from citelsp.predict.reading import Prediction, Progress, Reader, Reading
from citelsp.predict.result_cache import ResultCache
from citelsp.prose.sentence import Sentence

_MOST_IN_MEMORY = 40_000


class Predictor:
    """For one thread at a time."""

    def __init__(self, choice: ModelChoice | None = None, cache: bool = True, progress: Progress | None = None) -> None:
        self.choice = choice or ModelChoice()
        self.progress = progress
        self._uses_disk = cache
        self._reader: Reader | None = None
        self._readings: dict[str, Reading] = {}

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

    @cached_property
    def info(self) -> ModelInfo | None:
        """What the trained file says of itself."""
        path = self.choice.model_path
        return load_model(path, self.choice.base_method, prefix="no arrays")[0] if path else None

    @property
    def description(self) -> str:
        info = self.info
        return f"{self.choice.method} ({info.layers} layers of {info.base_model})" if info else self.choice.method

    def load(self) -> Reader:
        if not self._reader:
            if self.progress:
                self.progress("Loading the model", None)
            self._reader = _load_reader(self.choice, self.progress)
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
        self._readings |= found
        readings = [self._readings[text] for text in texts]
        if len(self._readings) > max(_MOST_IN_MEMORY, 2 * len(texts)):
            newest = list(self._readings.items())[-_MOST_IN_MEMORY // 2 :]
            self._readings = dict(newest) | dict(zip(texts, readings, strict=True))
        return readings

    def predict(self, sentences: Sequence[Sentence], wanted: Sequence[int]) -> list[Prediction]:
        """Judge the sentences at the indexes `wanted`; the file's other sentences are their context."""
        if not wanted:
            return []
        if not self._context:
            readings = self.read([sentences[index].text for index in wanted])
            return [_alone(sentences[index], reading) for index, reading in zip(wanted, readings, strict=True)]
        needed = paragraph_mates(sentences, wanted)
        known = dict(zip(needed, self.read([sentences[index].text for index in needed]), strict=True))
        predictions = self._context.predict(sentences, known, wanted)
        if self.choice.uses_heuristics:  # they have the last word on the place
            placed = zip(wanted, predictions, strict=True)
            return [p if sentences[i].cited else p._replace(word=known[i].word, also=()) for i, p in placed]
        return predictions

    def threshold_for(self, sensitivity: str) -> float | None:
        """None for the paper's methods, which decide by their own rule."""
        return self.info.thresholds[sensitivity] if self.info and self._context else None

    def flags(self, prediction: Prediction, threshold: float | None, sensitivity: str = "medium") -> bool:
        usual = self.threshold_for(sensitivity)
        if usual is None:
            return prediction.cite or threshold == 0
        return prediction.confidence >= (usual if threshold is None else threshold)

    @cached_property
    def _context(self) -> ContextModel | None:
        path = self.choice.model_path
        if not path or self.choice.base_method != "default":
            return None
        return ContextModel.load(path)

    @cached_property
    def _disk(self) -> ResultCache | None:
        if not self._uses_disk:
            return None
        choice = self.choice
        weights = hashlib.sha256(choice.model_path.read_bytes()).hexdigest() if self.info and choice.model_path else ""
        identity = (version("citelsp"), weights, choice.base_method, choice.uses_heuristics, choice.w_gen)
        return ResultCache(cache_folder(), repr((*identity, choice.departures, choice.device)))


def _alone(sentence: Sentence, reading: Reading) -> Prediction:
    is_answered = any(abs(citation.word - reading.word) <= 1 for citation in sentence.citations)
    need = what_needs_support(sentence.text, reading.word)
    return Prediction(reading.word, reading.confidence, reading.cite and not is_answered, (), need)


def _load_reader(choice: ModelChoice, progress: Progress | None) -> Reader:
    reader: Reader
    try:
        if choice.base_method == "default":
            from citelsp.predict.default.reader import DefaultReader

            reader = DefaultReader.load(choice, progress)
        else:
            from citelsp.predict.paper.methods import load_reader

            return load_reader(choice, progress)
    except ImportError as error:
        raise CitelspError(f"the model cannot be loaded ({error}); install citelsp again") from error
    if choice.uses_heuristics:
        from citelsp.predict.paper.heuristics import with_heuristics

        return with_heuristics(reader, choice.departures)
    return reader
