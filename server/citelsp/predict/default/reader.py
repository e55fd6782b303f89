"""The default method on lone sentences."""

import math
from collections.abc import Sequence
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from citelsp.errors import CitelspError
from citelsp.predict.adapters import with_adapters
from citelsp.predict.base_model import base_for
from citelsp.predict.choice import ModelChoice
from citelsp.predict.default import summary
from citelsp.predict.default.head import Head
from citelsp.predict.default.phrases import Phrases
from citelsp.predict.default.tokens import Encoded, Encoder, tokens_of, words_of
from citelsp.predict.devices import Precision, fastest_precision, resolve_device
from citelsp.predict.engine import Engine
from citelsp.predict.model_file import Arrays, load_model
from citelsp.predict.results import Place, Progress, Reading
from citelsp.predict.transformer import load_weights

Network = TypeVar("Network", bound=torch.nn.Module)


class DefaultReader:
    notice = None

    def __init__(self, engine: Engine, encoder: Encoder, head: Head, phrases: Phrases | None, threshold: float) -> None:
        self.engine, self.threshold = engine, threshold
        self._encoder, self._head, self._phrases = encoder, head, phrases

    @classmethod
    def load(
        cls, choice: ModelChoice, progress: Progress | None = None, precision: Precision | None = None
    ) -> "DefaultReader":
        device = resolve_device(choice.device)
        assert choice.model_path
        info, arrays = load_model(choice.model_path, "default")
        base = base_for(info, progress)
        try:
            weights = with_adapters(load_weights(base.weights, info.layers, half_embeddings=True), arrays)
            engine = Engine(weights, device, precision or fastest_precision(device, allow_int8=True))
            head = _loaded(Head(engine.model.width), arrays, "head", device)
            phrases = _loaded(Phrases(), arrays, "phrases", device) if "phrases.table" in arrays else None
            return cls(engine, Encoder(base.tokenizer), head, phrases, info.thresholds["balanced"])
        except torch.OutOfMemoryError as error:
            raise CitelspError(f"{device} has too little free memory for the model; choose the device cpu") from error
        except (KeyError, RuntimeError) as error:
            raise CitelspError(f"the weights in {choice.model_path} do not fit {info.base_model}: {error}") from error

    @property
    def device(self) -> str:
        return str(self.engine.model.device)

    @property
    def tokens_computed(self) -> int:
        return self.engine.tokens_computed

    @torch.inference_mode()
    def read(self, texts: Sequence[str], *, typing: bool = False) -> list[Reading]:
        encoded = self._encoder.encode(texts)
        waiting = sorted(range(len(texts)), key=lambda index: len(encoded[index].ids), reverse=True)
        readings: dict[int, Reading] = {}
        while (done := len(readings)) < len(waiting):
            batch = waiting[done : done + max(1, self.engine.batch_tokens // len(encoded[waiting[done]].ids))]
            try:
                readings.update(zip(batch, self._read_batch([encoded[index] for index in batch], typing), strict=True))
            except torch.OutOfMemoryError as error:
                self.engine.shrink_batches([encoded[index].ids for index in batch], error)
        return [readings[index] for index in range(len(texts))]

    def _read_batch(self, batch: list[Encoded], typing: bool) -> list[Reading]:
        states = self.engine.states([sentence.ids for sentence in batch], typing=typing)
        padded = pad_sequence([rows[1:] for rows in states], batch_first=True)
        layout = words_of(batch, padded.device)
        logits = self._head(padded, layout)
        if self._phrases:
            logits = self._phrases.blended(logits, tokens_of(batch, padded.device), layout)
        best, words = _with_spare_words(logits.best.log_softmax(1)).topk(summary.CANDIDATES)
        each = _with_spare_words(logits.each).gather(1, words)
        best, each = best.clamp(summary.IMPOSSIBLE), each.clamp(summary.IMPOSSIBLE)
        words = words * (best > summary.IMPOSSIBLE)
        # The batch comes back from the device whole: there is no wait for each sentence.
        rows = torch.cat([logits.cited[:, None], words, best, each, logits.gist], 1).cpu().numpy()
        return [self._reading(row.tolist(), row.tobytes()) for row in rows]

    def _reading(self, row: list[float], packed: bytes) -> Reading:
        confidence = 0.5 + 0.5 * math.tanh(row[summary.LOGIT] / 2)
        best = Place(int(row[summary.WORDS.start]), confidence)
        cite = confidence >= self.threshold
        return Reading(best.word, confidence, cite, (best,) if cite else (), packed)


def _loaded(network: Network, arrays: Arrays, prefix: str, device: torch.device) -> Network:
    network.load_state_dict({name: torch.from_numpy(arrays[f"{prefix}.{name}"]) for name in network.state_dict()})
    return network.to(device).eval()


def _with_spare_words(logits: Tensor) -> Tensor:
    return functional.pad(logits, (0, summary.CANDIDATES), value=-math.inf)
