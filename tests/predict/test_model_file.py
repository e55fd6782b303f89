import pickle
from dataclasses import replace

import numpy as np
import pytest

from citelsp.errors import CitelspError
from citelsp.predict.choice import WEIGHTS
from citelsp.predict.model_file import FORMAT_VERSION, ModelInfo, load_model, save_model

INFO = ModelInfo("default", "some/base", "abc", 2, {"medium": 0.5}, {"seed": 1})


def test_a_model_file_keeps_its_description_and_arrays(tmp_path):
    save_model(tmp_path / "m.safetensors", INFO, {"head.a": np.eye(2)[::-1], "other": np.ones(1)})
    info, arrays = load_model(tmp_path / "m.safetensors", "default", prefix="head.")
    assert info == INFO
    assert {name: array.tolist() for name, array in arrays.items()} == {"a": [[0, 1], [1, 0]]}


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: None, "there is no model file"),
        (lambda path: path.write_bytes(pickle.dumps({})), "not a citelsp model file"),
        (lambda path: save_model(path, replace(INFO, format_version=FORMAT_VERSION + 1), {}), "upgrade citelsp"),
        (lambda path: save_model(path, replace(INFO, method="gm-s2orc"), {}), "trained for the method gm-s2orc"),
    ],
)
def test_a_wrong_file_is_named_for_what_it_is(tmp_path, write, message):
    write(tmp_path / "m.safetensors")
    with pytest.raises(CitelspError, match=message):
        load_model(tmp_path / "m.safetensors", "default")


def test_the_shipped_files_are_small_and_say_how_they_were_made():
    files = {path.stem: path for path in WEIGHTS.glob("*.safetensors")}
    assert set(files) == {"default", "gm-s2orc", "ner-s2orc"}
    assert sum(path.stat().st_size for path in files.values()) <= 35e6
    assert all(load_model(path, method)[0].recipe for method, path in files.items())
