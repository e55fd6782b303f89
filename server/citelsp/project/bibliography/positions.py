"""Where an entry stands in its file. Worked out only when something is to be said about it."""

import re
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from citelsp.project.files import BIBLIOGRAPHY_LIMIT, Files
from citelsp.prose.blocks import with_plain_newlines
from citelsp.prose.sentence import Span
from citelsp.reference import Reference

_KEY = re.compile(
    r"""^[ \t]*[%\#].*                                                         # a comment
      | @(?!string|comment|preamble)\w+\s*[{(]\s*([^\s,]+)\s*,                 # BibTeX
      | (?<![\w-])(?:id|citation-key)["']?[ \t]*:\s*["']?([^\s"',}]+)          # CSL
      | \\(?:bibitem|harvarditem|bib|entry)\s*(?:\[[^\]]{0,500}\]\s*)?\{([^{}\s]+)\}
      | ^ID\ \ -\ (\S+)                                                        # RIS
      | ^["']?([^\s"'\#-][^\s"']*?)["']?:[ \t]*$                               # Hayagriva
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def key_spans(files: Files, reference: Reference) -> list[tuple[Path, Span]]:
    """Of the key of the entry, then of each of its `repeats`. A key that is not spelt out is at the file's start."""
    places: list[tuple[Path, Span]] = []
    for entry in (reference, *reference.repeats):
        if entry.path is not None:
            spans = _spans(files.text_or_empty(entry.path, BIBLIOGRAPHY_LIMIT)).get(entry.key, [])
            earlier = sum(path == entry.path for path, _ in places)
            places.append((entry.path, spans[earlier] if earlier < len(spans) else Span(0, 0)))
    return places


@lru_cache(maxsize=8)
def _spans(text: str) -> dict[str, list[Span]]:
    spans = defaultdict(list)
    for found in _KEY.finditer(with_plain_newlines(text)):
        if found.lastindex:
            spans[found[found.lastindex]].append(Span(*found.span(found.lastindex)))
    return spans
