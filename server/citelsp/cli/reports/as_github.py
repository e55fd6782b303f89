"""Workflow commands that GitHub Actions shows as annotations on a pull request."""

import os
from pathlib import Path
from typing import TextIO

from citelsp.cli.console import printable
from citelsp.cli.reports.report import Entry, Report

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY_ESCAPES = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def write(report: Report, stream: TextIO) -> None:
    for entry in report.listed:
        print(_annotation(entry), file=stream)
    print(report.summary, file=stream)


def _annotation(entry: Entry) -> str:
    start, end = entry.span
    properties: dict[str, object] = {"file": _in_checkout(entry.path)}
    if not entry.is_in_packed_file:
        properties |= {"line": start.line, "endLine": end.line}
        if start.line == end.line:  # GitHub refuses columns on an annotation of several lines
            properties |= {"col": start.column, "endColumn": end.column}
    properties["title"] = f"citelsp ({entry.diagnostic.code})"
    # The log shows the message alone, so that names the place too.
    lines = [f"{entry.path}:{entry.position}: {entry.headline}", entry.diagnostic.sentence.text]
    if best := entry.best:
        lines.append(f"Best candidate: {best.key} ({best.label})")
    listed = ",".join(
        f"{name}={printable(str(value)).translate(_PROPERTY_ESCAPES)}" for name, value in properties.items()
    )
    message = "\n".join(map(printable, lines)).translate(_MESSAGE_ESCAPES)
    return f"::warning {listed}::{message}"


def _in_checkout(path: str) -> str:
    """GitHub wants it from the repository's root, whatever a step's working folder is."""
    absolute, checkout = Path(path).absolute(), os.environ.get("GITHUB_WORKSPACE")
    if checkout and absolute.is_relative_to(checkout):
        return absolute.relative_to(checkout).as_posix()
    return Path(path).as_posix()
