"""The files that hold trained weights: safetensors, which cannot run code, with a JSON description in the header."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from citelsp.errors import CitelspError

FORMAT_VERSION = 2  # the latest; it added `architecture`, and matrices in 8 bits
COMPACT = "compact"  # the architecture of a file that holds its whole reader, tokenizer included
_HEADER_KEY = "citelsp"

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class ModelInfo:
    method: str  # "default", "gm-s2orc" or "ner-s2orc"
    base_model: str  # its name on the hub
    base_hash: str  # of the base layers and tokenizer that it was trained on
    layers: int  # how many of the base model's layers run
    thresholds: dict[str, float] = field(default_factory=dict)
    recipe: dict[str, Any] = field(default_factory=dict)  # how it was made: data, seed, settings
    format_version: int = 1
    architecture: str | None = None


def save_model(path: Path, info: ModelInfo, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Replaces the file in one step, so that a running server never reads half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    header = {name: value for name, value in asdict(info).items() if value is not None}
    draft.write_bytes(save(contiguous, metadata={_HEADER_KEY: json.dumps(header)}))
    draft.replace(path)


def load_model(path: Path, method: str | None = None, prefix: str = "") -> tuple[ModelInfo, Arrays]:
    """The description, and the arrays whose names start with `prefix`, named without it."""
    if not path.is_file():
        raise CitelspError(f"there is no model file {path}")
    try:
        with safe_open(path, framework="numpy") as file:
            info = _description(path, json.loads((file.metadata() or {})[_HEADER_KEY]))
            names = [name for name in file.keys() if name.startswith(prefix)]  # noqa: SIM118 (not a dict)
            arrays = {name.removeprefix(prefix): file.get_tensor(name) for name in names}
    except OSError as error:
        raise CitelspError(f"cannot read the model file {path}: {error}") from error
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise CitelspError(f"{path} is not a citelsp model file, or is damaged") from error
    if method and info.method != method:
        raise CitelspError(f"{path} was trained for the method {info.method}, not {method}; choose that method")
    return info, arrays


def in_8_bits(name: str, matrix: NDArray[Any]) -> Arrays:
    """For the tables, which are nearly all of a file. Each row has a scale of its own."""
    scales = np.maximum(np.abs(matrix).max(1, keepdims=True) / 127, 1e-6).astype(np.float16)
    return {name: (matrix / scales).round().clip(-127, 127).astype(np.int8), f"{name}.scales": scales}


def in_floats(arrays: Arrays, name: str) -> NDArray[np.float32]:
    values = arrays[name].astype(np.float32)
    if (scales := arrays.get(f"{name}.scales")) is not None:
        values *= scales.astype(np.float32)
    return values


def load_info(path: Path, method: str | None = None) -> ModelInfo:
    return load_model(path, method, prefix="no arrays")[0]


def _description(path: Path, header: dict[str, Any]) -> ModelInfo:
    if header["format_version"] > FORMAT_VERSION:
        raise CitelspError(f"{path} has format version {header['format_version']}; upgrade citelsp to use it")
    return ModelInfo(**header)
