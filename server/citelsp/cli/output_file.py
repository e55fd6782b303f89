"""A file that a flag names for a command's results."""

import io
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from citelsp.cli import console
from citelsp.errors import CitelspError
from citelsp.review import BY_SUFFIX

if TYPE_CHECKING:
    from citelsp.cli.reports.report import Report

_AUTHORS_OWN = {*BY_SUFFIX, ".bib", ".zip", ".toml", ".sty", ".cls"}


def output_path(name: str, flag: str, is_copy: bool = False) -> Path:
    """Checked before the slow work. `-o paper.tex`, with the report's name forgotten, must not cost the paper."""
    path = Path(name)
    if path.is_dir():
        raise CitelspError(f"{name}: is a folder; give {flag} the name of a file")
    if not path.parent.is_dir():
        raise CitelspError(f"{name}: cannot be written, as there is no folder {path.parent}")
    if path.suffix.lower() in _AUTHORS_OWN and path.exists() and not is_copy:  # a copy has a check of its own
        raise CitelspError(
            f"{name}: looks like part of a manuscript, and would be overwritten; give {flag} another name"
        )
    return path


def write_report(report: "Report", format: str, output: Path | None) -> None:
    write = import_module(f"citelsp.cli.reports.as_{format}").write
    if output:
        write(report, whole := io.StringIO())  # so that a fault leaves the last report as it was
        output.write_text(whole.getvalue(), encoding="utf-8", newline="\n")
        console.note(f"{report.summary} The report is in {output}.")
    else:
        write(report, sys.stdout)
