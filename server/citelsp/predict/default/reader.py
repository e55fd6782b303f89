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
from citelsp.predict.model_file import COMPACT, Arrays, in_floats, load_model
from citelsp.predict.results import Place, Progress, Reading
from citelsp.predict.transformer import load_weights

Network = TypeVar("Network", bound=torch.nn.Module)

_COMPACT_BATCH_TOKENS = 2048  # its states are narrow, so more of them fit a CPU's cache
_COMPACT_CACHE_BYTES = 8 * 2**20  # and this much holds the keys and values of some sixty sentences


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
        try:
            if info.architecture == COMPACT:
                names = [name for name in arrays if name.startswith("body.") and not name.endswith(".scales")]
                weights = {name.removeprefix("body."): torch.from_numpy(in_floats(arrays, name)) for name in names}
                tokenizer = arrays["tokenizer"].tobytes()
                # Its matrices are so small that converting their inputs would cost more than it saves.
                usual: Precision = "float32" if device.type == "cpu" else "float16"
                engine = Engine(weights, device, precision or usual, _COMPACT_CACHE_BYTES)
                engine.batch_tokens = max(engine.batch_tokens, _COMPACT_BATCH_TOKENS)
            else:
                base = base_for(info, progress)
                weights = with_adapters(load_weights(base.weights, info.layers, half_embeddings=True), arrays)
                tokenizer, usual = base.tokenizer.read_bytes(), fastest_precision(device, allow_int8=True)
                engine = Engine(weights, device, precision or usual)
            head = _loaded(Head(engine.model.width, len(arrays["head.narrow.bias"])), arrays, "head", device)
            phrases = None
            if "phrases.table" in arrays:
                empty = Phrases(len(engine.model.token_embeddings), len(arrays["phrases.table"]))
                phrases = _loaded(empty, arrays, "phrases", device)
            return cls(engine, Encoder(tokenizer), head, phrases, info.thresholds["balanced"])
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
        chances = (255 * logits.each.sigmoid()).round().byte().cpu().numpy()
        return [
            self._reading(row.tolist(), row.tobytes() + own[: len(sentence.word_starts)].tobytes())
            for row, own, sentence in zip(rows, chances, batch, strict=True)
        ]

    def _reading(self, row: list[float], packed: bytes) -> Reading:
        confidence = 0.5 + 0.5 * math.tanh(row[summary.LOGIT] / 2)
        best = Place(int(row[summary.WORDS.start]), confidence)
        cite = confidence >= self.threshold
        return Reading(best.word, confidence, cite, (best,) if cite else (), packed)


def _loaded(network: Network, arrays: Arrays, prefix: str, device: torch.device) -> Network:
    values = {name: torch.from_numpy(in_floats(arrays, f"{prefix}.{name}")) for name in network.state_dict()}
    network.load_state_dict(values, assign=True)
    return network.to(device).eval()


def _with_spare_words(logits: Tensor) -> Tensor:
    return functional.pad(logits, (0, summary.CANDIDATES), value=-math.inf)
