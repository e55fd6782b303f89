"""What a model must do, and which one a model file's architecture names. Importing this loads no model."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from citelsp.errors import CitelspError
from citelsp.predict.background import NO_BACKGROUND, Background
from citelsp.predict.choice import ModelChoice
from citelsp.predict.default.context import ContextModel
from citelsp.predict.default.evidence import paragraph_mates
from citelsp.predict.model_file import COMPACT, load_info
from citelsp.predict.names_and_claims import what_needs_support
from citelsp.predict.results import Prediction, Progress, Read, Reader, Reading
from citelsp.prose.sentence import Sentence


class Model(Protocol):
    def load(self, progress: Progress | None) -> Reader:
        """The slow part, which alone may import torch."""

    def predict(
        self, sentences: Sequence[Sentence], wanted: Sequence[int], read: Read, background: Background
    ) -> list[Prediction]: ...

    def threshold_for(self, sensitivity: str) -> float | None:
        """None where the model decides by a rule of its own."""


class CompactModel:
    """A reader of lone sentences, then the context stage."""

    def __init__(self, choice: ModelChoice) -> None:
        self._choice = choice

    def load(self, progress: Progress | None) -> Reader:
        from citelsp.predict.default.reader import DefaultReader
        from citelsp.predict.paper.heuristics import with_heuristics

        reader = DefaultReader.load(self._choice, progress)
        return with_heuristics(reader, self._choice.departures) if self._choice.uses_heuristics else reader

    def predict(
        self, sentences: Sequence[Sentence], wanted: Sequence[int], read: Read, background: Background
    ) -> list[Prediction]:
        needed = paragraph_mates(sentences, wanted)
        known = dict(zip(needed, read([sentences[index].text for index in needed]), strict=True))
        predictions = self._context.predict(sentences, known, wanted, background)
        if self._choice.uses_heuristics:  # they have the last word on the place
            placed = zip(wanted, predictions, strict=True)
            return [p if sentences[i].cited else p._replace(word=known[i].word, also=()) for i, p in placed]
        return predictions

    def threshold_for(self, sensitivity: str) -> float:
        return self._context.thresholds[sensitivity]

    @cached_property
    def _context(self) -> ContextModel:
        assert self._choice.model_path
        return ContextModel.load(self._choice.model_path)


class AdaptedModel(CompactModel):
    """Adapters on GPT-2's first layers. Files of format 1 have them, and were fitted on files that stood alone."""

    def predict(
        self, sentences: Sequence[Sentence], wanted: Sequence[int], read: Read, background: Background
    ) -> list[Prediction]:
        return super().predict(sentences, wanted, read, NO_BACKGROUND)


class PaperModel(NamedTuple):
    """A method of Buscaldi et al.: each sentence is judged alone, by the method's own rule."""

    choice: ModelChoice

    def load(self, progress: Progress | None) -> Reader:
        from citelsp.predict.paper.methods import load_reader

        return load_reader(self.choice, progress)

    def predict(
        self, sentences: Sequence[Sentence], wanted: Sequence[int], read: Read, background: Background
    ) -> list[Prediction]:
        chosen = [sentences[index] for index in wanted]
        return list(map(_alone, chosen, read([sentence.text for sentence in chosen])))

    def threshold_for(self, sensitivity: str) -> None:
        return None


def _alone(sentence: Sentence, reading: Reading) -> Prediction:
    is_answered = any(abs(citation.word - reading.word) <= 1 for citation in sentence.citations)
    need = what_needs_support(sentence.text, reading.word)
    return Prediction(reading.word, reading.confidence, reading.cite and not is_answered, (), need)


# A file that names no architecture has that of its method.
ARCHITECTURES: dict[str, Callable[[ModelChoice], Model]] = {
    COMPACT: CompactModel,
    "default": AdaptedModel,
    **dict.fromkeys(("gm-s2orc", "gm-arxiv", "ner-s2orc"), PaperModel),
}


def open_model(choice: ModelChoice) -> Model:
    path = choice.model_path
    architecture = (path and load_info(path, choice.base_method).architecture) or choice.base_method
    if architecture not in ARCHITECTURES:
        raise CitelspError(f"{path} has the architecture {architecture!r}; upgrade citelsp to use it")
    return ARCHITECTURES[architecture](choice)
