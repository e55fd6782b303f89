"""One self-contained page for a co-author: the prose, the findings in place, and a sensitivity slider."""

import base64
import hashlib
import html
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from string import Template
from typing import TextIO

from citelsp.cli.console import counted, without_controls
from citelsp.cli.reports.report import NEEDED, Entry, FileReport, Report, index_in_text
from citelsp.prose.sentence import TYPED, Sentence

_MOST_KEYS = 3  # of an existing citation; the rest are counted
_MOST_CANDIDATES = 3


def write(report: Report, stream: TextIO) -> None:
    template, style, script = (
        (files(__package__) / f"page.{suffix}").read_text(encoding="utf-8") for suffix in ("html", "css", "js")
    )
    with_prose = [file for file in report.files if file.sentences]
    names = _short_names(with_prose)
    listed = set(report.listed)
    page = Template(template).substitute(
        title=_text(report.title),
        # The page may run its own script and style, and load nothing, whatever the manuscript says.
        policy=f"default-src 'none'; script-src '{_digest(script)}'; style-src '{_digest(style)}'",
        style=style,
        script=script,
        summary=_text(report.summary),
        threshold=_starting_threshold(report),
        presets="".join(
            f'<button type="button" data-threshold="{threshold}">{_text(name)}</button>'
            for name, threshold in report.presets.items()
        ),
        notices="".join(f'<p class="notice">{_text(notice)}</p>' for notice in report.notices),
        contents="".join(
            f'<a href="#file-{number}"><span>{_text(name)}</span><b></b></a>' for number, name in enumerate(names)
        ),
        files="\n".join(
            f'<section id="file-{number}"><h2>{_text(name)}</h2>\n{"".join(_prose(file, listed))}</section>'
            for number, (name, file) in enumerate(zip(names, with_prose, strict=True))
        ),
    )
    # In ASCII, the page survives any console's redirection.
    stream.write(page.encode("ascii", "xmlcharrefreplace").decode())


def _text(text: str) -> str:
    return html.escape(without_controls(text)).replace("##", "#&#35;")  # "##[" would be a command in a CI log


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


def _prose(file: FileReport, listed: set[Entry]) -> Iterator[str]:
    entries: dict[int, list[Entry]] = defaultdict(list)
    for entry in [*file.entries, *file.reserve]:
        entries[entry.sentence.start].append(entry)
    # A footnote lies within its paragraph, and is shown after it.
    paragraphs: dict[int, list[Sentence]] = defaultdict(list)
    for sentence in file.sentences:
        paragraphs[sentence.paragraph].append(sentence)
    for section, members in groupby(paragraphs.values(), key=lambda sentences: sentences[0].section):
        yield f'<div class="part"><h3>{_text(section)}</h3>\n' if section else '<div class="part">'
        for sentences in members:
            yield _paragraph(sentences, entries, listed)
        yield "</div>"


def _paragraph(sentences: list[Sentence], entries: dict[int, list[Entry]], listed: set[Entry]) -> str:
    prose, cards = [], []
    for sentence in sentences:
        own = entries.get(sentence.start, [])
        prose.append(_sentence(sentence, own, listed))
        cards += [_card(entry, entry in listed) for entry in own]
    reasons = dict.fromkeys(sentence.skipped for sentence in sentences if sentence.skipped)
    if reasons:
        cards.append(f'<div class="reason">Not checked: {_text(", ".join(reasons))}</div>')
    kind = sentences[0].wording.kind
    return f'<div class="paragraph"><p class="{kind}">{" ".join(prose)}</p><aside>{"".join(cards)}</aside></div>\n'


def _sentence(sentence: Sentence, entries: list[Entry], listed: set[Entry]) -> str:
    insertions = []
    for citation in sentence.citations:
        if citation.command != TYPED and not citation.unfinished:
            more = len(citation.keys) - _MOST_KEYS
            keys = ", ".join(citation.keys[:_MOST_KEYS]) + (f", +{more}" if more > 0 else "")
            # A citation that is part of the grammar has a word standing for it, which the keys follow.
            insertions.append((sentence.base + citation.end, f"<cite> [{_text(keys)}]</cite>"))
    for entry in entries:
        label = "citation needed" if entry.code == NEEDED else "unfinished citation"
        hidden = "" if entry in listed else " hidden"
        mark = f'<mark class="{entry.code}" data-for="{entry.offset}"{hidden}>{label}</mark>'
        insertions += [(offset, mark) for offset in (entry.offset, *(offset for offset, _ in entry.also))]
    pieces, done = [], 0
    for offset, markup in sorted(insertions):
        index = max(done, index_in_text(sentence, offset))
        pieces += [_text(sentence.text[done:index]), markup]
        done = index
    pieces.append(_text(sentence.text[done:]))
    return f'<span class="sentence{" skipped" if sentence.skipped else ""}">{"".join(pieces)}</span>'


def _card(entry: Entry, shown: bool) -> str:
    confidence = f' data-confidence="{entry.confidence}"' if entry.code == NEEDED else ""
    figure = f"<b>{entry.confidence:.0%}</b>" if entry.code == NEEDED else ""
    fitting = [candidate for candidate in entry.candidates if candidate.fits][:_MOST_CANDIDATES]
    items = "".join(f"<li><code>{_text(candidate.key)}</code> {_text(candidate.label)}</li>" for candidate in fitting)
    candidates = f'<ul aria-label="{counted(len(fitting), "candidate")}">{items}</ul>' if fitting else ""
    return (
        f'<div class="card {entry.code}" data-offset="{entry.offset}"{confidence}'
        f"{'' if shown else ' hidden'}><div>{figure}<span>{_text(entry.message)}</span>"
        f"<small>line {entry.position.line}</small></div>{candidates}</div>"
    )
