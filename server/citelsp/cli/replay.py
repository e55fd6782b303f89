"""Whole reports kept on disk. Even without the model, parsing a thesis and ranking its references takes seconds."""

import hashlib
import json
import os
import shutil
import tempfile
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from citelsp.cache_folder import cache_folder
from citelsp.cli.watched_disk import WatchedDisk, stamp_of

MOST_REPORTS = 20
_FOLDER = "reports-1"  # the number is the format's version
_LARGEST_REPORT = 10_000_000
_PACKAGE = Path(__file__).parents[1]
# What changes a report's look or paths.
_VARIABLES = ("COLUMNS", "NO_COLOR", "TERM", "TERM_PROGRAM", "GITHUB_WORKSPACE", "HOME", "USERPROFILE")


class Outcome(NamedTuple):
    """All that a run shows."""

    status: int
    report: str
    summary: str
    warnings: list[str]


class Replay:
    """The place of one command line's outcome. A cache that is damaged, full or read-only only costs time."""

    def __init__(self, arguments: Namespace, encoding: str, is_terminal: bool) -> None:
        # Stamps and not the version, which stays the same while the code or the weights of a checkout change.
        program = sorted((str(path), stamp_of(path)) for path in _PACKAGE.rglob("*.*") if path.suffix != ".pyc")
        look = encoding, is_terminal and shutil.get_terminal_size().columns, list(map(os.environ.get, _VARIABLES))
        key = ascii((sorted(vars(arguments).items()), str(Path.cwd()), look, program))
        self._path = cache_folder() / _FOLDER / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"

    def find(self, disk: WatchedDisk) -> Outcome | None:
        with suppress(OSError, ValueError, TypeError):
            answers, fields = json.loads(self._path.read_bytes())
            if disk.agrees_with(answers):
                return Outcome(*fields)
        return None

    def keep(self, outcome: Outcome, disk: WatchedDisk) -> None:
        if not disk.tells_all or len(outcome.report) > _LARGEST_REPORT:
            return
        folder = self._path.parent
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            for old in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime_ns)[MOST_REPORTS - 1 :]:
                old.unlink()
            # It quotes the manuscript, and a temporary file can be read by its owner alone.
            with tempfile.NamedTemporaryFile("w", encoding="ascii", dir=folder, delete=False) as file:
                json.dump([disk.answers(), outcome], file)
            Path(file.name).replace(self._path)
