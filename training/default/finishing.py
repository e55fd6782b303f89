"""From a checkpoint to a model file: the context stage and the thresholds, all from the development split."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from citelsp.errors import CitelspError
from citelsp.predict.choice import ModelChoice
from citelsp.predict.default import summary
from citelsp.predict.default.context import ContextModel
from citelsp.predict.default.reader import DefaultReader
from citelsp.predict.model_file import Arrays, ModelInfo, load_model, save_model
from citelsp.predict.result_cache import ResultCache
from citelsp.predict.results import Prediction, Read, Reading
from citelsp.prose.sentence import Sentence
from citelsp.scoring.gold import GoldSentence, read_gold
from citelsp.scoring.lifting import is_liftable
from training.corpora.papers import Paper
from training.default.context_training import tabulate, train_context
from training.default.documents import held_out_papers, lifted, read_all
from training.default.measures import Outcomes, Predict, balanced_f1, outcomes
from training.default.phrase_training import trained_phrases
from training.default.tuning import trained

FALSE_FLAGS = {"low": 0.02, "medium": 0.05, "high": 0.15}
FEWEST_CITED = 300
_FURTHER_PLACE_PRECISION = 0.75


def finish(run: Path, papers: Path, dataset: Path, model: Path, sentences_per_field: int, seed: int) -> None:
    held_out = held_out_papers(papers, "dev", sentences_per_field)
    if sum(is_liftable(sentence) for paper in held_out for sentence in paper.sentences) < FEWEST_CITED:
        raise CitelspError(f"the development papers have under {FEWEST_CITED} cited sentences; use --context-from")
    info, arrays = trained(run)
    arrays |= trained_phrases(run)
    read = _reader(run, info, arrays)
    readings = read_all(held_out, read)
    context = train_context(tabulate(held_out, readings, seed), seed)
    balanced = [read_gold(path) for path in sorted((dataset / "dev").glob("*.txt"))]
    thresholds = {"balanced": _balanced_threshold(balanced, read), "also": _also_threshold(held_out, readings)}
    by_field = field_outcomes(held_out, predict_with(ContextModel(context, thresholds), readings), 1 / 3)
    for name, rate in FALSE_FLAGS.items():
        thresholds[name] = _threshold_for(rate, list(by_field.values()))
    made = {"fields": sorted(by_field), "context_papers": len(held_out), "context_seed": seed}
    save_model(model, replace(info, thresholds=thresholds, recipe=info.recipe | made), _stored(arrays, context))


def finish_with_context_of(run: Path, source: Path, model: Path) -> None:
    """For a head that started from `source` and was tuned on too few papers to fit a context stage of its own."""
    info, arrays = trained(run)
    source_info, theirs = load_model(source, "default")
    kept = {name: array for name, array in theirs.items() if name.startswith(("context.", "phrases."))}
    save_model(model, replace(info, thresholds=source_info.thresholds), _stored(arrays, {}) | kept)


def _reader(run: Path, info: ModelInfo, arrays: Arrays) -> Read:
    """Reads as the product will, and keeps its readings in the run's folder."""
    save_model(path := run / "head.safetensors", info, _stored(arrays, {}))
    reader = DefaultReader.load(ModelChoice(model=path))
    cache = ResultCache(run, hashlib.sha256(path.read_bytes()).hexdigest())

    def read(texts: Sequence[str]) -> list[Reading]:
        known = cache.get(texts)
        missing = [text for text in texts if text not in known]
        cache.put(computed := dict(zip(missing, reader.read(missing), strict=True)))
        return [known.get(text) or computed[text] for text in texts]

    return read


def predict_with(context: ContextModel, readings: Mapping[str, Reading]) -> Predict:
    def predict(sentences: Sequence[Sentence], wanted: Sequence[int]) -> list[Prediction]:
        return context.predict(sentences, {index: readings[sentences[index].text] for index in wanted}, wanted)

    return predict


def field_outcomes(papers: Sequence[Paper], predict: Predict, share: float, draws: int = 3) -> dict[str, Outcomes]:
    return {
        field: outcomes(
            (lifted(paper.sentences, share, seed) for paper in papers if paper.field == field for seed in range(draws)),
            predict,
        )
        for field in sorted({paper.field for paper in papers})
    }


def _stored(arrays: Arrays, context: Arrays) -> Arrays:
    halved = {name: array.astype(np.float16) for name, array in arrays.items()}
    return halved | {f"context.{name}": array for name, array in context.items()}


def _balanced_threshold(fields: Sequence[Sequence[GoldSentence]], read: Read) -> float:
    readings = [read([sentence.text for sentence in gold]) for gold in fields]

    def coarse_and_fine(threshold: float) -> float:
        return sum(sum(balanced_f1(gold, one, threshold)) for gold, one in zip(fields, readings, strict=True))

    return max((hundredths / 100 for hundredths in range(20, 71, 2)), key=coarse_and_fine)


def _threshold_for(rate: float, fields: Sequence[Outcomes]) -> float:
    """The lowest at which the fields' mean rate of false flags is at most `rate`."""
    candidates = (thousandths / 1000 for thousandths in range(1, 1000))
    return next((t for t in candidates if np.mean([field.false_flags(t) for field in fields]) <= rate), 1.0)


def _also_threshold(papers: Sequence[Paper], readings: Mapping[str, Reading]) -> float:
    """The lowest at which a further place is right about as often as a first one."""
    chances, is_right = [], []
    for sentence in (sentence for paper in papers for sentence in paper.sentences if is_liftable(sentence)):
        row = np.frombuffer(readings[sentence.text].summary, np.float32)
        chances += list(1 / (1 + np.exp(-row[summary.EACH][1:])))
        is_right += [word in {citation.word for citation in sentence.citations} for word in row[summary.WORDS][1:]]
    for threshold in (hundredths / 100 for hundredths in range(30, 100, 2)):
        right = np.array(is_right)[np.array(chances) >= threshold]
        if len(right) and right.mean() >= _FURTHER_PLACE_PRECISION:
            return threshold
    return 1.0
