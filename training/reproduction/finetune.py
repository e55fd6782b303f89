"""Fine-tunes the paper's two models on paragraphs in the form of s2orc-9K."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from training.loop import Schedule, train
from training.reproduction import labels
from training.reproduction.presets import Recipe
from training.reproduction.s2orc import megabytes_of
from training.reproduction.tasks import IGNORED, Example, NextToken, Tagging, Task

_SORTED_BATCHES = 50


def training_texts(paragraphs: Sequence[str], recipe: Recipe) -> list[labels.Labelled]:
    if recipe.unit == "sentence":
        texts = labels.sentences(paragraphs)
    else:
        texts = [labels.label(labels.tidy(text)) for text in paragraphs if text.strip()]
    return labels.balanced(texts, recipe.seed) if recipe.balance else texts


def plan_batches(examples: Sequence[Example], recipe: Recipe) -> list[list[Example]]:
    """Every epoch's batches. Each holds examples of like length, so that little is padding."""
    generator = random.Random(recipe.seed)
    size, batches = recipe.batch_size, []
    for _ in range(recipe.epochs):
        shuffled = generator.sample(examples, len(examples))
        for start in range(0, len(shuffled), size * _SORTED_BATCHES):
            pool = sorted(shuffled[start : start + size * _SORTED_BATCHES], key=_length)
            cut = [pool[first : first + size] for first in range(0, len(pool), size)]
            batches += generator.sample(cut, len(cut))
    return batches


def _length(example: Example) -> int:
    return len(example.tokens)


def _pad(batch: Sequence[Example], device: torch.device) -> list[Tensor]:
    columns = (
        ([example.tokens for example in batch], 0),
        ([[True] * len(example.tokens) for example in batch], False),
        ([example.targets for example in batch], IGNORED),
    )
    return [pad_sequence([torch.tensor(row) for row in rows], True, padding).to(device) for rows, padding in columns]


def finetune(
    paragraphs: Sequence[str],
    recipe: Recipe,
    run: Path,
    *,
    max_steps: int | None = None,
    save_every: int = 25,
    precision: str = "float32",
) -> None:
    """Train, going on from the checkpoint in `run` if there is one."""
    torch.manual_seed(recipe.seed)
    task: Task = NextToken(recipe) if recipe.task == "gm" else Tagging(recipe)
    batches = plan_batches(task.encode(training_texts(paragraphs, recipe)), recipe)
    tuned: dict[str, Tensor] = {name: value for name, value in task.model.named_parameters() if value.requires_grad}
    setup = {
        "recipe": asdict(recipe),
        "data": hashlib.sha256("\n".join(paragraphs).encode()).hexdigest(),
        "megabytes": round(megabytes_of(paragraphs), 1),
    }
    schedule = Schedule(recipe.learning_rate, recipe.warmup_steps, recipe.decay_share, recipe.seed, max_steps)
    train(task, tuned, batches, _pad, schedule, run, setup, save_every=save_every, precision=precision)
