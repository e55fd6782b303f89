"""A bibliography entry, whatever format it was read from."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Reference:
    """Every field but `raw` is plain text, free of markup."""

    key: str
    title: str = ""
    authors: tuple[str, ...] = ()  # family names
    year: str = ""
    venue: str = ""
    keywords: str = ""
    abstract: str = ""
    path: Path | None = None  # the file that holds the entry
    raw: str = ""  # the entry as BibTeX, for copying it from a library into a project
