"""The model's matrix products, which are nearly all of its cost, in each number format."""

from collections.abc import Callable

import torch
from torch import Tensor

from citelsp.predict.devices import Precision

Projection = Callable[[Tensor], Tensor]


def projection(weight: Tensor, bias: Tensor, device: torch.device, precision: Precision) -> Projection:
    """`rows @ weight + bias`. Rows go in and come out as float32, so that rounding does not build up between layers."""
    bias = bias.to(device, torch.float32, copy=True)
    if precision == "int8":
        return _int8_projection(weight, bias)
    dtype: torch.dtype = getattr(torch, precision)
    matrix = weight.to(device, dtype)
    return lambda rows: (rows.to(dtype) @ matrix) + bias


def _int8_projection(weight: Tensor, bias: Tensor) -> Projection:
    matrix, column_scales = _quantised(weight, dim=0)

    def project(rows: Tensor) -> Tensor:
        # Each token has its own scale, so that its result does not depend on what else is in the batch.
        integers, row_scales = _quantised(rows, dim=1)
        return torch.addcmul(bias, torch._int_mm(integers, matrix).float().mul_(row_scales), column_scales)

    return project


def _quantised(values: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    scales = values.abs().amax(dim, keepdim=True).clamp_(min=1e-8).div_(127)
    return (values / scales).round_().to(torch.int8), scales
