"""`check` on two cores, idle and with one of them busy, as when LaTeX is compiling. Linux only.

python -m benchmarks.busy_core
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.editor import CITELSP
from benchmarks.long_file import MANUSCRIPTS

_SETTINGS = {
    "as shipped": {},
    "one thread": {"OMP_NUM_THREADS": "1"},
    "threads that spin": {"GOMP_SPINCOUNT": "300000"},  # OpenMP's own default
}


def check(manuscript: Path, settings: dict[str, str]) -> tuple[float, float]:
    """Seconds of waiting and of CPU, with nothing cached."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("OMP_", "GOMP_"))}
    with tempfile.TemporaryDirectory() as cache:
        began, before = time.perf_counter(), os.times()
        command: list[str | Path] = [*CITELSP, "check", manuscript, "--device", "cpu"]
        run = subprocess.run(command, capture_output=True, env=environment | settings | {"CITELSP_CACHE_DIR": cache})
        if run.returncode not in (0, 1):
            raise SystemExit(run.stderr.decode())
        return time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])


def print_rows(state: str, manuscript: Path) -> None:
    times = {name: check(manuscript, settings) for name, settings in _SETTINGS.items()}
    for name, (waited, cpu) in times.items():
        print(f"| {state}, {name} | {waited:.1f} | {cpu:.1f} | {cpu / times['one thread'][1]:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--manuscripts", type=Path, default=MANUSCRIPTS)
    manuscript = parser.parse_args().manuscripts / "raft-phd"
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        raise SystemExit("this needs two cores")
    os.sched_setaffinity(0, cores)
    print("| `check` on raft-phd | seconds | CPU seconds | times the CPU of one thread |\n| --- | --- | --- | --- |")
    print_rows("idle", manuscript)
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            os.sched_setaffinity(busy.pid, cores[:1])
            print_rows("one core busy", manuscript)
        finally:
            busy.kill()


if __name__ == "__main__":
    main()
