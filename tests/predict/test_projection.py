import pytest
import torch

from citelsp.predict.projection import avx2_projection, projection, vnni_projection

pytestmark = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="8 bits are used only with AVX2")
both = pytest.mark.parametrize("make", [avx2_projection, vnni_projection])


def matrices():
    torch.manual_seed(0)
    return torch.randn(96, 48), torch.randn(48), torch.randn(20, 96)


@both
def test_small_and_large_rows_keep_their_precision_side_by_side(make):
    weight, bias, rows = matrices()
    rows *= torch.logspace(-2, 3, len(rows))[:, None]
    exact = rows @ weight
    assert ((make(weight, bias)(rows) - bias - exact).norm(dim=1) / exact.norm(dim=1)).max() < 0.03


@both
def test_a_row_does_not_depend_on_its_batch(make):
    weight, bias, rows = matrices()
    project = make(weight, bias)
    torch.testing.assert_close(project(rows[3:4]), project(rows)[3:4])


@both
@pytest.mark.parametrize("value", [-5.0, 0.0, 5.0])
def test_the_largest_products_do_not_overflow(make, value):
    result = make(torch.ones(64, 16), torch.zeros(16))(torch.full((2, 64), value))
    torch.testing.assert_close(result, torch.full((2, 16), 64 * value), rtol=0.01, atol=1e-6)


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-4), ("bfloat16", 0.3)])
@pytest.mark.parametrize("count", [1, 20])
def test_a_packed_matrix_gives_the_plain_product(precision, tolerance, count):
    weight, bias, rows = matrices()
    result = projection(weight, bias, torch.device("cpu"), precision)(rows[:count])
    torch.testing.assert_close(result, rows[:count] @ weight + bias, rtol=0, atol=tolerance)


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_without_torchs_private_operators_the_plain_product_stands_in(monkeypatch, precision):
    weight, bias, rows = matrices()
    for library in ("onednn", "mkldnn"):
        monkeypatch.setattr(torch.ops, library, object())
    monkeypatch.delattr(torch, "_int_mm")
    torch.testing.assert_close(projection(weight, bias, torch.device("cpu"), precision)(rows), rows @ weight + bias)
