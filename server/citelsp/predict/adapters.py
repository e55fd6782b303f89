"""Low-rank adapters, folded into the base weights once so that they cost nothing afterwards."""

from collections.abc import Mapping

import torch
from torch import Tensor

from citelsp.predict.model_file import Arrays


def with_adapters(weights: Mapping[str, Tensor], adapters: Arrays) -> dict[str, Tensor]:
    """`NAME.down @ NAME.up` is added to `NAME.weight`, which GPT-2 stores as (inputs, outputs)."""
    merged = dict(weights)
    for name in [name.removesuffix(".down") for name in adapters if name.endswith(".down")]:
        down, up = (torch.from_numpy(adapters[f"{name}.{factor}"]).float() for factor in ("down", "up"))
        merged[f"{name}.weight"] = torch.addmm(weights[f"{name}.weight"], down, up)
    return merged
