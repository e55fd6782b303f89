"""The default model's steps, end to end on a few invented papers."""

import math
import random
from dataclasses import replace

import pytest
import torch

from citelsp.errors import CitelspError
from citelsp.formats.latex import LATEX
from citelsp.predict.base_model import PYTHIA, fetch_base_model
from citelsp.predict.choice import ModelChoice
from citelsp.predict.default.phrases import Phrases
from citelsp.predict.default.reader import DefaultReader
from citelsp.predict.default.tokens import Encoder, tokens_of, words_of
from citelsp.predict.model_file import in_floats, load_model
from citelsp.predict.predictor import Predictor
from training.corpora.papers import Paper, write_paper
from training.default import finishing
from training.default.choosing import choose, read_chosen
from training.default.context_training import train_context
from training.default.examples import Example, build_dataset, in_the_singular, read_examples
from training.default.phrase_training import train_phrases, trained_phrases
from training.default.tuning import ADAPTERS, Recipe, Task, going_on_from, tune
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


@pytest.mark.parametrize("recipe", [Recipe(), replace(ADAPTERS, layers=2, rank=2)], ids=["compact", "adapters"])
def test_a_new_model_learns_and_the_product_runs_it_as_it_was_trained(folder, tmp_path, monkeypatch, recipe):
    recipe, model = replace(recipe, batch_size=8, learning_rate=4e-3), tmp_path / "new.safetensors"
    tune(read_examples(folder / "dataset" / "train.txt"), recipe, run := tmp_path / "run")
    with pytest.raises(CitelspError, match="--context-from"):
        finishing.finish(run, folder / "papers", folder / "dataset", model, 100, seed=0)
    monkeypatch.setattr(finishing, "FEWEST_CITED", 1)
    monkeypatch.setattr(finishing, "train_context", lambda table, seed: train_context(table, seed, steps=40))
    finishing.finish(run, folder / "papers", folder / "dataset", model, 100, seed=0)

    sentences = LATEX.parse("Growers of wheat use Tillage each spring. " + UNCITED % ("wheat", 3)).sentences
    claim, own = Predictor(ModelChoice(model=model), cache=False).predict(sentences, [0, 1])
    assert claim.word == 4
    assert claim.confidence > 0.5 > own.confidence

    task, texts = Task(recipe), ["An unlike sentence, on stars.", "Rye."]
    task.load_state_dict(load_checkpoint(run)["weights"], strict=False)
    readings = DefaultReader.load(ModelChoice(model=model, device="cpu"), precision="float32").read(texts)
    encoder = Encoder(fetch_base_model(recipe.base).tokenizer.read_bytes())
    for encoded, reading in zip(encoder.encode(texts), readings, strict=True):
        logits = task.head(task.states(torch.tensor([encoded.ids])), words_of([encoded], torch.device("cpu")))
        assert reading.confidence == pytest.approx(logits.cited.sigmoid().item(), abs=0.005)


def test_the_phrase_model_learns_where_to_cite_and_ignores_padding(folder):
    train_phrases(folder / "papers", folder / "phrases", PYTHIA, most_cited=50, seed=0, batch_size=4)
    assert sum(bool(example.places) for example in read_chosen(folder / "phrases")) == 50
    arrays, cpu = trained_phrases(folder / "phrases"), torch.device("cpu")
    model = Phrases(50304, len(arrays["phrases.table"]))
    model.load_state_dict({name: torch.from_numpy(in_floats(arrays, f"phrases.{name}")) for name in model.state_dict()})
    texts = ["Growers of wheat use Tillage each spring.", UNCITED % ("wheat", 3), "A much longer one " * 9]
    batch = Encoder(fetch_base_model(PYTHIA).tokenizer.read_bytes()).encode(texts)
    cited, best = model(tokens_of(batch, cpu), words_of(batch, cpu))
    assert cited[0] > 0 > cited[1]
    assert best[0].argmax() == 4
    cited_alone, best_alone = model(tokens_of(batch[:1], cpu), words_of(batch[:1], cpu))
    assert torch.allclose(cited_alone, cited[:1], atol=1e-4)
    assert torch.allclose(best_alone[0], best[0, :7], atol=1e-4)


def test_hard_uncited_sentences_are_chosen_more_often_and_the_offsets_undo_that():
    examples = [Example("cited", (0,))] * 2000 + [Example("easy", ())] * 9000 + [Example("hard", ())] * 1000
    chosen = choose(examples, [0.9] * 2000 + [0.05] * 9000 + [0.5] * 1000, most_cited=500, seed=0)
    easy, hard = ([one for one in chosen if one.text == text] for text in ("easy", "hard"))
    assert len(hard) / 1000 > 5 * len(easy) / 9000
    assert [sum(math.exp(one.offset) for one in kind) for kind in (easy, hard)] == pytest.approx([450, 50], rel=0.2)


def test_some_papers_are_put_in_the_singular():
    assert in_the_singular("We are sure that our wells, as we were told, suit us.") == (
        "I am sure that my wells, as I was told, suit me."
    )


def test_a_lab_goes_on_from_the_shipped_model(folder):
    shipped, model = ModelChoice().model_path, folder / "lab.safetensors"
    recipe = replace(going_on_from(shipped), batch_size=8)
    tune(read_examples(folder / "dataset" / "train.txt"), recipe, folder / "lab", start_from=shipped, max_steps=6)
    finishing.finish_with_context_of(folder / "lab", shipped, model)
    before, after = (
        Predictor(ModelChoice(model=path), cache=False).read(["Growers of rye use Tillage each spring."])[0].confidence
        for path in (shipped, model)
    )
    assert before < after < before + 0.4
    assert (load_model(model)[1]["phrases.table"] == load_model(shipped)[1]["phrases.table"]).all()
