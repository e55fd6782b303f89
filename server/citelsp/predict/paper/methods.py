"""Load one of the paper's three models."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor

from citelsp.errors import CitelspError
from citelsp.predict.adapters import with_adapters
from citelsp.predict.base_model import GPT2, base_for, fetch_base_model
from citelsp.predict.choice import ModelChoice
from citelsp.predict.devices import Precision, resolve_device
from citelsp.predict.model_file import Arrays, load_model
from citelsp.predict.paper.grammar import load_parser
from citelsp.predict.paper.heuristics import with_heuristics
from citelsp.predict.paper.language_model import LanguageModel
from citelsp.predict.paper.patterns import PatternReader
from citelsp.predict.paper.placeholder import PlaceholderReader
from citelsp.predict.paper.tagger import TagReader
from citelsp.predict.results import Progress, Reader
from citelsp.predict.transformer import load_weights

ARXIV_NLP = "lysandre/arxiv-nlp"
STAND_IN = f"stand-in: {ARXIV_NLP} cannot be had from the hub, so these results are stock GPT-2's, which rarely cites"
BIAS = "placeholder_bias"
_GPT2_LAYERS = 12


def load_reader(choice: ModelChoice, progress: Progress | None = None) -> Reader:
    if not choice.uses_heuristics:
        return _load_base_method(choice, progress)
    load_parser()  # if spaCy is missing, say so before a model is downloaded
    return with_heuristics(_load_base_method(choice, progress), choice.departures)


def _load_base_method(choice: ModelChoice, progress: Progress | None) -> Reader:
    if choice.w_gen < 1:
        raise CitelspError(f"w_gen must be at least 1, not {choice.w_gen}")
    device = resolve_device(choice.device)
    if choice.base_method == "gm-arxiv":
        if choice.model:
            raise CitelspError(f"the method gm-arxiv runs {ARXIV_NLP} as it is, and takes no model file")
        return _load_gm_arxiv(choice.w_gen, device, progress)
    assert choice.model_path is not None
    if choice.base_method == "gm-s2orc":
        return load_gm_s2orc(choice.model_path, choice.w_gen, device, progress)
    return _load_ner_s2orc(choice.model_path, device, progress)


def tuned(weights: Mapping[str, Tensor], arrays: Arrays, path: Path) -> dict[str, Tensor]:
    """The base weights with a file's adapters merged in, and its whole tensors in place of theirs."""
    whole = {name: torch.from_numpy(a).float() for name, a in arrays.items() if not name.endswith((".down", ".up"))}
    try:
        merged = with_adapters(weights, arrays) | whole
        fits = all(tensor.shape == weights[name].shape for name, tensor in merged.items())
    except (KeyError, RuntimeError):
        fits = False
    if not fits:
        raise CitelspError(f"the weights in {path} do not fit its base model")
    return merged


def load_gm_s2orc(path: Path, w_gen: int, device: torch.device, progress: Progress | None = None) -> PlaceholderReader:
    info, arrays = load_model(path, "gm-s2orc")
    files = base_for(info, progress)
    weights = tuned(load_weights(files.weights, info.layers), arrays, path)
    # The rule compares logits that are often close, and rounding would change a few predictions.
    precision: Precision | None = "float32" if device.type == "cpu" else None
    model = LanguageModel(weights, Tokenizer.from_file(str(files.tokenizer)), device, precision)
    return PlaceholderReader(model, w_gen, info.thresholds.get(BIAS, 0.0))


def _load_gm_arxiv(w_gen: int, device: torch.device, progress: Progress | None) -> PatternReader:
    if progress:
        progress(f"Loading {ARXIV_NLP}", None)
    notice = None
    if found := _fetch_arxiv_nlp():
        weights, tokenizer = found
    else:
        files, notice = fetch_base_model(GPT2, progress), STAND_IN
        weights, tokenizer = load_weights(files.weights, _GPT2_LAYERS), Tokenizer.from_file(str(files.tokenizer))
    return PatternReader(LanguageModel(weights, tokenizer, device, None), w_gen, notice)


def _fetch_arxiv_nlp() -> tuple[dict[str, Tensor], Tokenizer] | None:
    """Through transformers, which reads a model in any of the hub's formats, and runs no code of it."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        if not isinstance(try_to_load_from_cache(ARXIV_NLP, "config.json"), str):
            hf_hub_download(ARXIV_NLP, "config.json")  # fails sooner than transformers can be imported
        from transformers import GPT2Model, GPT2Tokenizer

        with quiet_transformers():
            weights = GPT2Model.from_pretrained(ARXIV_NLP).state_dict()
            return weights, GPT2Tokenizer.from_pretrained(ARXIV_NLP).backend_tokenizer
    except Exception:  # refused, offline or cut short, in whichever HTTP client the hub uses
        return None


def _load_ner_s2orc(path: Path, device: torch.device, progress: Progress | None) -> TagReader:
    info, arrays = load_model(path, "ner-s2orc")
    files = base_for(info, progress)
    from transformers import BertForTokenClassification

    with quiet_transformers():
        model = BertForTokenClassification.from_pretrained(files.config.parent, num_labels=2)
    model.load_state_dict(tuned(model.state_dict(), arrays, path), assign=True)
    return TagReader(model, Tokenizer.from_file(str(files.tokenizer)), device)


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """It would draw progress bars, and warn of a missing classifier that we are about to supply."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
