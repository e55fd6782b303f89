"""The public models that citelsp's own weights are applied to: fetched once, then used offline."""

import contextlib
import hashlib
import io
import re
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import SafetensorError, safe_open

from citelsp.cache_folder import cache_folder
from citelsp.errors import CitelspError
from citelsp.predict.model_file import ModelInfo
from citelsp.predict.reading import Progress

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
    files = fetch_base_model(info.base_model, progress)
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    checked = cache_folder() / "checked" / hashlib.sha256(repr((info.base_hash, stamps)).encode()).hexdigest()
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
    with contextlib.suppress(OSError):  # without a cache folder, the check is merely made again next time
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
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
    from tqdm import tqdm

    class Relay(tqdm):  # type: ignore[type-arg]
        """Hands the hub's progress to the editor or the terminal."""

        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), file=io.StringIO(), mininterval=0.25)

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            if progress and self.total and self.total > 5e6:
                progress(f"Downloading {name} ({self.total / 1e6:.0f} MB, once)", min(1.0, self.n / self.total))

    remedy = "Connect to the internet and try again; after that one download citelsp works offline."
    try:
        return Path(str(hf_hub_download(name, file_name, tqdm_class=Relay)))
    except LocalEntryNotFoundError as error:
        reason = f"the model {name} is not on this machine, and there is no network connection to huggingface.co"
        raise CitelspError(f"{reason}. {remedy}") from error
    except HfHubHTTPError as error:
        raise CitelspError(f"huggingface.co refused the model {name} (HTTP {error.response.status_code})") from error
    except Exception as error:  # a dropped connection or a full disk, in whichever HTTP client the hub uses
        raise CitelspError(f"the download of the model {name} did not finish ({error}). {remedy}") from error
