"""A file that a flag names for a command's results."""

from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.review import BY_SUFFIX

_AUTHORS_OWN = {*BY_SUFFIX, ".bib", ".zip", ".toml", ".sty", ".cls"}


def output_path(name: str, flag: str) -> Path:
    """Checked before the slow work. `-o paper.tex`, with the report's name forgotten, must not cost the paper."""
    path = Path(name)
    if path.is_dir():
        raise CitelspError(f"{name}: is a folder; give {flag} the name of a file")
    if not path.parent.is_dir():
        raise CitelspError(f"{name}: cannot be written, as there is no folder {path.parent}")
    if path.suffix.lower() in _AUTHORS_OWN and path.exists():
        raise CitelspError(
            f"{name}: looks like part of a manuscript, and would be overwritten; give {flag} another name"
        )
    return path
