"""The model's matrix products, which are nearly all of its cost, in each number format.

Only this file uses torch's private operators. Where a release lacks or has changed one, the plain product stands in.
"""

from collections.abc import Callable
from contextlib import suppress

import torch
from torch import Tensor

from citelsp.predict.devices import Precision

Projection = Callable[[Tensor], Tensor]

_USUAL_ROWS = 256
_LARGEST_BYTE = 127
# AVX2 adds two products of an unsigned and a signed byte in 16 bits. With larger weights that sum could overflow.
_LARGEST_AVX2_WEIGHT = 63


def projection(weight: Tensor, bias: Tensor, device: torch.device, precision: Precision) -> Projection:
    """`rows @ weight + bias`. Rows go in and come out as float32, so that rounding does not build up between layers."""
    bias = bias.to(device, torch.float32, copy=True)
    dtype: torch.dtype = torch.float32 if precision == "int8" else getattr(torch, precision)
    instructions = torch.cpu.get_capabilities()
    if device.type == "cpu" and instructions.get("avx512_bf16" if precision == "bfloat16" else "avx2"):
        in_8_bits = vnni_projection if instructions.get("avx512_vnni") else avx2_projection
        with suppress(AttributeError, RuntimeError, TypeError):
            fast = (in_8_bits if precision == "int8" else packed_projection)(weight.to(dtype), bias)
            fast(torch.zeros(1, len(weight)))
            return fast
    matrix = weight.to(device, dtype)
    return lambda rows: (rows.to(dtype) @ matrix) + bias


def packed_projection(weight: Tensor, bias: Tensor) -> Projection:
    """Laid out once for oneDNN, as torch's own compiler does; `@` lays the matrix out again for every batch."""
    dtype, matrix = weight.dtype, torch.ops.mkldnn._reorder_linear_weight(weight.T.contiguous(), _USUAL_ROWS)
    return lambda rows: torch.ops.mkldnn._linear_pointwise(rows.to(dtype), matrix, None, "none", [], "") + bias


def vnni_projection(weight: Tensor, bias: Tensor) -> Projection:
    column_scales = _scales(weight, 0, _LARGEST_BYTE)
    matrix = (weight / column_scales).round_().to(torch.int8)

    def project(rows: Tensor) -> Tensor:
        # Each token has its own scale, so that its result does not depend on what else is in the batch.
        row_scales = _scales(rows, 1, _LARGEST_BYTE)
        integers = (rows / row_scales).round_().to(torch.int8)
        return torch.addcmul(bias, torch._int_mm(integers, matrix).float().mul_(row_scales), column_scales)

    return project


def avx2_projection(weight: Tensor, bias: Tensor) -> Projection:
    """Without VNNI, `torch._int_mm` is a plain loop, so this calls oneDNN as torch's own compiler does."""
    column_scales = _scales(weight, 0, _LARGEST_AVX2_WEIGHT)[0]
    matrix = torch.ops.onednn.qlinear_prepack((weight / column_scales).round_().to(torch.int8).T.contiguous(), None)
    no_offsets = torch.zeros(len(column_scales), dtype=torch.int64)
    zero = _LARGEST_BYTE + 1
    rounding = torch.tensor(zero + 0.5)

    def project(rows: Tensor) -> Tensor:
        row_scales = _scales(rows, 1, _LARGEST_BYTE)
        # Two conversions, as only the one to int32 is vectorised.
        unsigned = torch.addcdiv(rounding, rows, row_scales).to(torch.int32).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, zero, matrix, column_scales, no_offsets, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(bias, product, row_scales, out=product)

    return project


def _scales(values: Tensor, dim: int, largest: int) -> Tensor:
    extreme = torch.maximum(values.amax(dim, keepdim=True), -values.amin(dim, keepdim=True))
    return extreme.clamp_(min=1e-30).div_(largest)
