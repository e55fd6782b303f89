import numpy as np
import pytest
from safetensors.numpy import save_file

from citelsp.errors import CitelspError
from citelsp.suggest.weights import load_weights


def test_weights_survive_saving(tmp_path):
    shipped = load_weights()
    shipped.save(tmp_path / "copy")
    copy = load_weights(tmp_path / "copy")
    assert np.array_equal(copy.hidden, shipped.hidden)
    assert np.array_equal(copy.rarity.of(shipped.rarity.ids), shipped.rarity.values)


def test_another_version_is_refused(tmp_path):
    save_file({"hidden": np.zeros(1)}, tmp_path / "old", {"format": '{"version": 0}'})
    with pytest.raises(CitelspError, match="another version"):
        load_weights(tmp_path / "old")


def test_a_damaged_file_is_a_clear_error(tmp_path):
    (tmp_path / "cut").write_bytes(b"cut short")
    with pytest.raises(CitelspError, match="reinstall"):
        load_weights(tmp_path / "cut")
