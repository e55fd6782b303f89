"""Where the model runs, and in which number format."""

import re
import warnings
from typing import Literal

import torch

from citelsp.errors import CitelspError

Precision = Literal["float32", "bfloat16", "float16", "int8"]
_ROOM_NEEDED = 512 * 2**20  # bytes, for the largest model and a small batch


def resolve_device(name: str) -> torch.device:
    """A device that is named but absent is an error, not a reason to fall back."""
    gpus = torch.cuda.device_count() if name != "cpu" and torch.cuda.is_available() else 0
    if name == "auto":
        name = "cuda" if gpus and _cuda_works() else "mps" if torch.backends.mps.is_available() else "cpu"
    parts = re.fullmatch(r"cpu|mps|cuda(?::(0|[1-9][0-9]{0,2}))?", name)
    if not parts:
        raise CitelspError(f"there is no device {name!r}; choose auto, cpu, cuda, cuda:N or mps")
    is_absent = (
        int(parts[1] or 0) >= gpus if "cuda" in name else name == "mps" and not torch.backends.mps.is_available()
    )
    if is_absent:
        raise CitelspError(f"the device {name} is not available to torch {torch.__version__}; choose auto or cpu")
    return torch.device(name)


def _cuda_works() -> bool:
    """torch also lists a card that is too old for it, has too old a driver, or is full."""
    try:
        with warnings.catch_warnings(action="ignore"):
            square = torch.ones(8, 8, dtype=torch.float16, device="cuda")
            (square @ square).sum().item()
            return torch.cuda.mem_get_info()[0] + torch.cuda.memory_reserved() >= _ROOM_NEEDED
    except (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError):
        return False


def fastest_precision(device: torch.device, *, allow_int8: bool = False) -> Precision:
    """A CPU that lacks the instructions for a small format runs it slower than float32."""
    if device.type != "cpu":
        return "float16"
    capabilities = torch.cpu.get_capabilities()
    if allow_int8 and capabilities.get("avx2"):
        return "int8"
    return "bfloat16" if capabilities.get("avx512_bf16") else "float32"
