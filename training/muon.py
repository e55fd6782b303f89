"""Muon (Jordan et al., 2024) in float32. torch's works in bfloat16, which most CPUs only emulate."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
_QUINTIC, _ROUNDS = (3.4445, -4.775, 2.0315), 5
_AS_ADAM = 0.2  # the root mean square of an update, so that one learning rate serves both
_NARROWEST = 64


class Muon(torch.optim.Optimizer):
    """Steps along each matrix's momentum, with its singular values all brought near 1."""

    def __init__(self, groups: Iterable[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 0.0})

    @staticmethod
    def suits(weights: Tensor) -> bool:
        return weights.ndim == 2 and min(weights.shape) >= _NARROWEST

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                direction = matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)
                rows, columns = matrix.shape
                update = _orthogonal(direction.T).T if rows > columns else _orthogonal(direction)
                matrix.sub_(update, alpha=group["lr"] * _AS_ADAM * max(rows, columns) ** 0.5)


def _orthogonal(wide: Tensor) -> Tensor:
    """The Newton-Schulz iteration, on the small Gram matrix."""
    wide = wide / (wide.norm() + 1e-9)
    gram, factor = wide @ wide.T, torch.eye(len(wide), device=wide.device)
    for _ in range(_ROUNDS):
        polynomial = torch.addmm(gram, gram, gram, beta=_QUINTIC[1], alpha=_QUINTIC[2])
        polynomial.diagonal().add_(_QUINTIC[0])
        factor, gram = polynomial @ factor, polynomial @ gram @ polynomial
    return factor @ wide
