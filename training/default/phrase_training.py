"""Trains the phrase model, on far more sentences than the head has time for."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch.nn import functional
from tqdm import tqdm

from citelsp.errors import CitelspError
from citelsp.predict.base_model import GPT2, fetch_base_model
from citelsp.predict.default.phrases import Phrases
from citelsp.predict.default.tokens import Encoded, Encoder
from citelsp.predict.model_file import Arrays
from training.corpora.papers import fields_in, read_papers
from training.default.batches import batch_inputs, like_length_batches
from training.default.examples import Example, paper_examples

_FILE = "phrases.safetensors"
_UNCITED_FOR_EACH_CITED = 6
_USUAL_FIELD = 10_000  # cited sentences; a field's weight grows as the root of its size
_TABLE_RATE, _NETWORK_RATE = 0.05, 3e-3


class _Item(NamedTuple):
    encoded: Encoded
    places: tuple[int, ...]
    weight: float


def train_phrases(papers: Path, run: Path, seed: int, batch_size: int = 256) -> None:
    """One pass, since a second learns rare phrases by heart."""
    torch.manual_seed(seed)
    model, chance = Phrases(), random.Random(seed)
    items = [item for field in fields_in(papers) for item in _field_items(papers, field, chance)]
    if not items:
        raise CitelspError(f"no field in {papers} has both cited and uncited training sentences")
    batches = like_length_batches(chance.sample(items, len(items)), batch_size, chance)
    table = torch.optim.Adagrad([model.table], _TABLE_RATE, initial_accumulator_value=0.01)
    network = torch.optim.Adam(value for value in model.parameters() if value is not model.table)
    for step, batch in enumerate(tqdm(batches, "phrases")):
        network.param_groups[0]["lr"] = _NETWORK_RATE * min(1, 2 * (1 - step / len(batches)))
        model.zero_grad()
        torch.autograd.backward(_loss(model, batch))
        with torch.sparse.check_sparse_tensor_invariants(enable=False):  # type: ignore[no-untyped-call]
            table.step()
        network.step()
    run.mkdir(parents=True, exist_ok=True)
    save_file({name: value.numpy().astype(np.float16) for name, value in model.state_dict().items()}, run / _FILE)


def trained_phrases(run: Path) -> Arrays:
    """Named as in a model file. A run without them makes a model without them."""
    arrays = load_file(run / _FILE) if (run / _FILE).exists() else {}
    return {f"phrases.{name}": array for name, array in arrays.items()}


def _field_items(papers: Path, field: str, chance: random.Random) -> list[_Item]:
    """Weighted so that the cited and the uncited count alike, as they do for the head."""
    cited: list[Example] = []
    uncited: list[Example] = []
    for paper in tqdm(read_papers(papers, "train", [field]), field, unit=" papers"):
        own_cited, own_uncited = paper_examples(paper, chance, training=True)
        cited += own_cited
        uncited += own_uncited
    if not (uncited := chance.sample(uncited, min(len(uncited), _UNCITED_FOR_EACH_CITED * len(cited)))):
        return []
    encoder, total = Encoder(fetch_base_model(GPT2).tokenizer), (_USUAL_FIELD * len(cited)) ** 0.5
    return [
        _Item(encoded, example.places, total / len(examples))
        for examples in (cited, uncited)
        for encoded, example in zip(encoder.encode([example.text for example in examples]), examples, strict=True)
    ]


def _loss(model: Phrases, batch: Sequence[_Item]) -> torch.Tensor:
    tokens, words, places = batch_inputs(batch, torch.device("cpu"))
    cited, best = model(tokens, words)
    counts = places.sum(1)
    whether = functional.binary_cross_entropy_with_logits(cited, (counts > 0).float(), reduction="none")
    where = -(best.log_softmax(1) * places).sum(1) / counts.clamp(min=1)
    return torch.dot(torch.tensor([item.weight for item in batch]), whether + 0.5 * where)
