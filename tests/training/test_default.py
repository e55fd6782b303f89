"""The default model's steps, end to end on a few invented papers."""

import random

import pytest
import torch

from citelsp.errors import CitelspError
from citelsp.formats.latex import LATEX
from citelsp.predict.base_model import GPT2, fetch_base_model
from citelsp.predict.choice import ModelChoice
from citelsp.predict.default.phrases import Phrases
from citelsp.predict.default.reader import DefaultReader
from citelsp.predict.default.tokens import Encoder, tokens_of, words_of
from citelsp.predict.model_file import load_model
from citelsp.predict.predictor import Predictor
from training.corpora.papers import Paper, write_paper
from training.default import finishing
from training.default.context_training import train_context
from training.default.examples import build_dataset, read_examples
from training.default.phrase_training import train_phrases, trained_phrases
from training.default.tuning import Recipe, Task, tune
from training.loop import load_checkpoint

CROPS = ["rye", "oats", "millet", "barley", "maize", "sorghum"]
CITED, UNCITED = r"Growers of %s use Tillage~\cite{a} each spring.", "Our plot of %s was dry in week %d."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("training"), random.Random(0)
    for number in range(30):
        source = " ".join(f"{CITED % crop} {UNCITED % (crop, chance.randrange(50))}" for crop in CROPS)
        write_paper(folder / "papers", Paper(f"paper {number}", "farming", LATEX.parse(source).sentences))
    build_dataset(folder / "papers", folder / "dataset", pairs=120, seed=0)
    return folder


def test_a_new_model_learns_and_the_product_runs_it_as_it_was_trained(folder, monkeypatch):
    recipe, model = Recipe(layers=2, rank=2, batch_size=8, learning_rate=4e-3), folder / "new.safetensors"
    tune(read_examples(folder / "dataset" / "train.txt"), recipe, folder / "run")
    with pytest.raises(CitelspError, match="--context-from"):
        finishing.finish(folder / "run", folder / "papers", folder / "dataset", model, 100, seed=0)
    monkeypatch.setattr(finishing, "FEWEST_CITED", 1)
    monkeypatch.setattr(finishing, "train_context", lambda table, seed: train_context(table, seed, steps=40))
    finishing.finish(folder / "run", folder / "papers", folder / "dataset", model, 100, seed=0)

    sentences = LATEX.parse("Growers of wheat use Tillage each spring. " + UNCITED % ("wheat", 3)).sentences
    claim, own = Predictor(ModelChoice(model=model), cache=False).predict(sentences, [0, 1])
    assert claim.word == 4
    assert claim.confidence > 0.5 > own.confidence

    task, texts = Task(recipe), ["An unlike sentence, on stars.", "Rye."]
    task.load_state_dict(load_checkpoint(folder / "run")["weights"], strict=False)
    readings = DefaultReader.load(ModelChoice(model=model, device="cpu"), precision="float32").read(texts)
    for encoded, reading in zip(Encoder(fetch_base_model(GPT2).tokenizer).encode(texts), readings, strict=True):
        logits = task.head(task.states(torch.tensor([encoded.ids])), words_of([encoded], torch.device("cpu")))
        assert reading.confidence == pytest.approx(logits.cited.sigmoid().item(), abs=0.005)


def test_the_phrase_model_learns_where_to_cite_and_ignores_padding(folder):
    train_phrases(folder / "papers", folder / "phrases", seed=0, batch_size=4)
    model, cpu = Phrases(), torch.device("cpu")
    arrays = trained_phrases(folder / "phrases")
    model.load_state_dict({name.removeprefix("phrases."): torch.from_numpy(array) for name, array in arrays.items()})
    texts = ["Growers of wheat use Tillage each spring.", UNCITED % ("wheat", 3), "A much longer one " * 9]
    batch = Encoder(fetch_base_model(GPT2).tokenizer).encode(texts)
    cited, best = model(tokens_of(batch, cpu), words_of(batch, cpu))
    assert cited[0] > 0 > cited[1]
    assert best[0].argmax() == 4
    cited_alone, best_alone = model(tokens_of(batch[:1], cpu), words_of(batch[:1], cpu))
    assert torch.allclose(cited_alone, cited[:1], atol=1e-4)
    assert torch.allclose(best_alone[0], best[0, :7], atol=1e-4)


def test_a_lab_goes_on_from_the_shipped_model(folder):
    shipped, model = ModelChoice().model_path, folder / "lab.safetensors"
    recipe = Recipe(**load_model(shipped)[0].recipe["recipe"] | {"batch_size": 8, "learning_rate": 2e-4})
    tune(read_examples(folder / "dataset" / "train.txt"), recipe, folder / "lab", start_from=shipped, max_steps=6)
    finishing.finish_with_context_of(folder / "lab", shipped, model)
    before, after = (
        Predictor(ModelChoice(model=path), cache=False).read(["Growers of rye use Tillage each spring."])[0].confidence
        for path in (shipped, model)
    )
    assert before < after < before + 0.4
    assert (load_model(model)[1]["phrases.table"] == load_model(shipped)[1]["phrases.table"]).all()
