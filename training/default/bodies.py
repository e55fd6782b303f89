"""The causal layers under the head, as transformers builds them for training, and as a model file stores them."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from citelsp.predict.base_model import fetch_base_model
from citelsp.predict.model_file import Arrays, in_8_bits
from citelsp.predict.paper.methods import quiet_transformers
from citelsp.predict.transformer import ANGLES

WINDOW = 256  # tokens; a longer sentence is read in pieces
EMBEDDINGS = "body.embed_in.weight"
_FACTORS = {"lora_A.default.weight": "down", "lora_B.default.weight": "up"}
_PYTHIA_AS_GPT2 = {
    "embed_in": "wte",
    "layers": "h",
    "input_layernorm": "ln_1",
    "post_attention_layernorm": "ln_2",
    "attention.query_key_value": "attn.c_attn",
    "attention.dense": "attn.c_proj",
    "dense_h_to_4h": "c_fc",
    "dense_4h_to_h": "c_proj",
}
_PYTHIA_NAME = re.compile(rf"\b(?:{'|'.join(_PYTHIA_AS_GPT2)})\b")


def whole_body(base: str, layers: int) -> Any:
    """A Pythia's first layers, every weight of which is tuned."""
    from transformers import GPTNeoXModel

    folder = fetch_base_model(base).config.parent
    with quiet_transformers():
        body = GPTNeoXModel.from_pretrained(folder, num_hidden_layers=layers, use_cache=False, dtype=torch.float32)
    body.final_layer_norm = nn.Identity()  # it belongs to the last layer
    body.embed_in.sparse = True
    return body


def adapted_body(base: str, layers: int, rank: int) -> Any:
    """A GPT-2's first layers, frozen, with low-rank adapters."""
    from peft import LoraConfig, inject_adapter_in_model
    from transformers import GPT2Model

    folder = fetch_base_model(base).config.parent
    no_dropout = {"attn_pdrop": 0.0, "embd_pdrop": 0.0, "resid_pdrop": 0.0}
    with quiet_transformers():
        body = GPT2Model.from_pretrained(
            folder, n_layer=layers, activation_function="gelu_pytorch_tanh", use_cache=False, **no_dropout
        )
    body.ln_f = nn.Identity()
    body.requires_grad_(False)
    if rank:
        # In the first layer only the last matrix is adapted, which spares the backward pass through that layer.
        targets = r"h\.0\.mlp\.c_proj|h\.[1-9]\d*\.\w+\.c_\w+"
        inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=targets, fan_in_fan_out=True), body)
        for module in body.modules():
            if hasattr(module, "cast_input_dtype_enabled"):
                module.cast_input_dtype_enabled = False  # autocast would only convert it back
    return body


def stored_views(tuned: Mapping[str, Tensor], heads: int) -> dict[str, Tensor]:
    """Views of the tuned weights, under a model file's names and with their values in its order."""
    views = {}
    for name, value in tuned.items():
        stored, view = name, value.detach()
        if name.endswith(tuple(_FACTORS)):  # peft keeps them as (outputs, inputs), and GPT-2 the other way
            suffix = name[name.index("lora_") :]
            stored, view = name.removeprefix("body.").replace(suffix, _FACTORS[suffix]), view.T
        elif name.startswith("body."):
            stored = _PYTHIA_NAME.sub(lambda part: _PYTHIA_AS_GPT2[part[0]], name)
            view = view if name == EMBEDDINGS else view.t()
            if "c_attn" in stored:  # Pythia keeps each head's query, key and value together
                view = torch.unflatten(view, -1, (heads, 3, -1)).transpose(-3, -2)
        views[stored] = view
    return views


def stored_arrays(views: Mapping[str, Tensor]) -> Arrays:
    flat = {name: view.flatten(-3) if view.ndim > 2 else view for name, view in views.items()}
    return {name: view.half().numpy() for name, view in flat.items()}


def standing_alone(body: Any, base: str) -> Arrays:
    """What else a file needs if it is to run with no download."""
    angles = torch.outer(torch.arange(WINDOW), body.rotary_emb.inv_freq).numpy()
    tokenizer = np.frombuffer(fetch_base_model(base).tokenizer.read_bytes(), np.uint8)
    embeddings = in_8_bits("body.wte.weight", body.embed_in.weight.detach().numpy())
    return embeddings | {f"body.{ANGLES}": angles, "tokenizer": tokenizer}
