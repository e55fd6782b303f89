"""Paths and counts, as messages and reports write them."""

from pathlib import Path


def shown_path(path: Path) -> str:
    """Relative to the working folder where it lies under it."""
    folder = Path.cwd()
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
