"""From a keystroke to its diagnostics over real pipes, beside Harper; and the server's peak memory.

python -m benchmarks.typing_latency [--language latex] [--avx2]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks.editor import Buffer, Editor
from benchmarks.long_file import MANUSCRIPTS, file_name, long_file
from citelsp.formats.latex import LATEX
from citelsp.formats.registry import BY_SUFFIX

HARPER = "harper.js@2.10.0"
_HARPER_FOLDER = Path(__file__).resolve().parents[1] / ".tools" / "harper"
_ROUNDS = 20
_PAUSE_SECONDS = 0.05  # between the keystrokes of a very fast typist


class Keystroke(NamedTuple):
    milliseconds: float
    cpu_milliseconds: float
    tokens: int


def harper_milliseconds(text: str, language: str, folder: Path) -> float:
    """Harper's library is given LaTeX and Typst as plain text."""
    if not (_HARPER_FOLDER / "node_modules" / "harper.js").is_dir():
        install = ["install", "--prefix", str(_HARPER_FOLDER), "--no-audit", "--no-fund", "--ignore-scripts", HARPER]
        subprocess.run([shutil.which("npm") or "npm", *install], check=True, stdout=sys.stderr)
    script = shutil.copy(Path(__file__).with_name("harper.mjs"), _HARPER_FOLDER)
    (folder / "harper.txt").write_text(text, encoding="utf-8")
    arguments = [str(folder / "harper.txt"), "markdown" if language == "markdown" else "plaintext", str(_ROUNDS)]
    times: list[float] = json.loads(subprocess.check_output(["node", script, *arguments]))
    return median(times)


def new_sentences(manuscripts: Path) -> Iterator[str]:
    """Of usual length, and from another paper, so that the server has seen none of them."""
    sources = sorted((manuscripts / "build-systems").glob("*.tex"))
    texts = (s.text for path in sources for s in LATEX.parse(path.read_text(encoding="utf-8")).sentences)
    plain = (text for text in dict.fromkeys(texts) if text.replace(" ", "").replace(",", "")[:-1].isalpha())
    return (text for text in plain if 15 <= len(text.split()) <= 35 and text.endswith("."))


def keystroke(editor: Editor, buffer: Buffer, start: int, end: int, new: str) -> Keystroke:
    time.sleep(_PAUSE_SECONDS)
    tokens, server = editor.settle()["tokensComputed"], psutil.Process(editor.process.pid)
    message, cpu = editor.change(buffer, start, end, new), sum(server.cpu_times()[:2])
    began = time.perf_counter()
    editor.send(message)
    editor.diagnostics(buffer)
    seconds, cpu = time.perf_counter() - began, sum(server.cpu_times()[:2]) - cpu
    editor.received.clear()
    return Keystroke(1000 * seconds, 1000 * cpu, editor.settle()["tokensComputed"] - tokens)


def report(name: str, keystrokes: list[Keystroke], harper: float) -> None:
    times = sorted(keystroke.milliseconds for keystroke in keystrokes)
    if not all(keystroke.tokens for keystroke in keystrokes):
        raise SystemExit(f"{name}: the model did not read what was typed")
    cpu = sum(keystroke.cpu_milliseconds for keystroke in keystrokes) / len(keystrokes)
    tokens = median(keystroke.tokens for keystroke in keystrokes)
    ninth = times[len(times) * 9 // 10]
    print(f"| {name} | {median(times):.1f} | {ninth:.1f} | {cpu:.0f} | {tokens:.0f} | {median(times) / harper:.2f} |")


def measure(editor: Editor, path: Path, text: str, sentences: Iterator[str], harper: float) -> None:
    size = f"{len(text) // 10_000 * 10} KB"
    buffer = editor.open(path, text)
    if (status := editor.settle())["state"] == "error":
        raise SystemExit(status["message"])
    prose = [s for s in BY_SUFFIX[path.suffix].parse(text).sentences if not s.skipped]
    ends = sorted({s.end for s in prose if text.startswith(".\n\n", s.end - 1)}, reverse=True)
    # At the ends of paragraphs all through the file, from the last on so that the others do not move.
    places = ends[:: max(len(ends) // _ROUNDS, 1)][:_ROUNDS]
    for threshold, name in ((None, "a new sentence"), (0, "a new sentence, every sentence flagged")):
        editor.configure({"threshold": threshold})
        typed = [f" {next(sentences)}" for _ in places]
        keystrokes = [keystroke(editor, buffer, at, at, new) for at, new in zip(places, typed, strict=True)]
        report(f"{size}: {name}", keystrokes, harper)
        editor.edit(buffer, 0, len(buffer.text), text)
    editor.configure({})
    words = " ".join(next(sentences)[:-1].lower() for _ in range(4)).split()
    start = places[len(places) // 2] + 1
    at = start + len(first := " ".join(["So", *words[:39]]))
    keystroke(editor, buffer, start - 1, start - 1, f" {first}")
    appended, begun_anew = [], []
    for word in list(dict.fromkeys(words[39:]))[:10]:
        appended.append(keystroke(editor, buffer, at, at, f" {word}"))
        editor.edit(buffer, at, at + len(word) + 1, "")
    for word in list(dict.fromkeys(words[39:]))[:10]:
        begun_anew.append(keystroke(editor, buffer, start, start, f"{word.title()} "))
        editor.edit(buffer, start, start + len(word) + 1, "")
    report(f"{size}: a word after a sentence of 40", appended, harper)
    report(f"{size}: a word before it, which the prefix cache cannot help", begun_anew, harper)
    editor.close(buffer)


def peak_megabytes(editor: Editor) -> float:
    editor.notify("exit")
    peak = os.wait4(editor.process.pid, 0)[2].ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=("markdown", "latex", "typst"), default="markdown")
    parser.add_argument("--manuscripts", type=Path, default=MANUSCRIPTS)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--avx2", action="store_true", help="keep the server to an older CPU's instructions")
    arguments = parser.parse_args()
    if arguments.avx2:
        os.environ.update(ATEN_CPU_CAPABILITY="avx2", ONEDNN_MAX_CPU_ISA="AVX2", MKL_ENABLE_INSTRUCTIONS="AVX2")
    texts = [long_file(arguments.manuscripts, arguments.language, kilobytes) for kilobytes in (30, 300)]
    sentences = new_sentences(arguments.manuscripts)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        harper = harper_milliseconds(texts[0], arguments.language, folder)
        print(f"{HARPER} lints the 30 KB file again in {harper:.1f} ms (median).\n")
        print("| typed | median, ms | 90th percentile | CPU, ms | tokens | share of Harper's time |")
        print("| --- | --- | --- | --- | --- | --- |")
        with Editor(folder / "cache") as editor:
            editor.initialize({"debounceMs": 0, "device": arguments.device}, rootUri=folder.as_uri())
            for text in texts:
                measure(editor, folder / file_name(arguments.language), text, sentences, harper)
            print(f"\nPeak memory of the server, with the 300 KB file open: {peak_megabytes(editor):.0f} MB")


if __name__ == "__main__":
    main()
