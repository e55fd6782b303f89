"""One self-contained page for a co-author: the prose, the findings in place, and a sensitivity slider."""

import base64
import hashlib
from importlib.resources import files
from string import Template
from typing import TextIO

from citelsp.cli.reports.as_html.cards import Cards, escaped, level_of
from citelsp.cli.reports.as_html.sections import contents_of, in_reading_order, sections_of
from citelsp.cli.reports.report import Report

# On its own, "low" is easily read as "low confidence".
_EFFECTS = {"low": "fewest", "high": "most"}


def write(report: Report, stream: TextIO) -> None:
    template, style, script = (
        (files(__package__) / f"page.{suffix}").read_text(encoding="utf-8") for suffix in ("html", "css", "js")
    )
    blocks = in_reading_order(report, Cards(report))
    unread = [] if report.complete else ["Not everything could be read, so some of the manuscript is missing here."]
    page = Template(template).substitute(
        title=escaped(report.title),
        # The page may run its own script and style, and load nothing, whatever the manuscript says.
        policy=f"default-src 'none'; script-src '{_digest(script)}'; style-src '{_digest(style)}'",
        style=style,
        script=script,
        summary=escaped(report.summary),
        caveats=escaped(" ".join(report.coverage.caveats)),
        level=_opening_level(report),
        presets="".join(f'<button type="button" data-level="{at}">{name}</button>' for name, at in _presets(report)),
        notices="".join(f'<p class="notice">{escaped(notice)}</p>' for notice in (*unread, *report.notices)),
        contents="".join(contents_of(blocks)),
        sections="".join(sections_of(blocks)),
    )
    # In ASCII, the page survives any console's redirection.
    stream.write(page.encode("ascii", "xmlcharrefreplace").decode())


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _opening_level(report: Report) -> str:
    """Empty where no position of the slider gives what `check` listed, as with --top or a rule of the method's own."""
    is_whole = len(report.listed) == len(report.entries)
    return str(level_of(report.threshold)) if report.threshold is not None and is_whole else ""


def _presets(report: Report) -> list[tuple[str, str]]:
    named = [
        (f"{name}: {_EFFECTS[name]}" if name in _EFFECTS else name, str(level_of(threshold)))
        for name, threshold in report.presets.items()
    ]
    opening = _opening_level(report)
    return named if opening in dict(named).values() else [*named, ("as sent", opening)]
