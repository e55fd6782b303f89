"""Reading a manuscript takes time and memory in proportion to its size, and a keystroke costs one paragraph.

python -m benchmarks.scaling DATA/manuscripts [--times 1 10]
"""

import argparse
import re
import resource
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from pylatexenc.latexwalker import LatexWalker

from citelsp.formats.latex import LATEX
from citelsp.formats.registry import FORMATS
from citelsp.prose.blocks import block_cache
from citelsp.prose.definitions import Definitions

LARGE_FILE = 300_000  # characters
TYPED = "Residual connections make very deep networks trainable. "


def joined(folder: Path, pattern: str) -> str:
    """A project's chapters as one file."""
    text = "\n\n".join(path.read_text(encoding="utf-8") for path in sorted(folder.rglob(pattern)))
    return re.sub(r"\\(?:begin|end)\{document\}|\\endinput", "", text)


def read_copies(folder: Path, times: int) -> tuple[int, int, float, float]:
    """Characters, sentences, seconds and megabytes. No two paragraphs are the same, so the cache cannot help."""
    book = joined(folder, "*.tex")
    source = "\n\n".join(book.replace("\n\n", f"\n\n% copy {copy}\n") for copy in range(times))
    before, started = _peak_megabytes(), time.process_time()
    sentences = LATEX.parse(source).sentences
    return len(source), len(sentences), time.process_time() - started, _peak_megabytes() - before


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def keystrokes(source: str, language: str) -> tuple[float, float]:
    """Milliseconds for outline and parse together: the first time, and the median while a sentence is typed."""

    def read(text: str, definitions: Definitions | None) -> float:
        started = time.process_time()
        own = FORMATS[language].outline(text).definitions
        FORMATS[language].parse(text, definitions or own)
        return 1000 * (time.process_time() - started)

    block_cache.cache_clear()
    first, definitions = read(source, None), FORMATS[language].outline(source).definitions
    sentences = FORMATS[language].parse(source, definitions).sentences
    at = sentences[len(sentences) // 2].start
    typed = (source[:at] + TYPED[:length] + source[at:] for length in range(1, len(TYPED)))
    return first, statistics.median(read(text, definitions) for text in typed)


def _of_size(text: str) -> str:
    text += "\n\n" + text.replace("\n\n", " \n\n")
    return text[: text.index("\n\n", LARGE_FILE)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("manuscripts", type=Path)
    parser.add_argument("--times", type=int, nargs="*", default=[1, 10], help="multiples of hott-book to read")
    options = parser.parse_args()
    print("| copies of hott-book | MB | sentences | CPU seconds | seconds per MB | memory, MB | memory per MB |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for times in options.times:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # a process's peak memory never falls
            size, count, seconds, memory = fresh.submit(read_copies, options.manuscripts / "hott-book", times).result()
        mb = size / 1e6
        print(
            f"| {times} | {mb:.1f} | {count:,} | {seconds:.1f} | {seconds / mb:.2f} "
            f"| {memory:.0f} | {memory / mb:.0f} |"
        )

    latex = _of_size(
        joined(options.manuscripts / "build-systems", "[0-9]*.tex") + joined(options.manuscripts / "araa-gps", "*.tex")
    )
    markdown = _of_size(joined(options.manuscripts / "deep-review", "0[1-7]*.md"))
    started = time.process_time()
    LatexWalker(latex).get_latex_nodes()
    baseline = 1000 * (time.process_time() - started)
    print("\n| a file of 300 KB | first read, ms | after a keystroke, ms |\n| --- | --- | --- |")
    print(f"| LaTeX, pylatexenc's parser alone | {baseline:.0f} | {baseline:.0f} |")
    print("| LaTeX | {:.0f} | {:.1f} |".format(*keystrokes(latex, "latex")))
    print("| Markdown | {:.0f} | {:.1f} |".format(*keystrokes(markdown, "markdown")))


if __name__ == "__main__":
    main()
