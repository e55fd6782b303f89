"""The public models that citelsp's own weights are applied to: fetched once, then used offline."""

import contextlib
import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError, safe_open

from citelsp.errors import CitelspError
from citelsp.predict.model_file import ModelInfo
from citelsp.predict.results import Progress

GPT2 = "openai-community/gpt2"
PYTHIA = "EleutherAI/pythia-14m"  # only training needs it
# A model that is not listed is taken as it is today.
REVISIONS = {
    GPT2: "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    PYTHIA: "cf967c0a9a04383db6f7b1108d86b2962634b4ac",
    "google-bert/bert-base-cased": "cd5ef92a9fb2f889e972770a36d4ed042daf221e",
}
_LAYER = re.compile(r"(?:^|\.)(?:h|layer)\.(\d+)\.")


class BaseFiles(NamedTuple):
    config: Path
    tokenizer: Path
    weights: Path


_FILE_NAMES = ("config.json", "tokenizer.json", "model.safetensors")


def cached_base_model(name: str) -> BaseFiles | None:
    """Its files, if all are in the hub's cache. Never touches the network."""
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(name, file_name, revision=REVISIONS.get(name)) for file_name in _FILE_NAMES]
    paths = [Path(path) for path in found if isinstance(path, str)]
    return BaseFiles(*paths) if len(paths) == len(_FILE_NAMES) else None


def fetch_base_model(name: str, progress: Progress | None = None) -> BaseFiles:
    if files := cached_base_model(name):
        return files
    from citelsp.predict.hub import download

    return BaseFiles(*(download(name, file, REVISIONS.get(name), progress) for file in _FILE_NAMES))


def base_for(info: ModelInfo, progress: Progress | None = None) -> BaseFiles:
    """The base model of a trained file, checked on first use to be the very one that it was trained on."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    files = fetch_base_model(info.base_model, progress)
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    checked = Path(HF_ASSETS_CACHE, "citelsp", hashlib.sha256(repr((info.base_hash, stamps)).encode()).hexdigest())
    with contextlib.suppress(OSError):
        if checked.exists():
            return files
    try:
        matches = base_hash(files, info.layers) == info.base_hash
    except SafetensorError:
        matches = False
    if not matches:
        raise CitelspError(
            f"the copy of {info.base_model} on this machine is damaged, or is not the one that the model was trained "
            f"on; delete {files.weights.parents[2]} and try again"
        )
    with contextlib.suppress(OSError):  # where the hub's cache is read-only, the check is merely made again next time
        checked.parent.mkdir(parents=True, exist_ok=True)
        checked.touch()
    return files


def is_kept(tensor_name: str, layers: int) -> bool:
    """Whether a model cut to its first `layers` needs this tensor."""
    layer = _LAYER.search(tensor_name)
    is_causal_mask = tensor_name.endswith((".attn.bias", ".attn.masked_bias"))
    return not is_causal_mask and (layer is None or int(layer[1]) < layers)


def base_hash(files: BaseFiles, layers: int) -> str:
    digest = hashlib.sha256(files.tokenizer.read_bytes())
    with safe_open(files.weights, framework="numpy", backend="pread") as weights:
        for name in sorted(weights.keys()):
            if is_kept(name, layers):
                digest.update(weights.get_tensor(name).data)
    return digest.hexdigest()
