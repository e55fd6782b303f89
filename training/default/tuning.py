"""Trains the look-ahead head together with the layers under it."""

import hashlib
import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from citelsp.predict.base_model import GPT2, PYTHIA, base_hash, fetch_base_model
from citelsp.predict.default.head import Head, Words
from citelsp.predict.default.tokens import Encoded, Encoder
from citelsp.predict.model_file import COMPACT, FORMAT_VERSION, Arrays, ModelInfo, in_floats, load_info, load_model
from training.default import bodies
from training.default.batches import batch_inputs, like_length_batches, long_lived
from training.default.examples import Example
from training.loop import Schedule, load_checkpoint, train
from training.muon import Muon

_BODY_RATE, _EMBEDDING_RATE = 1 / 3, 2 / 3  # of the head's


@dataclass(frozen=True)
class Recipe:
    base: str = PYTHIA  # a Pythia is tuned whole, and GPT-2 through adapters
    layers: int = 4
    rank: int = 0  # of GPT-2's adapters; 0 keeps its layers frozen
    head_width: int = 128
    batch_size: int = 128
    learning_rate: float = 3e-3
    seed: int = 0

    @property
    def is_compact(self) -> bool:
        return self.base != GPT2


ADAPTERS = Recipe(GPT2, layers=3, rank=32, head_width=256, batch_size=32, learning_rate=1e-3)


def recipe_of(stored: Mapping[str, Any]) -> Recipe:
    """What format 1 does not record is as for `ADAPTERS`."""
    return replace(ADAPTERS, **stored)


def going_on_from(model: Path) -> Recipe:
    """A lab has few sentences, so it takes small steps."""
    return replace(recipe_of(load_info(model, "default").recipe["recipe"]), batch_size=32, learning_rate=2e-4)


class _Item(NamedTuple):
    encoded: Encoded
    places: tuple[int, ...]
    offset: float


class Task(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.recipe = recipe
        if recipe.is_compact:
            self.body = bodies.whole_body(recipe.base, recipe.layers)
        else:
            self.body = bodies.adapted_body(recipe.base, recipe.layers, recipe.rank)
        self.head = Head(self.body.config.hidden_size, recipe.head_width)

    def states(self, tokens: Tensor) -> Tensor:
        states: Tensor = self.body(tokens).last_hidden_state[:, 1:]
        return states

    def forward(self, tokens: Tensor, words: Words, places: Tensor, offsets: Tensor) -> Tensor:
        logits = self.head(self.states(tokens), words)
        counts = places.sum(1)
        is_cited = (counts > 0).float()
        whether = functional.binary_cross_entropy_with_logits(logits.cited + offsets, is_cited, reduction="none")
        best = -(logits.best.log_softmax(1) * places).sum(1) / counts.clamp(min=1)
        each = functional.binary_cross_entropy_with_logits(logits.each, places, reduction="none").sum(1) * is_cited
        return torch.mean(whether + 0.5 * best + 0.15 * each)

    def tuned(self) -> dict[str, Tensor]:
        everything = self.state_dict(keep_vars=True)
        return {name: value for name, value in everything.items() if value.requires_grad or name.startswith("head.")}

    def stored_views(self) -> dict[str, Tensor]:
        return bodies.stored_views(self.tuned(), self.body.config.num_attention_heads)

    def optimizers(self) -> list[torch.optim.Optimizer] | None:
        """Their rates are multiples of the schedule's. Adapters take the loop's own."""
        if not self.recipe.is_compact:
            return None

        def groups(*, matrices: bool) -> list[dict[str, Any]]:
            return [
                {"params": [value for value in part.parameters() if Muon.suits(value) == matrices], "share": share}
                for part, share in ((self.body.layers, _BODY_RATE), (self.head, 1))
            ]

        return [
            torch.optim.Adam(groups(matrices=False), betas=(0.9, 0.99), fused=True),
            Muon(groups(matrices=True)),
            torch.optim.SparseAdam([{"params": [self.body.embed_in.weight], "share": _EMBEDDING_RATE}]),
        ]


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
    encoder = Encoder(fetch_base_model(recipe.base).tokenizer.read_bytes())
    with long_lived():
        encoded = zip(encoder.encode([example.text for example in shuffled]), shuffled, strict=True)
        items = [
            _Item(one, example.places, example.offset) for one, example in encoded if len(one.ids) <= bodies.WINDOW
        ]
    if start_from:
        _restore(task, load_model(start_from, "default")[1])
    elif items:
        _standardise(task, items[:200])
    setup = {
        "recipe": asdict(recipe),
        "data": hashlib.sha256(repr(examples).encode()).hexdigest(),
        "start_from": load_info(start_from).recipe if start_from else None,
    }
    schedule = Schedule(recipe.learning_rate, 50, 0.45, recipe.seed, max_steps)
    batches = like_length_batches(items, recipe.batch_size, chance)
    options: dict[str, Any] = {"save_every": 200, "precision": precision, "optimizers": task.optimizers()}
    train(task, task.tuned(), batches, _inputs, schedule, run, setup, **options)


def _inputs(batch: Sequence[_Item], device: torch.device) -> tuple[Tensor, Words, Tensor, Tensor]:
    return *batch_inputs(batch, device), torch.tensor([item.offset for item in batch], device=device)


def trained(run: Path) -> tuple[ModelInfo, Arrays]:
    """The run's latest checkpoint, in the form of a model file that still lacks its context stage."""
    saved = load_checkpoint(run)
    task = Task(recipe := recipe_of(saved["setup"]["recipe"]))
    task.load_state_dict(saved["weights"], strict=False)
    arrays = bodies.stored_arrays(task.stored_views())
    sentences = saved["step"] * saved["setup"]["processes"] * recipe.batch_size
    made = saved["setup"] | {"steps": saved["step"], "sentences": sentences}
    fingerprint = base_hash(fetch_base_model(recipe.base), recipe.layers)
    info = ModelInfo("default", recipe.base, fingerprint, recipe.layers, {"balanced": 0.5}, made, FORMAT_VERSION)
    if not recipe.is_compact:
        return info, arrays
    return replace(info, architecture=COMPACT), arrays | bodies.standing_alone(task.body, recipe.base)


def _restore(task: Task, arrays: Arrays) -> None:
    for name, view in task.stored_views().items():
        view.copy_(torch.from_numpy(in_floats(arrays, name)).view(view.shape))


@torch.no_grad()
def _standardise(task: Task, items: Sequence[_Item]) -> None:
    states = torch.cat([task.states(torch.tensor([item.encoded.ids]))[0] for item in items])
    task.head.mean.copy_(states.mean(0))
    task.head.spread.copy_(states.std(0))
