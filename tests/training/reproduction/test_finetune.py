"""On tiny random models that have the real tokenizers."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from transformers import BertConfig, BertModel, GPT2Config, GPT2Model

from citelsp.errors import CitelspError
from citelsp.predict import base_model
from citelsp.predict.choice import ModelChoice
from citelsp.predict.model_file import load_model
from citelsp.predict.paper.methods import BIAS, load_reader
from training.loop import load_checkpoint
from training.reproduction import finetune as loop
from training.reproduction import labels, s2orc
from training.reproduction.__main__ import main
from training.reproduction.presets import PRESETS
from training.reproduction.tasks import NextToken

PARAGRAPHS = [f"the ferns [cit] grow in plot {number}. we count them in plot {number}." for number in range(16)]


@pytest.fixture(scope="module")
def bases(tmp_path_factory):
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 1}
    models = {
        "gm": GPT2Model(GPT2Config(initializer_range=0.1, **sizes)),
        "ner": BertModel(BertConfig(vocab_size=28996, intermediate_size=64, **sizes)),
    }
    folders = {}
    for task, model in models.items():
        folders[task] = tmp_path_factory.mktemp(task)
        model.save_pretrained(folders[task])
        shutil.copy(base_model.fetch_base_model(PRESETS[task, "lora"].base).tokenizer, folders[task])
    return folders


@pytest.fixture
def data(tmp_path):
    s2orc.write_paragraphs(PARAGRAPHS, tmp_path / "set.csv")
    return tmp_path / "set.csv"


def same_weights(one, other):
    first, second = load_checkpoint(one)["weights"], load_checkpoint(other)["weights"]
    return all(torch.allclose(first[name], second[name], atol=1e-7) for name in first)


@pytest.mark.parametrize(("task", "preset"), [("gm", "lora"), ("ner", "lora"), ("gm", "full"), ("ner", "full")])
def test_what_is_learnt_reaches_the_product(task, preset, bases, data, tmp_path, monkeypatch):
    files = base_model.BaseFiles(
        *(bases[task] / name for name in ("config.json", "tokenizer.json", "model.safetensors"))
    )
    monkeypatch.setattr(base_model, "cached_base_model", lambda name: files)
    monkeypatch.setitem(PRESETS, (task, preset), replace(PRESETS[task, preset], warmup_steps=0))
    epochs = 6 if preset == "lora" else 3
    settings = f"--preset {preset} --epochs {epochs} --batch-size 4 --learning-rate 0.005".split()
    run, model = str(tmp_path / "run"), tmp_path / "model.safetensors"
    assert main(["finetune", task, str(data), "--out", run, "--base", str(bases[task]), *settings]) == 0
    assert main(["export", run, "--out", str(model), *["--held-out", str(data)] * (task == "gm")]) == 0
    reader = load_reader(ModelChoice(f"{task}-s2orc", model, "cpu"))
    cited, uncited = reader.read(["The ferns grow in plot 3.", "We count them in plot 3."])
    assert (cited.cite, cited.word) == (True, 1)
    assert cited.confidence > uncited.confidence
    assert (BIAS in load_model(model)[0].thresholds) == (task == "gm")


def test_an_interrupted_run_resumes_to_the_same_weights(bases, tmp_path, monkeypatch):
    recipe = replace(PRESETS["gm", "lora"], base=str(bases["gm"]), batch_size=8)
    loop.finetune(PARAGRAPHS, recipe, tmp_path / "whole")
    pad, calls = loop._pad, []

    def interrupt_the_third(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return pad(*arguments)

    monkeypatch.setattr(loop, "_pad", interrupt_the_third)
    with pytest.raises(KeyboardInterrupt):
        loop.finetune(PARAGRAPHS, recipe, tmp_path / "broken", save_every=2)
    assert not same_weights(tmp_path / "whole", tmp_path / "broken")
    loop.finetune(PARAGRAPHS, recipe, tmp_path / "broken")
    assert len(calls) == 5
    assert same_weights(tmp_path / "whole", tmp_path / "broken")

    with pytest.raises(CitelspError, match="other data or settings"):
        loop.finetune(PARAGRAPHS, replace(recipe, seed=1), tmp_path / "whole")


def test_the_sampled_softmax_estimates_the_whole_one(bases):
    losses = []
    for common_tokens in (0, 4096):
        task = NextToken(replace(PRESETS["gm", "lora"], base=str(bases["gm"]), common_tokens=common_tokens))
        losses.append(task(*loop._pad(task.encode(labels.sentences(PARAGRAPHS[:2])), torch.device("cpu"))).item())
    assert losses[1] == pytest.approx(losses[0], rel=0.01)


def test_two_processes_share_the_batches_and_their_gradients(bases, data, tmp_path):
    def arguments(run):
        return ["finetune", "gm", str(data), "--out", str(tmp_path / run), f"--base={bases['gm']}", "--batch-size=16"]

    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--local-addr=127.0.0.1"]
    rendezvous = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    subprocess.run(
        [*torchrun, *rendezvous, "-m", "training.reproduction", *arguments("two")],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"GLOO_SOCKET_IFNAME": loopback, "CUDA_VISIBLE_DEVICES": ""},
        check=True,
        timeout=300,
    )
    assert load_checkpoint(tmp_path / "two")["step"] == 1
    assert main([*arguments("first batch"), "--max-steps=1"]) == 0
    assert not same_weights(tmp_path / "two", tmp_path / "first batch")
