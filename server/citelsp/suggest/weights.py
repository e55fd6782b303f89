"""The learned part of the ranker: a small network over the evidence, and how rare each word is in papers."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from citelsp.errors import CitelspError
from citelsp.suggest.evidence import COLUMNS
from citelsp.suggest.term_index import Table
from citelsp.suggest.terms import Floats

SHIPPED = Path(__file__).with_name("ranker.safetensors")
_FORMAT = {"version": 1, "columns": [": ".join(column) for column in COLUMNS]}
_LAYERS = ("hidden", "bias", "output", "direct", "calibration")


@dataclass(frozen=True, eq=False)
class Weights:
    rarity: Table
    hidden: Floats
    bias: Floats
    output: Floats
    direct: Floats
    calibration: Floats  # a slope and an intercept, on log odds

    def logits(self, evidence: Floats) -> Floats:
        """One for each entry, against 0 for "none of them"."""
        return self.output @ np.maximum(self.hidden @ evidence + self.bias[:, None], 0) + self.direct @ evidence

    def chances(self, evidence: Floats, allowed: NDArray[np.bool_], shifts: Floats | float = 0) -> Floats:
        """For each entry, the chance that it is among those that the author would cite here."""
        logits = np.where(allowed, self.logits(evidence) + shifts, -np.inf)
        top = max(float(logits.max()), 0.0)
        odds = np.exp(logits - top)
        shares = np.minimum(odds / (odds.sum(dtype=np.float64) + np.exp(-top)), 1 - 1e-6)
        # The shares compete, but one citation often holds several keys.
        slope, intercept = self.calibration
        calibrated = np.exp(intercept) * (shares / (1 - shares)) ** slope
        return np.asarray(calibrated / (1 + calibrated), np.float32)

    def save(self, path: Path) -> None:
        tensors = {name: np.ascontiguousarray(getattr(self, name), np.float32) for name in _LAYERS}
        tensors |= {"terms": self.rarity.ids.astype(np.uint32), "rarity": self.rarity.values.astype(np.float16)}
        path.write_bytes(save(tensors, {"format": json.dumps(_FORMAT)}))


@cache
def load_weights(path: Path = SHIPPED) -> Weights:
    try:
        with safe_open(path, "numpy") as file:
            if json.loads(file.metadata()["format"]) != _FORMAT:
                raise CitelspError(f"{path} was made for another version of the ranker; reinstall citelsp.")
            rarity = Table(file.get_tensor("terms").astype(np.int64), file.get_tensor("rarity").astype(np.float32), 1.0)
            return Weights(rarity, *(file.get_tensor(name) for name in _LAYERS))
    except (OSError, SafetensorError) as error:
        raise CitelspError(f"The ranker's weights cannot be read ({error}); reinstall citelsp.") from None
