"""Trains the phrase model, on far more sentences than the head has time for."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch.nn import functional
from tqdm import tqdm

from citelsp.errors import CitelspError
from citelsp.predict.base_model import fetch_base_model
from citelsp.predict.default.phrases import Phrases
from citelsp.predict.default.tokens import Encoded, Encoder
from citelsp.predict.model_file import Arrays, in_8_bits
from training.corpora.papers import fields_in, read_papers
from training.default.batches import batch_inputs, like_length_batches, long_lived
from training.default.choosing import choose, write_chosen
from training.default.examples import Example, paper_examples

_FILE = "phrases.safetensors"
_UNCITED_FOR_EACH_CITED = 4
_BUCKETS = 2**20 - 3  # a prime
_USUAL_FIELD = 10_000  # cited sentences; a field's weight grows as the root of its size
_TABLE_RATE, _NETWORK_RATE = 0.05, 3e-3


class _Item(NamedTuple):
    encoded: Encoded
    places: tuple[int, ...]
    weight: float
    number: int


def train_phrases(papers: Path, run: Path, base: str, most_cited: int, seed: int, batch_size: int = 256) -> None:
    """One pass, since a second learns rare phrases by heart. It also chooses the sentences that the reader learns."""
    torch.manual_seed(seed)
    files, chance = fetch_base_model(base), random.Random(seed)
    vocabulary = json.loads(files.config.read_bytes())["vocab_size"]
    model, encoder = Phrases(vocabulary, vocabulary + _BUCKETS), Encoder(files.tokenizer.read_bytes())
    torch.nn.init.zeros_(model.table)
    fields: list[list[Example]] = []
    items: list[_Item] = []
    with long_lived():
        for field in fields_in(papers):
            if examples := _field_examples(papers, field, chance):
                fields.append(examples)
                items += _weighted(examples, encoder, len(items))
    if not items:
        raise CitelspError(f"no field in {papers} has both cited and uncited training sentences")
    chances = np.zeros(len(items))
    batches = like_length_batches(chance.sample(items, len(items)), batch_size, chance)
    table = torch.optim.Adagrad([model.table], _TABLE_RATE, initial_accumulator_value=0.01)
    network = torch.optim.Adam(value for value in model.parameters() if value is not model.table)
    for step, batch in enumerate(tqdm(batches, "phrases")):
        network.param_groups[0]["lr"] = _NETWORK_RATE * min(1, 2 * (1 - step / len(batches)))
        model.zero_grad()
        loss, logits = _loss(model, batch)
        chances[[item.number for item in batch]] = logits.detach().sigmoid().numpy()
        torch.autograd.backward(loss)
        with torch.sparse.check_sparse_tensor_invariants(enable=False):  # type: ignore[no-untyped-call]
            table.step()
        network.step()
    run.mkdir(parents=True, exist_ok=True)
    arrays = {name: value.numpy().astype(np.float16) for name, value in model.state_dict().items()}
    save_file(arrays | in_8_bits("table", model.table.detach().numpy()), run / _FILE)
    by_field = zip(fields, np.split(chances, np.cumsum([len(examples) for examples in fields])[:-1]), strict=True)
    write_chosen(run, (one for examples, own in by_field for one in choose(examples, own.tolist(), most_cited, seed)))


def trained_phrases(run: Path) -> Arrays:
    """Named as in a model file. A run without them makes a model without them."""
    arrays = load_file(run / _FILE) if (run / _FILE).exists() else {}
    return {f"phrases.{name}": array for name, array in arrays.items()}


def _field_examples(papers: Path, field: str, chance: random.Random) -> list[Example]:
    cited: list[Example] = []
    uncited: list[Example] = []
    for paper in tqdm(read_papers(papers, "train", [field]), field, unit=" papers"):
        own_cited, own_uncited = paper_examples(paper, chance, training=True)
        cited += own_cited
        uncited += own_uncited
    uncited = chance.sample(uncited, min(len(uncited), _UNCITED_FOR_EACH_CITED * len(cited)))
    return cited + uncited if uncited else []


def _weighted(examples: Sequence[Example], encoder: Encoder, first_number: int) -> list[_Item]:
    """So that the cited and the uncited count alike, as they do for the head."""
    counts = Counter(bool(example.places) for example in examples)
    total = (_USUAL_FIELD * counts[True]) ** 0.5
    encoded = zip(encoder.encode([example.text for example in examples]), examples, strict=True)
    return [
        _Item(tokens, example.places, total / counts[bool(example.places)], number)
        for number, (tokens, example) in enumerate(encoded, first_number)
    ]


def _loss(model: Phrases, batch: Sequence[_Item]) -> tuple[torch.Tensor, torch.Tensor]:
    tokens, words, places = batch_inputs(batch, torch.device("cpu"))
    cited, best = model(tokens, words)
    counts = places.sum(1)
    whether = functional.binary_cross_entropy_with_logits(cited, (counts > 0).float(), reduction="none")
    where = -(best.log_softmax(1) * places).sum(1) / counts.clamp(min=1)
    return torch.dot(torch.tensor([item.weight for item in batch]), whether + 0.5 * where), cited
