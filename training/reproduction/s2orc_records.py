"""Build an s2orc-9K-style set from raw S2ORC records (JSON lines, plain or gzipped).

Both releases are read: that of 2020 (`metadata` and `pdf_parses` files), and Semantic Scholar's
API (`papers` and `s2orc` files). A record that holds both its fields and its text needs no metadata.
"""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from training.reproduction.labels import merge_marks
from training.reproduction.s2orc import MARK

Record = dict[str, Any]


def _lines(path: Path) -> Iterator[str]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            yield from file
    except (EOFError, zlib.error, UnicodeDecodeError) as error:
        raise ValueError(f"{path} is damaged, or is not UTF-8 text: {error}") from error


def _records(paths: Iterable[Path]) -> Iterator[tuple[str, Record]]:
    for path in paths:
        for number, line in enumerate(_lines(path), 1):
            if not line.strip():
                continue
            try:
                record = json.loads(line)
                yield str(record.get("paper_id") or record["corpusid"]), record
            except (ValueError, KeyError, AttributeError) as error:
                raise ValueError(f"{path}:{number} is not an S2ORC record with a paper_id or corpusid") from error


def _is_in(field: str, record: Record) -> bool:
    names = record.get("mag_field_of_study") or [entry["category"] for entry in record.get("s2fieldsofstudy") or []]
    return field.casefold() in map(str.casefold, names)


def replace_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Put one mark for each run of citations, and lower-case the rest, as the authors did."""
    parts, position = [], 0
    for start, end in sorted(spans):
        parts.append(text[position:start])
        position = max(position, end)
    return merge_marks(" ".join(f" {MARK} ".join([*parts, text[position:]]).lower().split()))


def _paragraphs(record: Record) -> Iterator[str]:
    for paragraph in record.get("body_text") or []:
        yield replace_spans(paragraph["text"], ((span["start"], span["end"]) for span in paragraph["cite_spans"]))
    if content := record.get("content"):
        # Each kind of annotation is a JSON string of its own, whose offsets are sometimes strings too.
        paragraphs, citations = (
            [(int(span["start"]), int(span["end"])) for span in json.loads(content["annotations"].get(kind) or "[]")]
            for kind in ("paragraph", "bibref")
        )
        for first, last in paragraphs:
            inside = ((start - first, end - first) for start, end in citations if first <= start < last)
            yield replace_spans(content["text"][first:last], inside)


def build(texts: Sequence[Path], metadata: Sequence[Path], field: str, papers: int) -> list[str]:
    """The paragraphs of the first `papers` papers of `field` that have any."""
    wanted = {paper for paper, record in _records(metadata) if _is_in(field, record)}
    paragraphs: list[str] = []
    taken: set[str] = set()
    for paper, record in _records(texts):
        if len(taken) == papers:
            break
        if paper not in taken and (paper in wanted or _is_in(field, record)):
            try:
                found = list(filter(None, _paragraphs(record)))
            except (KeyError, TypeError, ValueError) as error:
                raise ValueError(f"the text of paper {paper} is not in S2ORC's form: {error!r}") from error
            if found:
                taken.add(paper)
                paragraphs += found
    if not paragraphs:
        raise ValueError(f"no record with text is in the field {field!r}; are the metadata files given?")
    return paragraphs
