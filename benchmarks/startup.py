"""The waits at the start: `initialize`, the first diagnostic beside `import torch`, and `check` run twice.

python -m benchmarks.startup
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.editor import CITELSP, Editor
from benchmarks.long_file import MANUSCRIPTS, long_file

_ROUNDS = 3


def import_torch() -> float:
    """To the end of the import, without the interpreter's slow exit, which the server's figure has not either."""
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import os, torch; os._exit(0)"], check=True)
    return time.perf_counter() - began


def start_server(cache: Path, text: str, whole: bool = False) -> tuple[float, float]:
    """Seconds from starting the process to its answer to `initialize`, and to the first finding in a 30 KB file."""
    began = time.perf_counter()
    with Editor(cache) as editor:
        editor.initialize({"device": "cpu"}, rootUri=cache.as_uri())
        initialized = time.perf_counter() - began
        buffer = editor.open(cache / "paper.md", text)
        editor.diagnostics(buffer)
        if not any(found["code"] == "citation-needed" for found in editor.published[buffer.uri]["diagnostics"]):
            raise SystemExit(f"no finding came: {editor.settle()}")
        first = time.perf_counter() - began
        if whole:
            editor.settle()
    return initialized, first


def check(manuscript: Path, cache: Path) -> tuple[float, bool, bytes]:
    """Its seconds, whether it imported torch, and its output."""
    environment = os.environ | {"CITELSP_CACHE_DIR": str(cache), "PYTHONPROFILEIMPORTTIME": "1"}
    began = time.perf_counter()
    run = subprocess.run([*CITELSP, "check", manuscript, "--device", "cpu"], capture_output=True, env=environment)
    seconds = time.perf_counter() - began
    if run.returncode not in (0, 1):
        raise SystemExit(run.stderr.decode().splitlines()[-1])
    return seconds, any(line.endswith(b" torch") for line in run.stderr.splitlines()), run.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--manuscripts", type=Path, default=MANUSCRIPTS)
    manuscripts = parser.parse_args().manuscripts
    text = long_file(manuscripts, "markdown", 30)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start_server(folder / "seen", text, whole=True)  # downloads the model if need be, and warms the disk
        rounds = [
            (import_torch(), *start_server(folder / f"new{n}", text), start_server(folder / "seen", text)[1])
            for n in range(_ROUNDS)
        ]
        torch, initialized, first, again = map(median, zip(*rounds, strict=True))
        print("| measure | seconds | against |\n| --- | --- | --- |")
        print(f"| `initialize` answered | {initialized:.2f} | |")
        print(f"| `import torch` | {torch:.2f} | |")
        print(f"| first diagnostic | {first:.2f} | {first / torch:.2f} times `import torch` |")
        print(f"| the same in a file seen before | {again:.2f} | {again / torch:.2f} times |", flush=True)
        cold, _, findings = check(manuscripts / "raft-phd", folder / "check")
        warm, with_torch, findings_again = check(manuscripts / "raft-phd", folder / "check")
        if findings != findings_again:
            raise SystemExit("the second check found something else")
        print(f"| `check` on raft-phd | {cold:.2f} | |")
        print(f"| again | {warm:.2f} | {warm / cold:.3f} of the first, {'with' if with_torch else 'without'} torch |")


if __name__ == "__main__":
    main()
