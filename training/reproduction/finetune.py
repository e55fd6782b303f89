"""The training loop: seeded, resumable, and the same on a CPU, a GPU or under torchrun."""

import hashlib
import logging
import random
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers.pytorch_utils import Conv1D

from training.reproduction import labels
from training.reproduction.presets import Recipe
from training.reproduction.s2orc import megabytes_of
from training.reproduction.tasks import IGNORED, Example, NextToken, Tagging, Task

CHECKPOINT = "checkpoint.pt"
_SORTED_BATCHES = 50

log = logging.getLogger(__name__)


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


def learning_rate(recipe: Recipe, step: int, steps: int) -> float:
    rising = (step + 1) / (recipe.warmup_steps + 1)
    falling = (steps - step) / (steps * recipe.decay_share)
    return recipe.learning_rate * min(1.0, rising, falling)


def _halve_frozen_matrices(task: Task) -> None:
    """Autocast would otherwise convert each of them again at every step."""
    for module in task.modules():
        if isinstance(module, torch.nn.Linear | Conv1D) and not module.weight.requires_grad:
            module.to(torch.bfloat16)


def finetune(
    paragraphs: Sequence[str],
    recipe: Recipe,
    run: Path,
    *,
    max_steps: int | None = None,
    save_every: int = 25,
    bf16: bool = False,
) -> None:
    """Train, going on from the checkpoint in `run` if there is one."""
    has_gpu = torch.accelerator.is_available()
    accelerator = Accelerator(cpu=not has_gpu, mixed_precision="bf16" if bf16 else "no")
    set_seed(recipe.seed)
    task: Task = NextToken(recipe) if recipe.task == "gm" else Tagging(recipe)
    batches = plan_batches(task.encode(training_texts(paragraphs, recipe)), recipe)
    processes, process = accelerator.num_processes, accelerator.process_index
    steps = min(len(batches) // processes, max_steps or len(batches))
    if not steps:
        raise ValueError("there is too little text for one training step")
    if bf16:
        _halve_frozen_matrices(task)
    tuned = {name: value for name, value in task.model.named_parameters() if value.requires_grad}
    optimizer = torch.optim.AdamW(tuned.values(), weight_decay=0.0)
    model, optimizer = accelerator.prepare(task, optimizer)

    setup = {
        "recipe": asdict(recipe),
        "data": hashlib.sha256("\n".join(paragraphs).encode()).hexdigest(),
        "megabytes": round(megabytes_of(paragraphs), 1),
        "processes": processes,
    }
    done = 0
    if (run / CHECKPOINT).exists():
        saved = torch.load(run / CHECKPOINT, map_location="cpu", weights_only=True)
        if saved["setup"] != setup:
            raise ValueError(f"{run} holds a run with other data or settings; name a new folder")
        task.model.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["step"]
        log.info("resuming after step %d", done)

    run.mkdir(parents=True, exist_ok=True)
    losses = []
    for step in range(done, steps):
        # Seeded by step, so that a resumed run draws what an unbroken one would.
        index = step * processes + process
        torch.manual_seed(recipe.seed * len(batches) + index)
        for group in optimizer.param_groups:
            group["lr"] = learning_rate(recipe, step, steps)
        loss = model(*_pad(batches[index], accelerator.device))
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(tuned.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if accelerator.is_main_process and ((step + 1) % save_every == 0 or step + 1 == steps):
            log.info("step %d of %d, loss %.4f", step + 1, steps, sum(losses) / len(losses))
            losses.clear()
            state = {
                "version": 1,
                "setup": setup,
                "step": step + 1,
                "weights": {name: value.detach().cpu() for name, value in tuned.items()},
                "optimizer": optimizer.state_dict(),
            }
            partial = run / f"{CHECKPOINT}.partial"
            torch.save(state, partial)
            partial.replace(run / CHECKPOINT)
    accelerator.wait_for_everyone()
