"""Fitting the network that weighs the evidence: one softmax over a question's entries and "none of them"."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from citelsp.suggest.evidence import COLUMNS, KINDS
from citelsp.suggest.term_index import Table
from citelsp.suggest.weights import Weights
from training.ranking.examples import Examples

_HIDDEN = 32
_QUESTIONS_A_STEP = 128
_RATE = 0.01
_DECAY = 0.1
# A question loses each kind of evidence this often. Bibliographies differ in what they offer, and it lets the
# benchmark measure a kind by leaving it out of the very model that ships.
_KIND_DROPOUT = 0.05


class _Batch(NamedTuple):
    evidence: Tensor
    right: Tensor
    stands_for: Tensor
    question: Tensor  # of each candidate
    size: int


class _Network(nn.Module):
    def __init__(self, examples: Examples) -> None:
        super().__init__()
        sample = torch.from_numpy(examples.evidence[::7]).float()
        self.mean, self.scale = sample.mean(0), sample.std(0) + 0.05
        self.hidden, self.output = nn.Linear(len(COLUMNS), _HIDDEN), nn.Linear(_HIDDEN, 1, bias=False)
        self.direct = nn.Linear(len(COLUMNS), 1)
        nn.init.constant_(self.direct.bias, -3)
        nn.init.zeros_(self.direct.weight)

    def forward(self, batch: _Batch) -> tuple[Tensor, Tensor]:
        """The log share of each candidate, and of "none" for each question."""
        evidence = (batch.evidence - self.mean) / self.scale
        logits = (self.output(self.hidden(evidence).relu()) + self.direct(evidence))[:, 0]
        totals = (
            torch.ones(batch.size).index_add(0, batch.question, logits.clamp(max=40).exp() * batch.stands_for).log()
        )
        return logits - totals[batch.question], -totals


def fit(examples: Examples, rarity: Table, epochs: int, seed: int) -> Weights:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    network = _Network(examples)
    batches = -(-len(examples.counts) // _QUESTIONS_A_STEP)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=epochs * batches)
    of_kind = torch.tensor([[float(kind == other) for other, _ in COLUMNS] for kind in KINDS])
    for _ in tqdm(range(epochs), "Fitting", unit="epoch"):
        for questions in np.array_split(random.permutation(len(examples.counts)), batches):
            batch = _batch(examples, questions)
            dropped = (torch.rand(batch.size, len(KINDS)) < _KIND_DROPOUT).float() @ of_kind
            loss = _loss(batch, *network(batch._replace(evidence=batch.evidence * (1 - dropped)[batch.question])))
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
    return _exported(network, rarity, _calibration(network, examples))


def _batch(examples: Examples, questions: np.ndarray) -> _Batch:
    counts = examples.counts[questions]
    starts = (np.cumsum(examples.counts) - examples.counts)[questions]
    rows = np.arange(counts.sum()) + np.repeat(starts - (np.cumsum(counts) - counts), counts)
    evidence, right, stands_for = (torch.from_numpy(array[rows]).float() for array in examples[:3])
    return _Batch(evidence, right, stands_for, torch.from_numpy(np.repeat(np.arange(len(counts)), counts)), len(counts))


def _loss(batch: _Batch, shares: Tensor, none: Tensor) -> Tensor:
    """Half rewards finding any of the author's keys, and half finding each."""

    def over_answers(values: Tensor) -> Tensor:
        return torch.zeros(batch.size).index_add(0, batch.question, values * batch.right)

    answers = over_answers(torch.ones_like(shares))
    found = (over_answers(shares.exp()) + 1e-12).log() + over_answers(shares) / answers.clamp(min=1)
    return -torch.where(answers > 0, found / 2, none).mean()


def _calibration(network: _Network, examples: Examples) -> np.ndarray:
    """Logistic regression of being right on the log odds of the share, for the candidates that a user could see."""
    batch = _batch(examples, np.arange(0, len(examples.counts), 3))
    with torch.no_grad():
        shares = network(batch)[0].exp().clamp(max=1 - 1e-6).numpy().astype(np.float64)
    visible = shares > 0.02
    shares, right = shares[visible], batch.right.numpy()[visible]
    inputs = np.column_stack([np.log(shares / (1 - shares)), np.ones(len(shares))])
    line = np.array([1.0, 0.0])
    for _ in range(10):  # Newton's method
        chances = 1 / (1 + np.exp(-inputs @ line))
        line += np.linalg.solve((inputs.T * chances * (1 - chances)) @ inputs + np.eye(2), inputs.T @ (right - chances))
    return line.astype(np.float32)


def _exported(network: _Network, rarity: Table, calibration: np.ndarray) -> Weights:
    """The scaling is folded into the layers, and the constant term becomes a hidden unit that is always on."""
    with torch.no_grad():
        hidden, direct = network.hidden.weight / network.scale, network.direct.weight[0] / network.scale
        layers = (
            torch.cat([hidden, torch.zeros(1, len(COLUMNS))]),
            torch.cat([network.hidden.bias - hidden @ network.mean, torch.ones(1)]),
            torch.cat([network.output.weight[0], network.direct.bias - direct @ network.mean]),
            direct,
        )
    first, bias, output, straight = (layer.numpy() for layer in layers)
    return Weights(rarity, first, bias, output, straight, calibration)
