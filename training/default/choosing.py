"""Which sentences the reader is trained on: it has time for a third of them, and most uncited ones teach it nothing.

The phrase model judges each sentence before it learns from it. An uncited one is kept the more often the more it
seemed to cite, and each sentence's `offset` undoes that bias (local case-control sampling; Fithian and Hastie, 2014).
"""

import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from training.default.examples import Example

_FILE = "chosen.jsonl"
_UNCITED_FOR_EACH_CITED = 1.25
_LEAST_CHANCE = 0.04


def choose(examples: Sequence[Example], chances: Sequence[float], most_cited: int, seed: int) -> list[Example]:
    """From one field. A small field's cited sentences are used twice."""
    is_cited = np.array([bool(example.places) for example in examples])
    cited, uncited = np.flatnonzero(is_cited).tolist(), np.flatnonzero(~is_cited)
    kept = random.Random(seed).sample(cited, len(cited)) * (2 if 2 * len(cited) <= most_cited else 1)
    del kept[most_cited:]
    hardness = np.maximum(chances, _LEAST_CHANCE)
    rates = np.minimum(hardness * _UNCITED_FOR_EACH_CITED * len(kept) / hardness[uncited].sum(), 1)
    offsets = np.log(len(kept) / (len(uncited) * rates)).round(3).tolist()
    drawn = uncited[np.random.default_rng(seed).random(len(uncited)) < rates[uncited]].tolist()
    return [examples[index]._replace(offset=offsets[index]) for index in kept + drawn]


def write_chosen(run: Path, examples: Iterable[Example]) -> None:
    with (partial := run / f"{_FILE}.partial").open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(example)}\n" for example in examples)
    partial.replace(run / _FILE)


def read_chosen(run: Path) -> list[Example]:
    """None, in a run without a phrase model."""
    if not (run / _FILE).exists():
        return []
    with (run / _FILE).open(encoding="utf-8") as file:
        return [Example(text, tuple(places), offset) for text, places, offset in map(json.loads, file)]
