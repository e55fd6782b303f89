"""The baseline for speed: gm-s2orc as the paper runs it, with fp32 GPT-2 started anew for each word.

`python -m benchmarks.paper_algorithm FILE` times it beside the product on a file of one sentence a line.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import GPT2LMHeadModel

from citelsp.predict.base_model import base_for
from citelsp.predict.choice import WEIGHTS, ModelChoice
from citelsp.predict.model_file import load_model
from citelsp.predict.paper.methods import BIAS, load_reader, quiet_transformers, tuned
from citelsp.predict.paper.pieces import PLACEHOLDER, split_pieces
from citelsp.predict.paper.ranking import keep_best
from citelsp.predict.results import Place, Reading
from citelsp.scoring.gold import read_gold

Read = Callable[[Sequence[str]], list[Reading]]


def load_paper_algorithm(path: Path = WEIGHTS / "gm-s2orc.safetensors", w_gen: int = 5) -> Read:
    """A function that gives the same readings as the method gm-s2orc, without citelsp's engine."""
    info, arrays = load_model(path, "gm-s2orc")
    files = base_for(info)
    tokenizer = Tokenizer.from_file(str(files.tokenizer))
    with quiet_transformers():
        model = GPT2LMHeadModel.from_pretrained(files.config.parent, dtype=torch.float32).eval()
    model.transformer.load_state_dict(tuned(model.transformer.state_dict(), arrays, path))
    placeholder = tokenizer.encode(PLACEHOLDER).ids[0]

    @torch.inference_mode()
    def read_one(text: str) -> Reading:
        prefix, ranked = [], []
        for piece in split_pieces(text.lower().split()):
            prefix += tokenizer.encode(piece.text).ids
            if piece.citable:
                logits = model(torch.tensor([prefix]), use_cache=False, logits_to_keep=1).logits[0, 0]
                logits[placeholder] += info.thresholds[BIAS]
                rank = int((logits > logits[placeholder]).sum())
                ranked.append((rank, Place(piece.word, float(logits.softmax(0)[placeholder]))))
        return keep_best((pair for pair in ranked if pair[0] < w_gen), [place for _, place in ranked])

    return lambda texts: [read_one(text) for text in texts]


def _timed(read: Read, texts: Sequence[str]) -> tuple[float, list[tuple[bool, int]]]:
    read(["The first sentence brings the weights into memory."])
    start = time.perf_counter()
    readings = read(texts)
    return len(texts) / (time.perf_counter() - start), [(reading.cite, reading.word) for reading in readings]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--sentences", type=int, default=40)
    options = parser.parse_args()
    texts = [sentence.text for sentence in read_gold(options.file)][: options.sentences]
    slow, expected = _timed(load_paper_algorithm(), texts)
    fast, found = _timed(load_reader(ModelChoice("gm-s2orc", device="cpu")).read, texts)
    same = sum(one == other for one, other in zip(expected, found, strict=True))
    print(f"anew for each word: {slow:.2f} sentences a second")
    print(f"gm-s2orc: {fast:.1f} sentences a second, {fast / slow:.0f} times; {same} of {len(texts)} predictions equal")


if __name__ == "__main__":
    main()
