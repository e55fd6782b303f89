"""Running the model for a command, with progress."""

from collections.abc import Iterable

from citelsp.cli.console import counted
from citelsp.cli.progress import ProgressLine
from citelsp.predict.choice import ModelChoice
from citelsp.predict.predictor import Predictor

_CPU_BATCH = 128  # sentences between two steps of the progress bar
_GPU_BATCH = 4096


def open_predictor(choice: ModelChoice, progress: ProgressLine, *, cache: bool) -> Predictor:
    """The model is loaded only when a sentence needs it, but a device that was named must be there."""
    predictor = Predictor(choice, cache=cache, progress=progress)
    predictor.check_device()
    return predictor


def read_ahead(predictor: Predictor, texts: Iterable[str], progress: ProgressLine) -> None:
    """Sorted by length across all files, so that a batch's sentences are alike."""
    unread = sorted(predictor.unread(texts), key=len)
    message, total, done, start = f"Reading {counted(len(unread), 'sentence')}", sum(map(len, unread)), 0, 0
    while start < len(unread):
        on_gpu = predictor.tokens_computed and predictor.device != "cpu"
        batch = unread[start : start + (_GPU_BATCH if on_gpu else _CPU_BATCH)]
        predictor.read(batch)
        start, done = start + len(batch), done + sum(map(len, batch))
        progress(message, done / total)
