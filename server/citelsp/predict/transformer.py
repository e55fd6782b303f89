"""The forward pass of GPT-2 and Pythia, and no more. Importing transformers would add seconds to every start."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from citelsp.predict.base_model import is_kept
from citelsp.predict.devices import Precision
from citelsp.predict.projection import Projection, projection

_GPT2_HEAD_WIDTH = 64  # the same in every size
ANGLES = "rotary.angles"  # (position, pair of dimensions): Pythia turns a quarter of each head's by these


def load_weights(path: Path, layers: int, *, half_embeddings: bool = False) -> dict[str, Tensor]:
    """The embeddings and first layers, memory-mapped. Replace a tensor rather than changing it in place.

    Mapped pages count as memory in use until every tensor of the mapping is gone. With `half_embeddings`, a
    `Transformer` in a smaller format than float32 keeps none of them.
    """
    with safe_open(path, framework="pt") as file:
        names = {name.removeprefix("transformer."): name for name in file.keys() if is_kept(name, layers)}  # noqa: SIM118
        weights = {short: file.get_tensor(name) for short, name in names.items()}
    if half_embeddings:
        with safe_open(path, framework="pt") as file:  # a mapping of its own, which is let go at once
            weights["wte.weight"] = file.get_tensor(names["wte.weight"]).half()
    return weights


class _Layer(NamedTuple):
    attention_norm: tuple[Tensor, Tensor]
    query_key_value: Projection
    attention_out: Projection
    mlp_norm: tuple[Tensor, Tensor]
    mlp_in: Projection
    mlp_out: Projection


class Transformer:
    """As many layers as `weights` holds, under the names of the hub's GPT-2 checkpoint.

    With `ANGLES` in place of position embeddings they are Pythia's, whose attention and MLP read the same states.
    """

    def __init__(self, weights: Mapping[str, Tensor], device: torch.device, precision: Precision) -> None:
        def norm(name: str) -> tuple[Tensor, Tensor]:
            return weights[f"{name}.weight"].to(device, copy=True), weights[f"{name}.bias"].to(device, copy=True)

        def linear(name: str) -> Projection:
            return projection(weights[f"{name}.weight"], weights[f"{name}.bias"], device, precision)

        self.device = device
        self.token_embeddings = weights["wte.weight"].to(device)
        self._is_pythia = ANGLES in weights
        self._positions = weights[ANGLES if self._is_pythia else "wpe.weight"].to(device, copy=True)
        self.window, self.width = len(self._positions), self.token_embeddings.shape[1]
        self._head_width = 8 * self._positions.shape[1] if self._is_pythia else _GPT2_HEAD_WIDTH
        self._final_norm = () if self._is_pythia else norm("ln_f")
        self._layers = [
            _Layer(
                norm(f"h.{index}.ln_1"),
                linear(f"h.{index}.attn.c_attn"),
                linear(f"h.{index}.attn.c_proj"),
                norm(f"h.{index}.ln_2"),
                linear(f"h.{index}.mlp.c_fc"),
                linear(f"h.{index}.mlp.c_proj"),
            )
            for index in range(sum(name.endswith("ln_1.weight") for name in weights))
        ]

    def forward(
        self, sequences: Sequence[Sequence[int]], past: Tensor | None = None, *, keep: bool = False
    ) -> tuple[Tensor, Tensor | None]:
        """The sequences' states, end to end, and with `keep` their keys and values as (token, layer, key + value).

        `past` holds the keys and values of what precedes a lone sequence. Only attention sees padding.
        """
        known = 0 if past is None else len(past)
        lengths = torch.tensor([len(sequence) for sequence in sequences])
        steps = torch.arange(int(lengths.max()))
        is_real = steps < lengths[:, None]
        to_padded = (is_real.flatten().cumsum(0) - 1).to(self.device)
        to_packed = is_real.flatten().nonzero()[:, 0].to(self.device)
        positions = (known + steps.expand_as(is_real)[is_real]).to(self.device)
        visible = (torch.arange(known + len(steps)) <= known + steps[:, None]).to(self.device)
        tokens = torch.tensor(list(chain.from_iterable(sequences)), device=self.device)

        states, placed = self.token_embeddings[tokens].float(), self._positions[positions]
        if not self._is_pythia:
            states += placed
        kept = []
        for index, layer in enumerate(self._layers):
            packed = layer.query_key_value(self._norm(states, layer.attention_norm))
            if self._is_pythia:
                _turn(packed[:, : 2 * self.width].view(len(packed), -1, self._head_width), placed[:, None])
            if keep:
                kept.append(packed[:, self.width :])
            padded = packed.index_select(0, to_padded).view(len(sequences), len(steps), -1)
            queries, keys_values = padded[..., : self.width], padded[..., self.width :]
            if past is not None:
                keys_values = torch.cat([past[None, :, index], keys_values], dim=1)
            heads = (
                torch.unflatten(part, 2, (-1, self._head_width)).transpose(1, 2)
                for part in (queries, *keys_values.chunk(2, 2))
            )
            attended = functional.scaled_dot_product_attention(next(heads), next(heads), next(heads), visible)
            attended = attended.transpose(1, 2).reshape(-1, self.width).index_select(0, to_packed)
            earlier, states = states, states + layer.attention_out(attended)
            hidden = layer.mlp_in(self._norm(earlier if self._is_pythia else states, layer.mlp_norm))
            states += layer.mlp_out(functional.gelu(hidden, approximate="none" if self._is_pythia else "tanh"))
        return states, torch.stack(kept, dim=1) if keep else None

    def final_norm(self, states: Tensor) -> Tensor:
        """After the last layer, these times `token_embeddings.T` are the next token's logits."""
        return self._norm(states, self._final_norm)

    def _norm(self, states: Tensor, parameters: tuple[Tensor, ...]) -> Tensor:
        weight, bias = parameters
        return functional.layer_norm(states, (self.width,), weight, bias)


def _turn(heads: Tensor, angles: Tensor) -> None:
    """Rotary positions, in place. Keys are kept turned, so they stay valid as long as their prefix does."""
    pairs, cos, sin = angles.shape[-1], angles.cos(), angles.sin()
    first, second = heads[..., :pairs], heads[..., pairs : 2 * pairs]
    heads[..., : 2 * pairs] = torch.cat([first * cos - second * sin, second * cos + first * sin], -1)
