"""The second half of a review: asking the model. The editor and `check` both come through here."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from citelsp.predict.choice import ModelChoice
from citelsp.project.files import users_path
from citelsp.project.settings import Settings
from citelsp.project.workspace import Workspace
from citelsp.prose.sentence import Sentence
from citelsp.review.draft import Draft, prepare
from citelsp.review.finding import NEEDED, Finding, Place

if TYPE_CHECKING:
    from citelsp.predict.predictor import Predictor
    from citelsp.predict.results import Prediction

_NEAR = 2  # words
_MESSAGES = {
    None: NEEDED,
    "name": "Citation needed: this seems to name a method or data set.",
    "earlier-work": "Citation needed: this seems to refer to earlier work.",
    "claim": "Citation needed: this seems to be a factual claim.",
}


class Review(NamedTuple):
    draft: Draft
    findings: list[Finding]  # without `draft.unfinished`


def model_choice(settings: Settings) -> ModelChoice:
    return ModelChoice(
        method=settings.method,
        model=users_path(settings.model, Path.cwd()) if settings.model else None,
        device=settings.device,
        w_gen=settings.w_gen,
        heuristics=settings.heuristics,
        departures=settings.heuristic_departures,
    )


def review(workspace: Workspace, path: Path, predictor: "Predictor") -> Review:
    draft = prepare(workspace, path)
    return Review(draft, judge(draft, predictor))


def judge(
    draft: Draft, predictor: "Predictor", indexes: Iterable[int] | None = None, threshold: float | None = None
) -> list[Finding]:
    """The findings among these of `draft.wanted`, by default all. A `threshold` here wins over the settings."""
    wanted = list(draft.wanted if indexes is None else indexes)
    if not wanted:
        return []
    threshold = draft.settings.threshold if threshold is None else threshold
    sensitivity = draft.settings.sensitivity
    predictions = predictor.predict(draft.sentences, wanted)
    findings = (
        _finding(draft, index, prediction)
        for index, prediction in zip(wanted, predictions, strict=True)
        if predictor.flags(prediction, threshold, sensitivity)
    )
    return [finding for finding in findings if finding is not None]


def _finding(draft: Draft, index: int, prediction: "Prediction") -> Finding | None:
    sentence = draft.sentences[index]
    places: dict[int, Place] = {}  # two words of one link or emphasis share a place
    for word in (prediction.word, *prediction.also):
        place = draft.place(sentence, word)
        if not _is_covered(sentence, place):
            places.setdefault(place.insert_at, place)
    if not places:
        return None
    best, *also = places.values()
    message = _MESSAGES[prediction.need if best.word == prediction.word else None]
    return Finding("citation-needed", draft.path, sentence, index, best, prediction.confidence, message, tuple(also))


def _is_covered(sentence: Sentence, place: Place) -> bool:
    """In a cited sentence the model, which sees no citations, mostly points at the one that is there."""
    if not sentence.cited:
        return False
    if not sentence.citations or place.word == sentence.text.count(" "):
        return True  # a cited footnote, or any citation, answers for the sentence as a whole
    words = sentence.text.split()
    return any(_is_one_phrase(words, *sorted((citation.word, place.word))) for citation in sentence.citations)


def _is_one_phrase(words: list[str], first: int, last: int) -> bool:
    """Near each other, and not two items of a list."""
    return last - first <= _NEAR and not any(word.endswith(",") or word in {"and", "or"} for word in words[first:last])
