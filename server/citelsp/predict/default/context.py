"""The last stage: two small networks that weigh the head's reading against the document. It needs no torch."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from citelsp.errors import CitelspError
from citelsp.predict.background import NO_BACKGROUND, Background
from citelsp.predict.default import summary
from citelsp.predict.default.evidence import EXCUSES, Evidence, Floats, gather
from citelsp.predict.model_file import Arrays, load_model
from citelsp.predict.names_and_claims import what_needs_support
from citelsp.predict.results import Prediction, Reading
from citelsp.prose.sentence import Sentence

THRESHOLDS = ("balanced", "also", "low", "medium", "high")
# Some authors cite a name again at once, so the networks stay keen on it; but one who has not is missing nothing.
_REPEAT_PENALTY = np.float32(1.5)
_PARTS = [
    f"{network}.{layer}.{part}" for network in ("place", "cited") for layer in "02" for part in ("weight", "bias")
]


class Verdicts(NamedTuple):
    confidences: Floats
    choices: list[int]  # which candidate is the place


class ContextModel:
    def __init__(self, arrays: Arrays, thresholds: Mapping[str, float]) -> None:
        self._arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
        self.thresholds = thresholds

    @classmethod
    def load(cls, path: Path) -> "ContextModel":
        info, arrays = load_model(path, "default", prefix="context.")
        if not (arrays.keys() >= set(_PARTS) and info.thresholds.keys() >= set(THRESHOLDS)):
            raise CitelspError(f"{path} is not a finished model; run `python -m training.default finish` on it")
        return cls(arrays, info.thresholds)

    def verdicts(self, evidence: Evidence) -> Verdicts:
        """Each network gives a correction to the head's own logits."""
        logits = evidence.summaries[:, summary.LOGIT] + self._network("cited", evidence.inputs)
        places = evidence.summaries[:, summary.BEST] + self._network("place", evidence.places)
        choices = places.argmax(1)
        chosen = np.arange(len(choices)), choices
        penalties = np.array([self.thresholds.get(excuse, 0) for excuse in EXCUSES], np.float32)
        logits -= _REPEAT_PENALTY * evidence.cited_lately[chosen]
        logits -= (evidence.excuses * penalties).sum(1) * ~(evidence.is_open_name | evidence.is_new_name)[chosen]
        logits += np.float32(self.thresholds.get("new_name", 0)) * evidence.is_new_name[chosen]
        return Verdicts(_sigmoid(logits - self._quietening(evidence.density)), choices.tolist())

    def _quietening(self, density: float) -> float:
        """Where much is cited, the rest reads as if it cited too. A text that cites little is left alone."""
        return self.thresholds.get("density_slope", 0) * max(0, density - self.thresholds.get("usual_density", 0))

    def predict(
        self,
        sentences: Sequence[Sentence],
        readings: Mapping[int, Reading],
        wanted: Sequence[int],
        background: Background = NO_BACKGROUND,
    ) -> list[Prediction]:
        evidence = gather(sentences, readings, wanted, background)
        confidences, choices = self.verdicts(evidence)
        chances = _sigmoid(evidence.summaries[:, summary.EACH])
        is_further = (chances >= self.thresholds["also"]) & (evidence.cited_lately == 0)
        candidates = evidence.summaries[:, summary.WORDS].astype(int).tolist()
        predictions = []
        columns = zip(wanted, candidates, choices, confidences.tolist(), is_further.tolist(), strict=True)
        for row, (index, words, choice, confidence, further) in enumerate(columns):
            sentence, reading = sentences[index], readings[index]
            word_chances = reading.summary[summary.SIZE :]
            if sentence.wording.cited:
                names = [words[slot] for slot in np.flatnonzero(is_further[row] & evidence.is_open_name[row])]
                free = _spaced(names, [citation.word for citation in sentence.citations], sentence.text)
                word, also = (free[0] if free else words[choice]), tuple(sorted(free[1:]))
                confidence = float(chances[row, words.index(word)]) if free else 0.0
                predictions.append(Prediction(word, confidence, bool(free), also, "name", word_chances))
                continue
            word, text = words[choice], sentence.wording.mapped.text
            also = tuple(sorted(_spaced(compress(words, further), [word], text))) if any(further) else ()
            need = what_needs_support(text, word)
            predictions.append(Prediction(word, confidence, reading.cite, also, need, word_chances))
        return predictions

    def _network(self, name: str, inputs: Floats) -> Floats:
        arrays = self._arrays
        inputs = inputs[..., : arrays[f"{name}.0.weight"].shape[1]]  # an older model knows fewer columns
        # einsum keeps to one thread: BLAS would start its own, and they would fight torch's for the cores.
        hidden = np.einsum("...i,hi->...h", inputs, arrays[f"{name}.0.weight"]) + arrays[f"{name}.0.bias"]
        outputs: Floats = (np.maximum(hidden, 0) * arrays[f"{name}.2.weight"][0]).sum(-1) + arrays[f"{name}.2.bias"][0]
        return outputs


def _spaced(words: Iterable[int], taken: Sequence[int], text: str) -> list[int]:
    """Those that are places of their own, beside the `taken` ones and each other."""
    places = list(taken)
    for word in words:
        if _apart(word, places, text):
            places.append(word)
    return places[len(taken) :]


def _apart(word: int, others: Sequence[int], text: str) -> bool:
    """Neighbouring words are one place, unless a comma makes them items of a list."""
    return all(
        abs(word - other) > 1 or (word != other and text.split()[min(word, other)].endswith(",")) for other in others
    )


def _sigmoid(logits: Floats) -> Floats:
    return (0.5 + 0.5 * np.tanh(logits / 2)).astype(np.float32)
