"""Turn a run's checkpoint into a model file that `--model` takes."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from torch import Tensor

from citelsp.predict.base_model import GPT2, base_hash, fetch_base_model
from citelsp.predict.choice import ModelChoice
from citelsp.predict.devices import resolve_device
from citelsp.predict.model_file import Arrays, ModelInfo, load_model, save_model
from citelsp.predict.paper.grammar import load_parser
from citelsp.predict.paper.heuristics import apply_rules
from citelsp.predict.paper.methods import BIAS, load_gm_s2orc
from citelsp.predict.paper.placeholder import decide
from citelsp.predict.paper.rules import CODE_RULES
from citelsp.scoring.gold import GoldSentence
from citelsp.scoring.metrics import score
from training.loop import load_checkpoint
from training.reproduction import labels
from training.reproduction.presets import Recipe

_LAYERS = 12
_BIAS_STEP = 0.25

log = logging.getLogger(__name__)


def _arrays(weights: Mapping[str, Tensor], task: str) -> Arrays:
    """Adapters are named so that `down @ up` has the shape of their layer's weight."""
    arrays = {name: value.numpy() for name, value in weights.items() if ".lora_" not in name}
    for layer in (name.partition(".lora_A.")[0] for name in weights if ".lora_A." in name):
        first, second = (weights[f"{layer}.lora_{factor}.default.weight"].half().numpy() for factor in "AB")
        # GPT-2 stores a weight as (inputs, outputs), and BERT as (outputs, inputs).
        arrays[f"{layer}.down"], arrays[f"{layer}.up"] = (first.T, second.T) if task == "gm" else (second, first)
    return arrays


def export(run: Path, out: Path) -> None:
    """The placeholder's bias is set to cancel its weight in the loss, which gives back a plain language model."""
    saved = load_checkpoint(run)
    recipe = Recipe(**saved["setup"]["recipe"])
    # A fully tuned GPT-2 brings all its weights, and takes only the tokenizer from its base.
    base = GPT2 if recipe.task == "gm" and not recipe.rank else recipe.base
    info = ModelInfo(
        method=f"{recipe.task}-s2orc",
        base_model=base,
        base_hash=base_hash(fetch_base_model(base), _LAYERS),
        layers=_LAYERS,
        thresholds={BIAS: -math.log(recipe.citation_weight)} if recipe.task == "gm" else {},
        recipe=saved["setup"]["recipe"] | {"megabytes": saved["setup"]["megabytes"], "steps": saved["step"]},
    )
    save_model(out, info, _arrays(saved["weights"], recipe.task))


def held_out_sentences(paragraphs: Sequence[str], count: int) -> list[GoldSentence]:
    """Half of them cited, as in the gold standard."""
    chosen = labels.balanced(labels.sentences(paragraphs), seed=0)[:count]
    if not chosen:
        raise ValueError("the held-out set needs sentences both with and without citations")
    return [GoldSentence(" ".join(sentence.words), sentence.cited) for sentence in chosen]


def choose_bias(path: Path, held_out: Sequence[GoldSentence], device: str) -> None:
    """Keep as much of the placeholder's extra weight as gives gm-s2orc-h its best F1, coarse and fine together."""
    info, arrays = load_model(path, "gm-s2orc")
    w_gen, texts = ModelChoice().w_gen, [sentence.text for sentence in held_out]
    outlooks = load_gm_s2orc(path, w_gen, resolve_device(device)).look(texts)
    pairs = list(zip(outlooks, load_parser().parse(texts), strict=True))

    def quality(bias: float) -> float:
        readings = [apply_rules(decide(outlook, w_gen, bias), parse, CODE_RULES) for outlook, parse in pairs]
        scores = score(held_out, [reading.word if reading.cite else None for reading in readings], resamples=0)
        coarse, fine = scores.coarse.f1.value, scores.fine.f1.value
        log.info("bias %+.2f: held-out F1 %.1f coarse, %.1f fine", bias, 100 * coarse, 100 * fine)
        return coarse + fine

    plain = -math.log(info.recipe["citation_weight"])
    best = max((plain + step * _BIAS_STEP for step in range(int(-plain / _BIAS_STEP) + 1)), key=quality)
    save_model(path, replace(info, thresholds={BIAS: best}), arrays)
