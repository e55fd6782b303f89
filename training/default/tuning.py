"""Trains the look-ahead head together with low-rank adapters on the kept layers."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from torch.nn import functional
from transformers import GPT2Model

from citelsp.predict.base_model import GPT2, base_hash, fetch_base_model
from citelsp.predict.default.head import Head, Words
from citelsp.predict.default.tokens import Encoded, Encoder
from citelsp.predict.model_file import Arrays, ModelInfo, load_model
from training.default.batches import batch_inputs, like_length_batches
from training.default.examples import Example
from training.loop import Schedule, load_checkpoint, train

_FACTORS = {"lora_A.default.weight": "down", "lora_B.default.weight": "up"}


@dataclass(frozen=True)
class Recipe:
    base: str = GPT2
    layers: int = 3
    rank: int = 32  # 0 keeps the layers frozen
    batch_size: int = 32
    learning_rate: float = 1e-3
    seed: int = 0


class _Item(NamedTuple):
    encoded: Encoded
    places: tuple[int, ...]


class Task(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        from citelsp.predict.paper.methods import quiet_transformers

        folder = fetch_base_model(recipe.base).config.parent
        no_dropout = {"attn_pdrop": 0.0, "embd_pdrop": 0.0, "resid_pdrop": 0.0}
        with quiet_transformers():
            self.body = GPT2Model.from_pretrained(
                folder, n_layer=recipe.layers, activation_function="gelu_pytorch_tanh", use_cache=False, **no_dropout
            )
        self.body.ln_f = nn.Identity()  # it belongs to the twelfth layer
        self.body.requires_grad_(False)
        if recipe.rank:
            # In the first layer only the last matrix is adapted, which spares the backward pass through that layer.
            targets = r"h\.0\.mlp\.c_proj|h\.[1-9]\d*\.\w+\.c_\w+"
            adapters = LoraConfig(r=recipe.rank, lora_alpha=recipe.rank, target_modules=targets, fan_in_fan_out=True)
            inject_adapter_in_model(adapters, self.body)
            for module in self.body.modules():
                if hasattr(module, "cast_input_dtype_enabled"):
                    module.cast_input_dtype_enabled = False  # autocast would only convert it back
        self.head = Head(self.body.config.n_embd)

    def states(self, tokens: Tensor) -> Tensor:
        states: Tensor = self.body(tokens).last_hidden_state[:, 1:]
        return states

    def forward(self, tokens: Tensor, words: Words, places: Tensor) -> Tensor:
        logits = self.head(self.states(tokens), words)
        counts = places.sum(1)
        is_cited = (counts > 0).float()
        whether = functional.binary_cross_entropy_with_logits(logits.cited, is_cited, reduction="none")
        best = -(logits.best.log_softmax(1) * places).sum(1) / counts.clamp(min=1)
        each = functional.binary_cross_entropy_with_logits(logits.each, places, reduction="none").sum(1) * is_cited
        return torch.mean(whether + 0.5 * best + 0.15 * each)

    def tuned(self) -> dict[str, Tensor]:
        everything = self.state_dict(keep_vars=True)
        return {name: value for name, value in everything.items() if value.requires_grad or name.startswith("head.")}


def tune(
    examples: Sequence[Example],
    recipe: Recipe,
    run: Path,
    start_from: Path | None = None,
    *,
    max_steps: int | None = None,
    precision: str = "float32",
) -> None:
    """One pass over the examples."""
    torch.manual_seed(recipe.seed)
    task, chance = Task(recipe), random.Random(recipe.seed)
    shuffled = chance.sample(examples, len(examples))
    encoded = Encoder(fetch_base_model(recipe.base).tokenizer).encode([example.text for example in shuffled])
    window = task.body.config.n_positions
    items = [
        _Item(one, example.places) for one, example in zip(encoded, shuffled, strict=True) if len(one.ids) <= window
    ]
    if start_from:
        _restore(task, load_model(start_from, "default")[1])
    elif items:
        _standardise(task, items[:200])
    setup = {
        "recipe": asdict(recipe),
        "data": hashlib.sha256(repr(examples).encode()).hexdigest(),
        "start_from": load_model(start_from, "default")[0].recipe if start_from else None,
    }
    schedule = Schedule(recipe.learning_rate, 50, 0.45, recipe.seed, max_steps)
    batches = like_length_batches(items, recipe.batch_size, chance)
    train(task, task.tuned(), batches, batch_inputs, schedule, run, setup, save_every=100, precision=precision)


def trained(run: Path) -> tuple[ModelInfo, Arrays]:
    """The run's latest checkpoint, in the form of a model file that still lacks its context stage."""
    saved = load_checkpoint(run)
    recipe = Recipe(**saved["setup"]["recipe"])
    arrays = {_stored_name(name): _turned(name, value).numpy() for name, value in saved["weights"].items()}
    sentences = saved["step"] * saved["setup"]["processes"] * recipe.batch_size
    made = saved["setup"] | {"steps": saved["step"], "sentences": sentences}
    fingerprint = base_hash(fetch_base_model(recipe.base), recipe.layers)
    return ModelInfo("default", recipe.base, fingerprint, recipe.layers, {"balanced": 0.5}, made), arrays


def _stored_name(name: str) -> str:
    for suffix, factor in _FACTORS.items():
        name = name.replace(suffix, factor)
    return name.removeprefix("body.")


def _turned(name: str, value: Tensor) -> Tensor:
    """peft keeps its factors as (outputs, inputs), and GPT-2 its matrices the other way."""
    return value.T if name.endswith(tuple(_FACTORS)) else value


def _restore(task: Task, arrays: Arrays) -> None:
    for name, value in task.tuned().items():
        value.data.copy_(_turned(name, torch.from_numpy(arrays[_stored_name(name)])))


@torch.no_grad()
def _standardise(task: Task, items: Sequence[_Item]) -> None:
    states = torch.cat([task.states(torch.tensor([item.encoded.ids]))[0] for item in items])
    task.head.mean.copy_(states.mean(0))
    task.head.spread.copy_(states.std(0))
