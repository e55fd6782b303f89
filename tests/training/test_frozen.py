import copy

import pytest
import torch
from torch import nn
from transformers.pytorch_utils import Conv1D

from training.frozen import quantise_frozen_matrices


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="8 bits are used only with AVX2")
def test_gradients_pass_through_frozen_layers_in_eight_bits():
    torch.manual_seed(0)
    frozen = nn.Sequential(Conv1D(96, 64), nn.GELU(), nn.Linear(96, 32)).requires_grad_(False)
    exact = nn.Sequential(nn.Linear(16, 64), frozen)
    rounded = copy.deepcopy(exact)
    quantise_frozen_matrices(rounded)
    inputs, wanted = torch.randn(4, 9, 16), torch.randn(4, 9, 32)
    for model in (exact, rounded):
        nn.functional.mse_loss(model(inputs), wanted).backward()
    error = (rounded[0].weight.grad - exact[0].weight.grad).norm() / exact[0].weight.grad.norm()
    assert 0 < error < 0.05
