"""The public models that citelsp's own weights are applied to: fetched once, then used offline."""

import contextlib
import hashlib
import io
import re
from logging import ERROR
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import SafetensorError, safe_open

from citelsp.errors import CitelspError
from citelsp.predict.model_file import ModelInfo
from citelsp.predict.results import Progress

GPT2 = "openai-community/gpt2"
_LAYER = re.compile(r"(?:^|\.)(?:h|layer)\.(\d+)\.")


class BaseFiles(NamedTuple):
    config: Path
    tokenizer: Path
    weights: Path


_FILE_NAMES = ("config.json", "tokenizer.json", "model.safetensors")


def cached_base_model(name: str) -> BaseFiles | None:
    """Its files, if all are in the hub's cache. Never touches the network."""
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(name, file_name) for file_name in _FILE_NAMES]
    paths = [Path(path) for path in found if isinstance(path, str)]
    return BaseFiles(*paths) if len(paths) == len(_FILE_NAMES) else None


def fetch_base_model(name: str, progress: Progress | None = None) -> BaseFiles:
    return cached_base_model(name) or BaseFiles(*(_download(name, file, progress) for file in _FILE_NAMES))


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


def _download(name: str, file_name: str, progress: Progress | None) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, logging
    from tqdm import tqdm

    class Relay(tqdm):  # type: ignore[type-arg]
        """Hands the hub's progress to the editor or the terminal."""

        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), file=io.StringIO(), mininterval=0.25)

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            if progress and self.total and self.total > 5e6:
                progress(f"Downloading {name} ({self.total / 1e6:.0f} MB, once)", min(1.0, self.n / self.total))

    remedy = "Connect to the internet and try again; after that one download citelsp works offline."
    failure = f"the model {name} is not on this machine, and there is no network connection to huggingface.co. {remedy}"
    verbosity = logging.get_verbosity()
    logging.set_verbosity(ERROR)
    try:
        # The download itself would retry for half a minute before it admitted that there is no network.
        get_hf_file_metadata(hf_hub_url(name, file_name), timeout=constants.HF_HUB_ETAG_TIMEOUT)
        failure = f"the download of the model {name} did not finish: the connection broke or the disk is full. {remedy}"
        return Path(str(hf_hub_download(name, file_name, tqdm_class=Relay)))
    except Exception as error:  # from whichever HTTP client the hub uses
        if (response := getattr(error, "response", None)) is not None:
            failure = f"the model {name} is not on this machine, and the hub refused it (HTTP {response.status_code})"
        raise CitelspError(failure) from error
    finally:
        logging.set_verbosity(verbosity)
