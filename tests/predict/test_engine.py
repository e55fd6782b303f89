"""Needs only torch, transformers and safetensors, and no download, so that it runs on a bare GPU machine."""

import random

import pytest
import torch
from transformers import GPT2Config, GPT2Model

from citelsp.errors import CitelspError
from citelsp.predict.devices import resolve_device
from citelsp.predict.engine import Engine

WINDOW, VOCABULARY = 64, 200
CPU = torch.device("cpu")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
FORMATS = [
    ("cpu", "float32", 1e-4),
    ("cpu", "bfloat16", 0.02),
    ("cpu", "int8", 0.05),
    pytest.param("cuda", "float16", 0.01, marks=needs_gpu),
]


@pytest.fixture(scope="module")
def reference():
    torch.manual_seed(0)
    shape = {"n_layer": 2, "n_embd": 128, "n_head": 2, "n_positions": WINDOW, "vocab_size": VOCABULARY}
    model = GPT2Model(GPT2Config(**shape, initializer_range=0.08, bos_token_id=0, eos_token_id=0))
    for name, parameter in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(parameter, std=0.1)
    return model.eval().requires_grad_(False)


def tokens(length, seed=0):
    return random.Random(seed).choices(range(VOCABULARY), k=length)


def error(actual, expected):
    return float((actual.cpu() - expected.cpu()).norm() / expected.norm())


@pytest.mark.parametrize(("device", "precision", "tolerance"), FORMATS)
def test_a_batch_agrees_with_transformers(reference, device, precision, tolerance):
    engine = Engine(reference.state_dict(), torch.device(device), precision)
    sequences = [tokens(length, seed=length) for length in (5, 1, 40, 17, WINDOW)]
    for sequence, states in zip(sequences, engine.states(sequences), strict=True):
        expected = reference(torch.tensor([sequence])).last_hidden_state[0]
        assert error(engine.model.final_norm(states), expected) < tolerance


@pytest.mark.parametrize(("device", "precision", "tolerance"), FORMATS)
def test_cached_uncached_and_batched_agree_under_random_edits(reference, device, precision, tolerance):
    chance, device = random.Random(1), torch.device(device)
    cached = Engine(reference.state_dict(), device, precision, cache_bytes=400_000)
    uncached = Engine(reference.state_dict(), device, precision, cache_bytes=0)
    drafts, versions, results = [tokens(20, seed) for seed in range(3)], [], []
    for _ in range(120):
        draft = chance.choice(drafts)
        start = chance.randint(1, len(draft))
        draft[start : start + chance.randint(0, 3)] = tokens(chance.randint(0, 6), chance.random())
        versions.append(list(draft))
        results += cached.states([draft], typing=True)
        assert error(results[-1], uncached.states([draft], typing=True)[0]) < tolerance
        assert cached.cache.currsize <= 400_000
    assert cached.tokens_computed < 0.8 * uncached.tokens_computed
    assert max(map(len, versions)) > WINDOW
    assert max(map(error, results, uncached.states(versions))) < tolerance


@pytest.mark.parametrize("first_read_while_typing", [True, False])
def test_an_edit_computes_only_the_tokens_from_the_first_change(reference, first_read_while_typing):
    engine, sentence = Engine(reference.state_dict(), CPU), tokens(40)

    def cost(sequence, typing=True):
        before = engine.tokens_computed
        engine.states([sequence], typing=typing)
        return engine.tokens_computed - before

    assert cost(sentence, first_read_while_typing) == 40
    assert cost([*sentence, 1, 2]) == 2
    assert cost(sentence[:30]) == 0
    assert cost([*sentence[:35], (sentence[35] + 1) % VOCABULARY, *sentence[36:]]) == 5


def test_a_sequence_past_the_window_has_a_state_for_every_token(reference):
    engine, sequence = Engine(reference.state_dict(), CPU, "float32"), tokens(3 * WINDOW + 5)
    whole, beginning = engine.states([sequence, sequence[: WINDOW + 9]])
    assert len(whole) == len(sequence)
    assert error(whole[: len(beginning)], beginning) < 1e-4


def with_little_memory(engine, most_tokens):
    forward = engine.model.forward

    def limited(sequences, *arguments, **options):
        if sum(map(len, sequences)) > most_tokens:
            raise torch.OutOfMemoryError
        return forward(sequences, *arguments, **options)

    engine.model.forward = limited
    return engine


def test_batches_shrink_when_memory_runs_out(reference):
    sequences = [tokens(20, seed) for seed in range(12)]
    roomy, cramped = (Engine(reference.state_dict(), CPU, "float32") for _ in range(2))
    assert max(map(error, with_little_memory(cramped, 50).states(sequences), roomy.states(sequences))) < 1e-4
    with pytest.raises(CitelspError, match="too little free memory"):
        with_little_memory(cramped, 5).states(sequences)


@pytest.mark.parametrize("name", ["cuda:99", "tpu", "cuda:x"])
def test_an_absent_device_is_an_error(name):
    with pytest.raises(CitelspError, match=name):
        resolve_device(name)


@pytest.mark.parametrize(
    ("fault", "free", "chosen"), [("no kernel image", 9e9, "cpu"), ("", 1e6, "cpu"), ("", 9e9, "cuda")]
)
def test_auto_passes_over_a_gpu_that_cannot_be_used(monkeypatch, fault, free, chosen):
    def ones(*shape, **options):
        if fault:
            raise RuntimeError(fault)
        return torch.zeros(shape)

    answers = {"is_available": True, "device_count": 1, "mem_get_info": (free, 9e9), "memory_reserved": 0}
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda answer=answer: answer)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch, "ones", ones)
    assert resolve_device("auto").type == chosen
    assert resolve_device("cuda").type == "cuda"


@needs_gpu
def test_auto_takes_the_gpu_and_keeps_its_keys_there(reference):
    engine = Engine(reference.state_dict(), resolve_device("auto"))
    engine.states([tokens(9)], typing=True)
    assert engine.precision == "float16"
    assert engine.cache.longest(tuple(tokens(9))).keys_values.is_cuda
