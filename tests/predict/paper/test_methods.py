"""The three methods, on the real base models and the shipped weights."""

import huggingface_hub
import numpy as np
import pytest
import torch
from tokenizers import Tokenizer

from benchmarks.paper_algorithm import load_paper_algorithm
from citelsp.errors import CitelspError
from citelsp.predict.base_model import GPT2, fetch_base_model
from citelsp.predict.choice import WEIGHTS, ModelChoice
from citelsp.predict.model_file import load_model, save_model
from citelsp.predict.paper import methods
from citelsp.predict.paper.pieces import split_pieces
from citelsp.predict.paper.placeholder import Outlook, decide
from citelsp.predict.paper.tagger import encode_words

CITED = "Support vector machines (SVMs), long popular, have been widely used for text classification."
UNCITED = "Table 2 lists our results."


def load(method, **settings):
    return methods.load_reader(ModelChoice(method, device="cpu", **settings))


@pytest.fixture(scope="module")
def gm():
    return load("gm-s2orc")


@pytest.fixture(scope="module")
def ner():
    return load("ner-s2orc")


def assert_same(found, expected):
    for one, other in zip(found, expected, strict=True):
        assert (one.word, one.cite) == (other.word, other.cite)
        assert [place.word for place in one.places] == [place.word for place in other.places]
        assert one.confidence == pytest.approx(other.confidence, rel=2e-3)


def test_one_pass_predicts_the_same_as_running_anew_for_each_prefix(gm):
    texts = [CITED, UNCITED]
    expected = load_paper_algorithm()(texts)
    assert len(expected[0].places) > 1
    assert not expected[1].cite
    assert_same(gm.read(texts), expected)


def test_typing_computes_only_the_new_tokens_and_reads_the_same(gm):
    gm.read(["Kalman filters are common in"], typing=True)
    before = gm.tokens_computed
    typed = gm.read(["Kalman filters are common in tracking."], typing=True)
    assert gm.tokens_computed - before == 2
    assert_same(typed, gm.read(["Kalman filters are common in tracking."]))


@pytest.mark.parametrize("method", ["gm", "ner"])
def test_the_shipped_models_tell_a_claim_from_a_signpost_whatever_the_case(method, request):
    reader = request.getfixturevalue(method)
    cited, uncited, shouted = reader.read([CITED, UNCITED, CITED.upper()])
    assert cited.cite
    assert not uncited.cite
    assert_same([shouted], [cited])


@pytest.mark.parametrize("method", ["gm", "ner"])
def test_odd_text_is_read(method, request):
    reader = request.getfixturevalue(method)
    texts = ["...", ")", "\u200b \ud83d x", "<|endoftext|> [SEP] 雨"]
    assert all(reading.word < len(text.split()) for reading, text in zip(reader.read(texts), texts, strict=True))
    assert reader.read([]) == []


def test_a_place_before_a_comma_ends_a_piece():
    assert [tuple(piece) for piece in split_pieces(["a", "(b),", "c."])] == [
        ("a", 0, True),
        (" (b", 1, True),
        (")", 1, True),
        (",", 1, False),
        (" c", 2, True),
        (".", 2, False),
    ]


def test_rank_decides_before_probability():
    third, second = Outlook(0, -1.0, [0.2, 0.1, -3.0]), Outlook(1, -2.0, [2.0, -1.0, -2.0])
    assert [place.word for place in decide([third, second], 3, 0.0).places] == [1, 0]
    assert [place.word for place in decide([third, second], 2, 0.0).places] == [1]
    assert decide([third, second], 1, 0.0)[:3] == (0, pytest.approx(0.269, abs=1e-3), False)
    assert decide([third, second], 1, 1.0)[:3] == (0, 0.5, True)


def test_a_sentence_longer_than_berts_window_is_cut_between_words():
    files = fetch_base_model(load_model(WEIGHTS / "ner-s2orc.safetensors")[0].base_model)
    windows = encode_words(Tokenizer.from_file(str(files.tokenizer)), ["phylogeography"] * 400 + ["-" * 900])
    assert max(len(window.tokens) for window in windows) <= 512
    assert sum(len(window.places) for window in windows) == 401


@pytest.fixture(scope="module")
def stand_in():
    def refuse(*_):
        raise OSError("refused")

    fetch_base_model(GPT2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(huggingface_hub, "hf_hub_download", refuse)
        patch.setattr(methods, "ARXIV_NLP", "nobody/nothing")
        return load("gm-arxiv")


def test_without_arxiv_nlp_the_results_are_marked_as_a_stand_ins(stand_in):
    assert "stand-in" in stand_in.notice


def test_a_bracket_counts_only_if_a_citation_follows_and_that_continues_from_the_cache(stand_in):
    # Stock GPT-2 cites when it has been shown how.
    shown = "Bees see blue (Ito, 1990). Ants see red (Ito, 1991). Flies see green"
    assert 12 in [place.word for place in stand_in.read([shown])[0].places]
    acronym = "It was built by the National Aeronautics and Space Administration"
    before = stand_in.tokens_computed
    [reading] = stand_in.read([acronym])
    length = len(stand_in.model.encode(acronym).tokens)
    assert (reading.cite, reading.word) == (False, 9)
    assert length < stand_in.tokens_computed - before < 2 * length


def test_arxiv_nlp_is_used_where_it_can_be_had(monkeypatch):
    monkeypatch.setattr(methods, "ARXIV_NLP", GPT2)
    reader = load("gm-arxiv")
    assert reader.notice is None
    assert reader.read(["Rain falls."])[0].confidence > 0


@pytest.mark.parametrize(
    "arrays",
    [
        {"h.40.mlp.c_fc.down": np.ones((768, 1)), "h.40.mlp.c_fc.up": np.ones((1, 3072))},
        {"h.0.mlp.c_fc.down": np.ones((5, 1)), "h.0.mlp.c_fc.up": np.ones((1, 5))},
        {"ln_f.weight": np.ones(3)},
    ],
)
def test_weights_that_do_not_fit_are_refused(tmp_path, arrays):
    with pytest.raises(CitelspError, match="do not fit"):
        methods.tuned({"h.0.mlp.c_fc.weight": torch.ones(768, 3072), "ln_f.weight": torch.ones(768)}, arrays, tmp_path)


def test_a_file_for_another_method_is_refused(tmp_path):
    save_model(tmp_path / "gm.safetensors", *load_model(WEIGHTS / "gm-s2orc.safetensors"))
    with pytest.raises(CitelspError, match="trained for the method gm-s2orc"):
        load("ner-s2orc", model=tmp_path / "gm.safetensors")
    with pytest.raises(CitelspError, match="takes no model file"):
        load("gm-arxiv", model=tmp_path / "gm.safetensors")
