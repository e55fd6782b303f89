from dataclasses import replace

import pytest

from citelsp.errors import CitelspError
from citelsp.predict.choice import ModelChoice
from citelsp.predict.model import ARCHITECTURES
from citelsp.predict.model_file import ModelInfo, save_model
from citelsp.predict.predictor import Predictor
from citelsp.predict.results import Prediction
from citelsp.prose.paragraph import lone_sentence

INFO = ModelInfo("default", "", "", 0)


def predictor_of(folder, architecture):
    save_model(folder / "m.safetensors", replace(INFO, architecture=architecture), {})
    return Predictor(ModelChoice(model=folder / "m.safetensors"))


class AtTheEnd:
    def __init__(self, choice):
        pass

    def predict(self, sentences, wanted, read, background):
        return [Prediction(sentences[index].text.count(" "), 0.9, True) for index in wanted]


def test_the_architecture_that_a_file_names_chooses_the_model(tmp_path, monkeypatch):
    monkeypatch.setitem(ARCHITECTURES, "at-the-end", AtTheEnd)
    assert predictor_of(tmp_path, "at-the-end").predict([lone_sentence("Rye is hardy.")], [0])[0].word == 2


def test_an_unknown_architecture_asks_for_an_upgrade(tmp_path):
    with pytest.raises(CitelspError, match="'later'; upgrade citelsp"):
        predictor_of(tmp_path, "later").read(["Rye is hardy."])
