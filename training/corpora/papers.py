"""A paper as training sees it, and the folder of JSON files that keeps papers between steps."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from citelsp.errors import CitelspError
from citelsp.prose.paragraph import lone_sentence
from citelsp.prose.sentence import Citation, Sentence, Span
from citelsp.reference import Reference

_HELD_OUT_PERCENT = 10  # for development, and as much again for the test

_STORED = ("key", "title", "authors", "year", "venue", "keywords", "abstract")


@dataclass(frozen=True)
class Paper:
    """Its sentences' offsets are into their own texts, laid end to end."""

    name: str
    field: str
    sentences: tuple[Sentence, ...]
    references: tuple[Reference, ...] = ()

    @property
    def split(self) -> str:
        """ "train", "dev" or "test": by the name alone, so that it never changes as the corpora grow."""
        # The chapters of a book share their authors and their subject, so they stay together.
        work = self.name.partition("/")[0] if self.field == "linguistics" else self.name
        return ("dev", "test", "train")[min(2, int(_digest(work), 16) % 100 // _HELD_OUT_PERCENT)]


def write_paper(folder: Path, paper: Paper) -> None:
    record = {
        "name": paper.name,
        "sentences": [_stored(sentence) for sentence in paper.sentences],
        "references": [{name: getattr(entry, name) for name in _STORED} for entry in paper.references],
    }
    path = folder / paper.field / paper.split / f"{_digest(paper.name)}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(record, ensure_ascii=False), encoding="utf-8")


def fields_in(folder: Path) -> list[str]:
    fields = sorted({path.parent.name for path in folder.glob("*/train")})
    if not fields:
        raise CitelspError(f"there are no papers in {folder}; make them with `python -m training.corpora`")
    return fields


def read_papers(folder: Path, split: str, fields: Iterable[str] | None = None) -> Iterator[Paper]:
    """Field by field, and within each in a fixed order that is as good as random."""
    for field in fields or fields_in(folder):
        for path in sorted((folder / field / split).glob("*.json")):
            record = json.loads(path.read_text(encoding="utf-8"))
            sentences, base = [], 0
            for stored in record["sentences"]:
                sentences.append(_restored(stored, base))
                base = sentences[-1].end + 1
            references = (Reference(**entry | {"authors": tuple(entry["authors"])}) for entry in record["references"])
            yield Paper(record["name"], field, tuple(sentences), tuple(references))


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def _stored(sentence: Sentence) -> list[Any]:
    citations = [[c.keys, c.command, c.narrative, c.word, c.grammatical] for c in sentence.citations]
    return [sentence.text, sentence.wording.kind, sentence.cited, citations, *sentence[2:]]


def _restored(stored: list[Any], base: int) -> Sentence:
    text, kind, cited, stored_citations, *position = stored
    citations = []
    for keys, command, narrative, word, grammatical in stored_citations:
        at = len(" ".join(text.split()[: word + 1]))
        citations.append(Citation(at, at, tuple(keys), command, Span(at, at), narrative, word, grammatical))
    wording = replace(lone_sentence(text).wording, kind=kind, cited=cited, citations=tuple(citations))
    return Sentence(wording, base, *position)
