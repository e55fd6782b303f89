"""The training loop: seeded, resumable, and the same on a CPU, a GPU or under torchrun."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from accelerate import Accelerator
from tqdm import tqdm

from citelsp.errors import CitelspError
from training.frozen import halve_frozen_matrices, quantise_frozen_matrices

CHECKPOINT = "checkpoint.pt"

Batch = TypeVar("Batch")


@dataclass(frozen=True)
class Schedule:
    """The rate rises, holds, and falls to zero over the last `decay_share` of the steps."""

    learning_rate: float
    warmup_steps: int
    decay_share: float
    seed: int
    max_steps: int | None = None

    def rate(self, step: int, steps: int) -> float:
        rising = (step + 1) / (self.warmup_steps + 1)
        falling = (steps - step) / (steps * self.decay_share)
        return self.learning_rate * min(1.0, rising, falling)


def train(
    task: torch.nn.Module,
    tuned: dict[str, torch.Tensor],
    batches: Sequence[Batch],
    inputs: Callable[[Batch, torch.device], Sequence[Any]],
    schedule: Schedule,
    run: Path,
    setup: dict[str, Any],
    *,
    save_every: int,
    precision: str,
    optimizers: Sequence[torch.optim.Optimizer] | None = None,
) -> None:
    """Minimise `task(*inputs(batch, device))`, going on from the checkpoint in `run` if there is one.

    `tuned` is what the checkpoint holds. `setup` describes the data and settings, which a resumed run must share.
    Without `optimizers` it uses AdamW. A group of weights that has a `share` learns at that share of the rate.
    """
    on_cpu = precision == "int8" or not torch.accelerator.is_available()
    accelerator = Accelerator(cpu=on_cpu, mixed_precision="bf16" if precision == "bfloat16" else "no")
    processes, process = accelerator.num_processes, accelerator.process_index
    steps = min(len(batches) // processes, schedule.max_steps or len(batches))
    if not steps:
        raise CitelspError("there is too little text for one training step")
    if precision == "bfloat16":
        halve_frozen_matrices(task)
    elif precision == "int8":
        quantise_frozen_matrices(task)
    setup = setup | {"processes": processes}
    saved = load_checkpoint(run) if (run / CHECKPOINT).exists() else None
    if saved and saved["setup"] != setup:
        raise CitelspError(f"{run} holds a run with other data or settings; name a new folder")
    for name, value in saved["weights"].items() if saved else ():
        tuned[name].data.copy_(value)
    learning = [value for value in tuned.values() if value.requires_grad]
    model, *steppers = accelerator.prepare(
        task, *optimizers or [torch.optim.AdamW(learning, weight_decay=0.0, fused=True)]
    )
    by_name = {f"optimizer{number or ''}": optimizer for number, optimizer in enumerate(steppers)}
    for name, optimizer in by_name.items():
        if saved:
            optimizer.load_state_dict(saved[name])

    run.mkdir(parents=True, exist_ok=True)
    done, losses = saved["step"] if saved else 0, []
    bar = tqdm(range(done, steps), "training", steps, initial=done, disable=not accelerator.is_main_process)
    for step in bar:
        # Seeded by step, so that a resumed run draws what an unbroken one would.
        index = step * processes + process
        torch.manual_seed(schedule.seed * len(batches) + index)
        for group in (group for optimizer in steppers for group in optimizer.param_groups):
            group["lr"] = schedule.rate(step, steps) * group.get("share", 1)
        loss = model(*inputs(batches[index], accelerator.device))
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(
            [value for value in learning if value.grad is not None and not value.grad.is_sparse], 1.0
        )
        for optimizer in steppers:
            optimizer.step()
            optimizer.zero_grad()
        losses.append(loss.item())
        if accelerator.is_main_process and ((step + 1) % save_every == 0 or step + 1 == steps):
            bar.set_postfix(loss=sum(losses) / len(losses))
            losses.clear()
            weights = {name: value.detach().cpu() for name, value in tuned.items()}
            state = {"version": 1, "setup": setup, "step": step + 1, "weights": weights}
            partial = run / f"{CHECKPOINT}.partial"
            torch.save(state | {name: optimizer.state_dict() for name, optimizer in by_name.items()}, partial)
            partial.replace(run / CHECKPOINT)
    accelerator.wait_for_everyone()


def load_checkpoint(run: Path) -> dict[str, Any]:
    if not (run / CHECKPOINT).is_file():
        raise CitelspError(f"there is no checkpoint in {run}")
    return dict(torch.load(run / CHECKPOINT, map_location="cpu", weights_only=True))
