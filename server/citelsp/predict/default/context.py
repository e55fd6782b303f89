"""The last stage: two small networks that weigh the head's reading against the document. It needs no torch."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from citelsp.errors import CitelspError
from citelsp.predict.default import summary
from citelsp.predict.default.evidence import Evidence, Floats, gather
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


def sentence_inputs(evidence: Evidence) -> Floats:
    summaries = evidence.summaries
    expected_place = (evidence.places * np.exp(summaries[:, summary.BEST, None])).sum(1)
    logit = summaries[:, [summary.LOGIT]] / np.float32(3)
    gist = summaries[:, summary.GIST]
    return np.hstack([logit, gist, evidence.surroundings, evidence.neighbours, evidence.terms, expected_place])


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
        logits = evidence.summaries[:, summary.LOGIT] + self._network("cited", sentence_inputs(evidence))
        places = evidence.summaries[:, summary.BEST] + self._network("place", evidence.places)
        choices = places.argmax(1)
        repeated = evidence.cited_lately[np.arange(len(choices)), choices]
        return Verdicts(_sigmoid(logits - _REPEAT_PENALTY * repeated), choices.tolist())

    def predict(
        self, sentences: Sequence[Sentence], readings: Mapping[int, Reading], wanted: Sequence[int]
    ) -> list[Prediction]:
        evidence = gather(sentences, readings, wanted)
        confidences, choices = self.verdicts(evidence)
        chances = _sigmoid(evidence.summaries[:, summary.EACH])
        is_further = (chances >= self.thresholds["also"]) & (evidence.cited_lately == 0)
        candidates = evidence.summaries[:, summary.WORDS].astype(int).tolist()
        predictions = []
        columns = zip(wanted, candidates, choices, confidences.tolist(), is_further.tolist(), strict=True)
        for row, (index, words, choice, confidence, further) in enumerate(columns):
            sentence, word, cite = sentences[index], words[choice], readings[index].cite
            if sentence.wording.cited:
                open_names = np.flatnonzero(is_further[row] & evidence.is_open_name[row]).tolist()
                taken = [citation.word for citation in sentence.citations]
                free = [slot for slot in open_names if _apart(words[slot], taken, sentence.text)]
                word, confidence = (words[free[0]], float(chances[row, free[0]])) if free else (word, 0.0)
                predictions.append(Prediction(word, confidence, bool(free), (), "name"))
                continue
            places = [word]
            for other, is_likely in zip(words, further, strict=True):
                if is_likely and _apart(other, places, sentence.text):
                    places.append(other)
            need = what_needs_support(sentence.text, word)
            predictions.append(Prediction(word, confidence, cite, tuple(sorted(places[1:])), need))
        return predictions

    def _network(self, name: str, inputs: Floats) -> Floats:
        arrays = self._arrays
        # einsum keeps to one thread: BLAS would start its own, and they would fight torch's for the cores.
        hidden = np.einsum("...i,hi->...h", inputs, arrays[f"{name}.0.weight"]) + arrays[f"{name}.0.bias"]
        outputs: Floats = (np.maximum(hidden, 0) * arrays[f"{name}.2.weight"][0]).sum(-1) + arrays[f"{name}.2.bias"][0]
        return outputs


def _apart(word: int, others: Sequence[int], text: str) -> bool:
    """Neighbouring words are one place, unless a comma makes them items of a list."""
    return all(
        abs(word - other) > 1 or (word != other and text.split()[min(word, other)].endswith(",")) for other in others
    )


def _sigmoid(logits: Floats) -> Floats:
    return (0.5 + 0.5 * np.tanh(logits / 2)).astype(np.float32)
