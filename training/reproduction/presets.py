"""The settings of a fine-tuning run."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Recipe:
    task: Literal["gm", "ner"]
    base: str
    epochs: int
    learning_rate: float
    batch_size: int
    max_tokens: int
    unit: Literal["paragraph", "sentence"]
    #: The rank of the adapters; 0 tunes every weight.
    rank: int = 0
    #: How many of the top layers get adapters.
    layers: int = 12
    #: How much more a citation counts in the loss than any other token.
    citation_weight: float = 1.0
    #: The tokens that always take part in a sampled softmax; 0 uses the whole vocabulary.
    common_tokens: int = 0
    #: Whether to drop uncited examples until they are as few as the cited ones.
    balance: bool = False
    #: The last share of the steps, over which the learning rate falls to zero.
    decay_share: float = 1.0
    warmup_steps: int = 0
    seed: int = 0


PRESETS = {
    ("gm", "full"): Recipe("gm", "lysandre/arxiv-nlp", 2, 5e-4, 2, 768, "paragraph", warmup_steps=100, seed=42),
    ("ner", "full"): Recipe("ner", "google-bert/bert-base-cased", 8, 5e-5, 8, 512, "sentence"),
    ("gm", "lora"): Recipe(
        "gm",
        "openai-community/gpt2",
        epochs=1,
        learning_rate=1e-3,
        batch_size=32,
        max_tokens=128,
        unit="sentence",
        rank=16,
        layers=8,
        citation_weight=10.0,
        common_tokens=4096,
        decay_share=0.4,
        warmup_steps=20,
    ),
    ("ner", "lora"): Recipe(
        "ner",
        "google-bert/bert-base-cased",
        epochs=1,
        learning_rate=1e-3,
        batch_size=16,
        max_tokens=128,
        unit="sentence",
        rank=16,
        layers=6,
        citation_weight=2.0,
        balance=True,
        decay_share=0.4,
        warmup_steps=20,
    ),
}
