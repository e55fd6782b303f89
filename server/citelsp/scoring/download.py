"""The gold standard of Buscaldi et al. 2024, fetched from its authors' repository."""

import hashlib
import os
import urllib.request
from http.client import HTTPException
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.offline import is_offline

GOLD_URL = (
    "https://raw.githubusercontent.com/Marcomurgia97/"
    "Citation-Prediction-by-Leveraging-Transformers-and-Natural-Language-Processing-Heuristics/"
    "444c6c40d7f8fa04a800f1cb37b9e87e01d4d443/Gold%20Standard/GS.txt"
)
GOLD_SHA256 = "8bfc06dad60af4ef04069593149df14a54d11482024eacc5c7072f14ce318132"
_MAX_BYTES = 1_000_000  # the file has 19 KB
_TIMEOUT_SECONDS = 20


def download_gold(folder: Path, url: str = GOLD_URL, sha256: str = GOLD_SHA256) -> Path:
    """The path of the gold standard in `folder`. It is downloaded unless a sound copy is there."""
    path = folder / "GS.txt"
    remedy = f"download {url} yourself and pass it with --gold"
    try:
        if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256:
            return path
        if is_offline():
            raise CitelspError(f"CITELSP_OFFLINE forbids fetching the gold standard; {remedy}")
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            content = response.read(_MAX_BYTES)
        if hashlib.sha256(content).hexdigest() != sha256:
            raise CitelspError(f"the downloaded gold standard has the wrong checksum; {remedy}")
        folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}.part")
        partial.write_bytes(content)
        partial.replace(path)
    except (OSError, HTTPException) as error:
        raise CitelspError(f"cannot fetch the gold standard ({error}); {remedy}") from error
    return path
