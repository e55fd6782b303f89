"""Runs a causal language model: in length-sorted batches for documents, and from the prefix cache for edits."""

from collections.abc import Iterator, Mapping, Sequence

import torch
from torch import Tensor

from citelsp.errors import CitelspError
from citelsp.predict.devices import Precision, fastest_precision
from citelsp.predict.prefix_cache import Prefix, PrefixCache, Tokens
from citelsp.predict.transformer import Transformer

_PREFIX_CACHE_BYTES = 32 * 2**20
# A CPU is fastest while a batch fits its cache; a GPU needs large batches to be busy.
_BATCH_TOKENS = {"cpu": 512, "mps": 8192, "cuda": 65536}


class Engine:
    def __init__(
        self,
        weights: Mapping[str, Tensor],
        device: torch.device,
        precision: Precision | None = None,
        cache_bytes: int = _PREFIX_CACHE_BYTES,
    ) -> None:
        self.precision = precision or fastest_precision(device)
        self.model = Transformer(weights, device, self.precision)
        self.cache = PrefixCache(cache_bytes)
        self.batch_tokens = _BATCH_TOKENS[device.type]
        self.tokens_computed = 0

    @torch.inference_mode()
    def states(self, sequences: Sequence[Sequence[int]], *, typing: bool = False) -> list[Tensor]:
        """For each non-empty sequence, the last layer's state after each of its prefixes.

        With `typing`, each continues from the longest prefix in the cache, and is stored there in its turn.
        """
        windows = [list(self._windows(tuple(sequence))) for sequence in sequences]
        pieces = [tokens for parts in windows for tokens, _ in parts]
        computed = iter([self._continued(tokens) for tokens in pieces] if typing else self._batched(pieces))
        parts = ([next(computed)[overlap:] for _, overlap in parts] for parts in windows)
        return [part[0] if len(part) == 1 else torch.cat(part) for part in parts]

    def shrink_batches(self, too_large: Sequence[Sequence[int]], error: torch.OutOfMemoryError) -> None:
        if len(too_large) == 1:
            message = f"{self.model.device} has too little free memory for one sentence; choose the device cpu"
            raise CitelspError(message) from error
        self.batch_tokens = len(too_large) * len(too_large[0]) // 2
        self.cache.clear()

    def _windows(self, tokens: Tokens) -> Iterator[tuple[Tokens, int]]:
        """A sequence longer than the model's window is read in pieces, each after some context that is read again."""
        window, overlap = self.model.window, self.model.window // 8
        yield tokens[:window], 0
        for start in range(window, len(tokens), window - overlap):
            yield tokens[start - overlap : start - overlap + window], overlap

    def _continued(self, tokens: Tokens) -> Tensor:
        known = self.cache.longest(tokens)
        new = tokens[len(known.states) if known else 0 :]
        if known and not new:
            return known.states
        try:
            states, keys_values = self.model.forward([new], known.keys_values if known else None, keep=True)
        except torch.OutOfMemoryError:
            self.cache.clear()
            return self._batched([tokens])[0]
        assert keys_values is not None
        self.tokens_computed += len(new)
        if known:
            states, keys_values = torch.cat([known.states, states]), torch.cat([known.keys_values, keys_values])
        self.cache.store(tokens, Prefix(states, keys_values))
        return states

    def _batched(self, sequences: list[Tokens]) -> list[Tensor]:
        results: dict[Tokens, Tensor] = {}
        waiting = sorted(dict.fromkeys(sequences), key=len, reverse=True)
        while (done := len(results)) < len(waiting):
            batch = waiting[done : done + max(1, self.batch_tokens // len(waiting[done]))]
            try:
                results.update(zip(batch, self._run(batch), strict=True))
            except torch.OutOfMemoryError as error:
                self.shrink_batches(batch, error)
        return [results[tokens] for tokens in sequences]

    def _run(self, batch: list[Tokens]) -> Sequence[Tensor]:
        lengths = [len(tokens) for tokens in batch]
        # A short document fits in the cache whole, and then even its first edit is cheap.
        keep = self.cache.currsize < self.cache.maxsize // 2 and sum(lengths) <= _BATCH_TOKENS["cpu"]
        packed, keys_values = self.model.forward(batch, keep=keep)
        self.tokens_computed += sum(lengths)
        states: Sequence[Tensor] = torch.split(packed, lengths)
        if keys_values is not None:
            for tokens, own_states, own_keys in zip(batch, states, torch.split(keys_values, lengths), strict=True):
                self.cache.store(tokens, Prefix(own_states.clone(), own_keys.clone()))
        return states
