"""How well a model finds lifted citations, in lone sentences and in whole papers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citelsp.predict.background import Background
from citelsp.predict.default.context import ContextModel
from citelsp.predict.results import Prediction, Reading
from citelsp.prose.sentence import Sentence
from citelsp.scoring.gold import GoldSentence
from citelsp.scoring.metrics import score
from training.corpora.papers import Paper
from training.default.documents import LiftedText, lifted

Predict = Callable[[Sequence[Sentence], Sequence[int], Background], list[Prediction]]
_CALIBRATION_BINS = 10


class Outcomes(NamedTuple):
    """One entry for each uncited sentence."""

    confidence: NDArray[np.float64]
    lifted: NDArray[np.bool_]
    exact: NDArray[np.bool_]  # lifted, and the predicted place is one of the author's
    weight: NDArray[np.float64]  # how many of the finished paper's sentences it stands for
    further: NDArray[np.int64]  # the number of `also` places
    further_exact: NDArray[np.int64]

    def threshold_at(self, false_flags: float) -> float:
        return float(np.quantile(self.confidence[~self.lifted], 1 - false_flags))

    def recall(self, threshold: float) -> float:
        return float((self.confidence[self.lifted] >= threshold).mean())

    def false_flags(self, threshold: float) -> float:
        return float((self.confidence[~self.lifted] >= threshold).mean())

    def exact_place(self, threshold: float) -> float:
        """As in `citelsp eval`: of the lifted citations that are found, the share at the author's word."""
        found = self.lifted & (self.confidence >= threshold)
        return float(self.exact[found].sum() / max(found.sum(), 1))

    @property
    def calibration_error(self) -> float:
        """The mean gap between confidence and the share of sentences that their authors cited, over equal bins."""
        bins = (self.confidence * _CALIBRATION_BINS).astype(int)
        return float(np.abs(np.bincount(bins, self.weight * (self.confidence - self.lifted))).sum() / self.weight.sum())


def outcomes(drafts: Iterable[LiftedText], predict: Predict) -> Outcomes:
    rows = []
    for draft in drafts:
        wanted = draft.wanted
        for index, prediction in zip(
            wanted, predict(draft.sentences, wanted, draft.background) if wanted else (), strict=True
        ):
            places = draft.places.get(index, frozenset())
            further = len(prediction.also), len(places.intersection(prediction.also))
            weight = 1 / draft.share if places else 1.0
            rows.append((prediction.confidence, bool(places), prediction.word in places, weight, *further))
    return Outcomes(*map(np.array, zip(*rows, strict=True)))


def joined(parts: Iterable[Outcomes]) -> Outcomes:
    return Outcomes(*map(np.concatenate, zip(*parts, strict=True)))


def field_outcomes(papers: Sequence[Paper], predict: Predict, share: float, draws: int = 3) -> dict[str, Outcomes]:
    return {
        field: outcomes(
            (lifted(paper.sentences, share, seed) for paper in papers if paper.field == field for seed in range(draws)),
            predict,
        )
        for field in sorted({paper.field for paper in papers})
    }


def predict_with(context: ContextModel, readings: Mapping[str, Reading]) -> Predict:
    def predict(sentences: Sequence[Sentence], wanted: Sequence[int], background: Background) -> list[Prediction]:
        known = {index: readings[sentences[index].text] for index in wanted}
        return context.predict(sentences, known, wanted, background)

    return predict


def balanced_f1(gold: Sequence[GoldSentence], readings: Sequence[Reading], threshold: float) -> tuple[float, float]:
    """The paper's coarse and fine F1."""
    scores = score(
        gold, [reading.word if reading.confidence >= threshold else None for reading in readings], resamples=0
    )
    return scores.coarse.f1.value, scores.fine.f1.value
