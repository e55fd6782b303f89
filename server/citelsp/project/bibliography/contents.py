"""What reading a bibliography gives."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from citelsp.reference import Reference


class Problem(NamedTuple):
    """An entry or a file that could not be read."""

    path: Path
    line: int  # from 1
    message: str


@dataclass(frozen=True, slots=True)
class Bibliography:
    references: tuple[Reference, ...] = ()
    problems: tuple[Problem, ...] = ()
