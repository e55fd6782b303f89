"""Asking the model."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from citelsp.predict.choice import ModelChoice
from citelsp.predict.predictor import Predictor
from citelsp.predict.results import Progress
from citelsp.project.files import users_path
from citelsp.project.settings import Settings
from citelsp.prose.paragraph import lone_sentence
from citelsp.prose.sentence import SENTENCES_KEPT
from citelsp.prose.typed_asides import as_if_keyed
from citelsp.review.background import background_of
from citelsp.review.draft import Draft, Flag
from citelsp.wording import counted

__all__ = ["SENTENCES_KEPT", "ModelChoice", "Predictor", "Progress"]

_CPU_BATCH = 128  # sentences between two steps of the progress bar
_GPU_BATCH = 4096


class Verdict(NamedTuple):
    """Its fields are those of `eval --predictions`."""

    cite: bool
    word: int
    confidence: float


def model_choice(settings: Settings) -> ModelChoice:
    return ModelChoice(
        method=settings.method,
        model=users_path(settings.model, Path.cwd()) if settings.model else None,
        device=settings.device,
        w_gen=settings.w_gen,
        heuristics=settings.heuristics,
        departures=settings.heuristic_departures,
    )


def open_predictor(choice: ModelChoice, progress: Progress | None = None, *, cache: bool = True) -> Predictor:
    """The model is loaded only when a sentence needs it, but a device that was named must be there."""
    predictor = Predictor(choice, cache=cache, progress=progress)
    predictor.check_device()
    return predictor


def read_ahead(predictor: Predictor, texts: Iterable[str], progress: Progress) -> None:
    """Sorted by length across all files, so that a batch's sentences are alike."""
    unread = sorted(predictor.unread(texts), key=len)
    message, total, done, start = f"Reading {counted(len(unread), 'sentence')}", sum(map(len, unread)), 0, 0
    while start < len(unread):
        on_gpu = predictor.tokens_computed and predictor.device != "cpu"
        batch = unread[start : start + (_GPU_BATCH if on_gpu else _CPU_BATCH)]
        predictor.read(batch)
        start, done = start + len(batch), done + sum(map(len, batch))
        progress(message, done / total)


def judge(
    draft: Draft, predictor: Predictor, indexes: Iterable[int] | None = None, threshold: float | None = None
) -> Draft:
    """With the flags among these of `draft.wanted`, by default all. A `threshold` here wins over the settings."""
    wanted = list(draft.wanted if indexes is None else indexes)
    threshold = draft.settings.threshold if threshold is None else threshold
    sensitivity, sentences = draft.settings.sensitivity, draft.sentences
    context = list(map(as_if_keyed, sentences))
    for index in wanted:  # a place counts the words as they are written
        context[index] = sentences[index]
    return draft.with_flags(
        Flag(sentences[index], prediction)
        for index, prediction in zip(wanted, predictor.predict(context, wanted, background_of(draft)), strict=True)
        if predictor.flags(prediction, threshold, sensitivity)
    )


def judge_alone(predictor: Predictor, texts: list[str], strictness: Settings | None) -> list[Verdict]:
    """Calibrated for balanced sentences, as a gold standard's are; or, with settings, as in `check`."""
    if strictness is None:
        return [Verdict(reading.cite, reading.word, reading.confidence) for reading in predictor.read(texts)]
    judged = (predictor.predict([lone_sentence(text)], [0])[0] for text in texts)
    threshold, sensitivity = strictness.threshold, strictness.sensitivity
    return [Verdict(predictor.flags(one, threshold, sensitivity), one.word, one.confidence) for one in judged]
