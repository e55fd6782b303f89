"""The default model's speed beside the paper's algorithm: `python -m benchmarks.throughput FILE [--device D]`.

FILE has a sentence a line, such as a file of the training set's `test/` folder.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from benchmarks.paper_algorithm import load_paper_algorithm
from citelsp.predict.choice import ModelChoice
from citelsp.predict.default.reader import DefaultReader
from citelsp.predict.devices import Precision, fastest_precision
from citelsp.scoring.gold import read_gold
from training.default.measures import balanced_f1

_BASELINE_SENTENCES = 30


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def append_cost(reader: DefaultReader, texts: Sequence[str], *, cached: bool) -> str:
    times, tokens = [], []
    for words in [text.split()[:41] for text in texts if text.count(" ") >= 40][:40]:
        reader.read([" ".join(words[:40])], typing=True)
        if not cached:
            reader.engine.cache.clear()
        before, start = reader.tokens_computed, time.perf_counter()
        reader.read([" ".join(words)], typing=True)
        times.append(time.perf_counter() - start)
        tokens.append(reader.tokens_computed - before)
    return f"{1000 * median(times):.1f} ms, {median(tokens):.0f} tokens computed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    gold = read_gold(options.file)
    texts, choice = [sentence.text for sentence in gold], ModelChoice(device=options.device)

    # The baseline is too slow for the whole file, so it reads a spread of it, and is scaled by the number of words.
    anew, sample = load_paper_algorithm(), texts[:: len(texts) // _BASELINE_SENTENCES]
    anew(sample[:1])
    seconds_a_word = seconds(lambda: anew(sample)) / sum(len(text.split()) for text in sample)
    baseline = len(texts) / (seconds_a_word * sum(len(text.split()) for text in texts))
    print(f"the paper's algorithm: {baseline:.2f} sentences a second")

    shipped = DefaultReader.load(choice)
    # Only the formats that this device has instructions for: the others are emulated, and would take minutes.
    formats: list[Precision] = ["float32", fastest_precision(shipped.engine.model.device), shipped.engine.precision]
    for precision in dict.fromkeys(formats):
        reader = DefaultReader.load(choice, precision=precision)
        reader.read(sample)
        start = time.perf_counter()
        readings = reader.read(texts)
        rate = len(texts) / (time.perf_counter() - start)
        coarse, fine = balanced_f1(gold, readings, reader.threshold)
        chosen = " (chosen here)" * (precision == shipped.engine.precision)
        print(f"{precision}{chosen}: {rate:.0f} a second, {rate / baseline:.0f} times; F1 {coarse:.1%} / {fine:.1%}")
    some = texts[:: max(1, len(texts) // 200)]
    print(f"one at a time: {len(some) / seconds(lambda: [shipped.read([text]) for text in some]):.0f} a second")
    print(f"a word appended to 40, with the prefix cache: {append_cost(shipped, texts, cached=True)}")
    print(f"a word appended to 40, without it: {append_cost(shipped, texts, cached=False)}")


if __name__ == "__main__":
    main()
