"""A model that a user trained with release 0.1 (model files 1) reads as it did then."""

import numpy as np
import pytest

from citelsp.formats.latex import LATEX
from citelsp.predict.choice import ModelChoice
from citelsp.predict.model_file import ModelInfo, save_model
from citelsp.predict.predictor import Predictor

BASE_HASH = "bc80e5e55c621cf948b1d48c1159cdc7b42327457d645078ca992b10ea253f9d"
SOURCE = r"""\section{Methods}
Rye is hardy~\cite{a}. These crops are sown with Tillage in autumn. We used Tillage on every plot.

Previous studies found that oats need more water."""
LSTM = {"weight_ih_l0": (1024, 256), "weight_hh_l0": (1024, 256), "bias_ih_l0": (1024,), "bias_hh_l0": (1024,)}
LAYERS = {
    "context.cited.0": (96, 103),
    "context.cited.2": (1, 96),
    "context.place.0": (32, 18),
    "context.place.2": (1, 32),
    "head.cited": (1, 32),
    "head.gist": (32, 512),
    "head.narrow": (256, 768),
    "head.word": (128, 512),
    "head.word_logits": (2, 128),
    "phrases.best": (1, 48),
    "phrases.cited": (1, 108),
    "phrases.far": (48, 48, 3),
    "phrases.near": (48, 13, 5),
    "phrases.sentence": (48, 96),
    "phrases.word": (48, 96),
}
SHAPES = {
    **{f"{name}.weight": shape for name, shape in LAYERS.items()},
    **{f"{name}.bias": shape[:1] for name, shape in LAYERS.items()},
    **{f"head.{way}.{name}": shape for way in ("backwards", "forwards") for name, shape in LSTM.items()},
    "h.0.mlp.c_proj.down": (3072, 2),
    "h.0.mlp.c_proj.up": (2, 768),
    "head.mean": (768,),
    "phrases.table": (312396, 12),
}


def test_it_gives_what_the_release_gave(tmp_path):
    numbers = np.random.RandomState(0)  # this generator's stream never changes
    arrays = {name: (numbers.randint(-9, 10, shape, np.int8) / np.float16(60)) for name, shape in SHAPES.items()}
    thresholds = {"balanced": 0.5, "also": 0.9, "low": 0.6, "medium": 0.4, "high": 0.2}
    info = ModelInfo("default", "openai-community/gpt2", BASE_HASH, 3, thresholds)
    save_model(tmp_path / "ours.safetensors", info, arrays | {"head.spread": np.ones(768, np.float16)})
    predictor = Predictor(ModelChoice(model=tmp_path / "ours.safetensors", device="cpu"), cache=False)
    predictions = predictor.predict(LATEX.parse(SOURCE).sentences, [1, 2, 3])
    # As commit 41b79c6 printed them. Processors round differently.
    assert [one.confidence for one in predictions] == pytest.approx([0.293, 0.495, 0.274], abs=0.03)
