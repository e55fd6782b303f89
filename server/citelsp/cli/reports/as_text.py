"""For a terminal: the place, the sentence with a caret, the best candidate, and counts for each file."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from typing import TextIO

from citelsp.cli.console import display_width, printable, styled
from citelsp.cli.reports.report import Entry, Report
from citelsp.review.diagnostic import Place
from citelsp.review.display import index_in_text
from citelsp.review.suggestions import candidates

_NARROWEST = 40
_MOST_CLEAN_FILES = 10
_SHORT_ID = 8


def write(report: Report, stream: TextIO) -> None:
    for entry in report.listed:
        print(*_entry_lines(entry, stream), "", sep="\n", file=stream)
    if len(report.files) > 1:
        print(*_count_lines(report, stream), "", sep="\n", file=stream)
    print(styled(report.summary, "bold", stream), file=stream)


def _count_lines(report: Report, stream: TextIO) -> Iterator[str]:
    """A thesis's many clean files share a line, or they would push the findings off the screen."""
    rows = [
        (_shown(file.path, stream), file.coverage.verdict(entry.diagnostic for entry in file.entries), not file.entries)
        for file in report.files
    ]
    quiet = Counter(verdict for _, verdict, is_quiet in rows if is_quiet)
    if quiet.total() > _MOST_CLEAN_FILES:
        rows = [row for row in rows if quiet[row[1]] <= 1]
        other = "other " if rows else ""
        rows += [(f"{count:,} {other}files", verdict, True) for verdict, count in quiet.items() if count > 1]
    width = max(display_width(name) for name, _, _ in rows)
    for name, verdict, is_quiet in rows:
        line = f"{name}{' ' * (width - display_width(name))}  {verdict}"
        yield styled(line, "dim", stream) if is_quiet else line


def _entry_lines(entry: Entry, stream: TextIO) -> Iterator[str]:
    found = entry.diagnostic
    place = styled(f"{_shown(entry.path, stream)}:{entry.position}:", "bold", stream)
    headline = styled(_shown(entry.headline, stream), "yellow" if found.confidence is None else "cyan", stream)
    yield f"{place} {headline} {styled(f'[{found.code} {entry.id[:_SHORT_ID]}]', 'dim', stream)}"

    text = _shown(found.sentence.text, stream)
    labels = {place.insert_at: _further_label(entry, place) for place in found.places[1:]}
    labels[found.offset] = found.places[0].insert.strip() if found.places else ""
    carets = {
        len(_shown(found.sentence.text[: index_in_text(found.sentence, offset)], stream)): _shown(label, stream)
        for offset, label in sorted(labels.items())
    }
    gutter = styled("  |", "dim", stream)
    for start, end in _wrapped(text, stream):
        yield f"{gutter} {text[start:end]}"
        for index, label in carets.items():
            if start <= index <= end:
                caret = styled(f"^ {label}".rstrip(), "cyan", stream)
                yield f"{gutter} {' ' * display_width(text[start:index])}{caret}"
    if best := entry.best:
        described = best.key if best.label == best.key else f"{best.key} ({best.label})"
        yield f"{styled('  =', 'dim', stream)} best candidate: {_shown(described, stream)}"
    elif not found.places and (fixes := entry.fixes):
        yield f"{styled('  =', 'dim', stream)} {'--fix' if fixes[0].safe else 'fix'}: {_shown(fixes[0].title, stream)}"


def _further_label(entry: Entry, place: Place) -> str:
    keys = [candidate.key for candidate in candidates(entry.draft, place)[:1] if candidate.fits]
    return ": ".join(["also here", *keys])


def _shown(text: str, stream: TextIO) -> str:
    """As it will appear, so that its width is known."""
    encoding = stream.encoding or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def _wrapped(text: str, stream: TextIO) -> Iterator[tuple[int, int]]:
    """The spans of its lines. A terminal's own wrapping would part the caret from its word; a log needs none."""
    start = 0
    if stream.isatty() or "COLUMNS" in os.environ:
        room, used = max(shutil.get_terminal_size().columns, _NARROWEST) - len("  | ^"), 0
        for word in re.finditer(r"[^ ]+", text):
            if used and used + display_width(word[0]) > room:
                yield start, word.start() - 1
                start, used = word.start(), 0
            used += display_width(word[0]) + 1
    yield start, len(text)
