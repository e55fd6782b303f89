"""A warning about a place in a file."""

from pathlib import Path
from typing import NamedTuple


class Notice(NamedTuple):
    path: Path
    offset: int
    message: str
    unread: bool = False  # some prose is past a limit, so the check is not whole
