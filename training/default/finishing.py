"""From a checkpoint to a model file: the context stage and the thresholds, all from the development split."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.predict.choice import ModelChoice
from citelsp.predict.default.reader import DefaultReader
from citelsp.predict.model_file import Arrays, ModelInfo, load_model, save_model
from citelsp.predict.result_cache import ResultCache
from citelsp.predict.results import Read, Reading
from citelsp.scoring.gold import read_gold
from citelsp.scoring.lifting import is_liftable
from training.default.context_training import tabulate, train_context
from training.default.documents import held_out_papers, read_all
from training.default.phrase_training import trained_phrases
from training.default.thresholds import also_threshold, balanced_threshold, document_thresholds
from training.default.tuning import trained

FEWEST_CITED = 300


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
    thresholds = {"balanced": balanced_threshold(balanced, read), "also": also_threshold(held_out, readings)}
    thresholds |= document_thresholds(held_out, readings, context)
    fields = sorted({paper.field for paper in held_out})
    made = {"fields": fields, "context_papers": len(held_out), "context_seed": seed}
    arrays |= {f"context.{name}": array for name, array in context.items()}
    save_model(model, replace(info, thresholds=thresholds, recipe=info.recipe | made), arrays)


def finish_with_context_of(run: Path, source: Path, model: Path) -> None:
    """For a head that started from `source` and was tuned on too few papers to fit a context stage of its own."""
    info, arrays = trained(run)
    source_info, theirs = load_model(source, "default")
    if source_info.base_model != info.base_model:
        raise CitelspError(f"{run} did not start from {source}; give `tune` that model with --start-from")
    kept = {name: array for name, array in theirs.items() if name.startswith(("context.", "phrases."))}
    save_model(model, replace(info, thresholds=source_info.thresholds), arrays | kept)


def _reader(run: Path, info: ModelInfo, arrays: Arrays) -> Read:
    """Reads as the product will, and keeps its readings in the run's folder."""
    save_model(path := run / "head.safetensors", info, arrays)
    reader = DefaultReader.load(ModelChoice(model=path))
    cache = ResultCache(run, hashlib.sha256(path.read_bytes()).hexdigest())

    def read(texts: Sequence[str]) -> list[Reading]:
        known = cache.get(texts)
        missing = [text for text in texts if text not in known]
        cache.put(computed := dict(zip(missing, reader.read(missing), strict=True)))
        return [known.get(text) or computed[text] for text in texts]

    return read
