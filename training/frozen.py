"""Faster products with the matrices that training leaves alone, which are most of its cost on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from citelsp.predict.projection import Projection, projection


def halve_frozen_matrices(task: nn.Module) -> None:
    """Autocast would otherwise convert each of them to bfloat16 again at every step."""
    for layer in _frozen_layers(task):
        layer.to(torch.bfloat16)


def quantise_frozen_matrices(task: nn.Module) -> None:
    """Both passes then multiply in int8, as the engine does. What is learnt stays in float32."""
    for layer in _frozen_layers(task):
        layer.forward = _in_int8(layer.weight.data if isinstance(layer, Conv1D) else layer.weight.data.T, layer.bias)


def _frozen_layers(task: nn.Module) -> list[Any]:
    layers: list[Any] = [module for module in task.modules() if isinstance(module, nn.Linear | Conv1D)]
    return [layer for layer in layers if not layer.weight.requires_grad]


def _in_int8(weight: Tensor, bias: Tensor) -> Projection:
    forwards = projection(weight, bias.data, weight.device, "int8")
    backwards = projection(weight.T, torch.zeros(len(weight)), weight.device, "int8")

    class Product(torch.autograd.Function):
        @staticmethod
        def forward(_: Any, rows: Tensor) -> Tensor:
            return forwards(rows)

        @staticmethod
        def backward(_: Any, gradients: Tensor) -> Tensor:
            return backwards(gradients.contiguous())

    product: Projection = Product.apply
    return lambda values: product(values.flatten(0, -2)).view(*values.shape[:-1], -1)
