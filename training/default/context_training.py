"""Trains the two networks of the context stage, on papers that the head has not seen."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm, trange

from citelsp.predict.default import summary
from citelsp.predict.default.evidence import gather
from citelsp.predict.model_file import Arrays
from citelsp.predict.results import Reading
from training.corpora.papers import Paper
from training.default.documents import varied_drafts
from training.default.libraries import spare_entries

_BATCH = 512


class Table(NamedTuple):
    """A row for each uncited sentence of each draft."""

    inputs: Tensor
    logits: Tensor
    lifted: Tensor
    weights: Tensor
    place_inputs: Tensor
    place_logits: Tensor
    is_place: Tensor


def tabulate(papers: Sequence[Paper], readings: Mapping[str, Reading], seed: int) -> Table:
    chance, parts, spare = random.Random(seed), [], spare_entries(papers)
    for paper in tqdm(papers, "drafts", unit=" papers"):
        for draft in varied_drafts(paper, spare[paper.field], chance):
            if not (wanted := draft.wanted):
                continue
            known = {index: readings[draft.sentences[index].text] for index in wanted}
            evidence = gather(draft.sentences, known, wanted, draft.background)
            head = evidence.summaries
            is_lifted = np.array([index in draft.places for index in wanted])
            candidates = zip(wanted, head[:, summary.WORDS].tolist(), strict=True)
            is_place = np.array([[word in draft.places.get(index, ()) for word in four] for index, four in candidates])
            # Weighted up to all that the authors cited, so that confidence is the chance that they would cite here.
            weights = np.where(is_lifted, 1 / draft.share, 1)
            sentence_columns = evidence.inputs, head[:, summary.LOGIT], is_lifted, weights
            parts.append((*sentence_columns, evidence.places, head[:, summary.BEST], is_place))
    return Table(*(torch.from_numpy(np.concatenate(column)).float() for column in zip(*parts, strict=True)))


def train_context(table: Table, seed: int, steps: int = 12_000, hidden: int = 96, decay: float = 0.15) -> Arrays:
    torch.manual_seed(seed)
    cited, place = _network(table.inputs.shape[-1], hidden), _network(table.place_inputs.shape[-1], hidden // 3)

    def cited_loss(rows: Tensor) -> Tensor:
        logits = table.logits[rows] + cited(table.inputs[rows])[:, 0]
        return functional.binary_cross_entropy_with_logits(logits, table.lifted[rows], table.weights[rows])

    def place_loss(rows: Tensor) -> Tensor:
        logits: Tensor = table.place_logits[rows] + place(table.place_inputs[rows])[..., 0]
        return -((logits.softmax(1) * table.is_place[rows]).sum(1) + 1e-6).log().mean()

    _fit(cited, cited_loss, torch.arange(len(table.inputs)), steps, decay)
    _fit(place, place_loss, table.is_place.any(1).nonzero()[:, 0], steps // 4, decay)
    return {name: value.numpy() for name, value in nn.ModuleDict({"cited": cited, "place": place}).state_dict().items()}


def _network(inputs: int, hidden: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, 1))


def _fit(network: nn.Module, loss_of: Callable[[Tensor], Tensor], rows: Tensor, steps: int, decay: float) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=decay)
    for step in trange(steps, desc="context"):
        optimizer.param_groups[0]["lr"] = 4e-3 * (1 - step / steps)
        optimizer.zero_grad()
        torch.autograd.backward(loss_of(rows[torch.randint(len(rows), (_BATCH,))]))
        optimizer.step()
