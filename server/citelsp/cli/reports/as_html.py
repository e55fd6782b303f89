"""One self-contained page for a co-author: the prose, the findings in place, and a sensitivity slider."""

import base64
import hashlib
import os
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import TextIO

from citelsp.cli.reports.marked_prose import escaped, prose_of
from citelsp.cli.reports.report import FileReport, Report


def write(report: Report, stream: TextIO) -> None:
    template, style, script = (
        (files(__package__) / f"page.{suffix}").read_text(encoding="utf-8") for suffix in ("html", "css", "js")
    )
    with_prose = [file for file in report.files if file.draft.sentences or file.entries]
    names = _short_names(with_prose)
    listed = set(report.listed)
    page = Template(template).substitute(
        title=escaped(report.title),
        # The page may run its own script and style, and load nothing, whatever the manuscript says.
        policy=f"default-src 'none'; script-src '{_digest(script)}'; style-src '{_digest(style)}'",
        style=style,
        script=script,
        summary=escaped(report.summary),
        threshold=_starting_threshold(report),
        presets="".join(
            f'<button type="button" data-threshold="{threshold}">{escaped(name)}</button>'
            for name, threshold in report.presets.items()
        ),
        notices="".join(f'<p class="notice">{escaped(notice)}</p>' for notice in report.notices),
        contents="".join(
            f'<a href="#file-{number}"><span>{escaped(name)}</span><b></b></a>' for number, name in enumerate(names)
        ),
        files="\n".join(
            f'<section id="file-{number}"><h2>{escaped(name)}</h2>\n{"".join(prose_of(file, listed))}</section>'
            for number, (name, file) in enumerate(zip(names, with_prose, strict=True))
        ),
    )
    # In ASCII, the page survives any console's redirection.
    stream.write(page.encode("ascii", "xmlcharrefreplace").decode())


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _short_names(reports: Sequence[FileReport]) -> list[str]:
    """Without the folders that they share, which are no business of whoever gets the page."""
    paths = [Path(report.path).absolute() for report in reports]
    try:
        common = os.path.commonpath([path.parent for path in paths])
    except ValueError:  # there are none, or they lie on different drives
        return [path.name for path in paths]
    return [path.relative_to(common).as_posix() for path in paths]


def _starting_threshold(report: Report) -> float:
    if report.threshold is not None and report.top is None:
        return report.threshold
    return min((entry.confidence for entry in report.listed), default=1.0)
