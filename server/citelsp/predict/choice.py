"""Which method to run, and how."""

from dataclasses import dataclass
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.methods import METHODS

WEIGHTS = Path(__file__).with_name("weights")


@dataclass(frozen=True)
class ModelChoice:
    method: str = "default"
    model: Path | None = None  # a trained file to use in place of the method's shipped one
    device: str = "auto"
    w_gen: int = 5
    heuristics: bool = False
    departures: bool = True  # the heuristics as in the authors' code, rather than as in their paper

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise CitelspError(f"there is no method {self.method!r}; choose one of {', '.join(METHODS)}")

    @property
    def base_method(self) -> str:
        return self.method.removesuffix("-h")

    @property
    def uses_heuristics(self) -> bool:
        return self.heuristics or self.method.endswith("-h")

    @property
    def model_path(self) -> Path | None:
        """The trained file that the method runs; `gm-arxiv` needs none."""
        if self.model:
            return Path(self.model)
        return None if self.base_method == "gm-arxiv" else WEIGHTS / f"{self.base_method}.safetensors"
