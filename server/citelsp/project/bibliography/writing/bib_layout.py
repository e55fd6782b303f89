"""Laying out a BibTeX entry as the file's latest ones are."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, TypeVar

from citelsp.project.bibliography.bibtex import MONTHS
from citelsp.project.bibliography.writing.bib_fields import Entry

T = TypeVar("T")

_SAMPLE = 30_000  # characters, from the end
_START = re.compile(r"^[ \t]*@(?!string|comment|preamble)(\w+)\s*[{(]", re.IGNORECASE | re.MULTILINE)
_FIELD = re.compile(r"(?:^([ \t]*)|(?<=,) ?)([A-Za-z][\w-]*)([ \t]*)=([ \t]*)([{\"\w])", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*%.*", re.MULTILINE)
_CAMEL = {"inproceedings": "InProceedings", "incollection": "InCollection", "techreport": "TechReport"}


class Layout(NamedTuple):
    indent: str | None = "  "  # None: an entry is one line
    before_equals: str = " "
    column: int = 0  # the width to which names are padded, where the equals signs stand in line
    pads_left: bool = False
    after_equals: str = " "
    quotes: bool = False
    bare_year: bool = False
    ending: str = ",\n}"
    kind_case: str = "article"  # how it would write these two words
    name_case: str = "title"
    order: tuple[str, ...] = ()
    blank_line: bool = True
    biblatex_fields: bool | None = None  # None in an empty file
    is_closed: bool = True  # its last entry ends

    def write(self, key: str, entry: Entry) -> str:
        kind, fields = entry
        known = iter(sorted((name for name in fields if name in self.order), key=self.order.index))
        names = [next(known) if name in self.order else name for name in fields]
        lines = [self._field(name, fields[name]) for name in names]
        kind = _CAMEL.get(kind, kind.title()) if self.kind_case == "Article" else _cased(kind, self.kind_case)
        return (", " if self.indent is None else ",\n").join([f"@{kind}{{{key}", *lines]) + self.ending

    def _field(self, name: str, value: str) -> str:
        if not ((name == "month" and value in MONTHS) or (name == "year" and self.bare_year and value.isdigit())):
            value = f'"{value}"' if self.quotes and not re.search(r'(?<!\{\\)"', value) else f"{{{value}}}"
        name = (self.indent or "") + _cased(name, self.name_case)
        name = name.rjust(self.column) if self.pads_left else name.ljust(self.column)
        return f"{name}{self.before_equals}={self.after_equals}{value}"


@lru_cache(maxsize=8)
def layout_of(text: str) -> Layout:
    text = _COMMENT.sub("", text[-_SAMPLE:].replace("\r\n", "\n").replace("\r", "\n"))
    starts = list(_START.finditer(text))
    ends = [start.start() for start in starts[1:]] + [len(text)]
    entries = [text[start.start() : end] for start, end in zip(starts, ends, strict=False)]
    if not (fields := [field for entry in entries for field in _FIELD.finditer(entry)]):
        return Layout(is_closed=not entries or _is_closed(entries[-1]))
    names = Counter(field[2].lower() for field in fields)
    fullest = max(reversed(entries), key=lambda entry: len(_FIELD.findall(entry)))
    layout = Layout(
        indent=None,
        before_equals=_commonest(field[3][:1] for field in fields),
        after_equals=_commonest(field[4] for field in fields),
        quotes=_mostly(field[5] == '"' for field in fields if not field[5].isalnum()),
        bare_year=_mostly(field[5].isdigit() for field in fields if field[2].lower() == "year"),
        ending="}",
        kind_case=_commonest(_case(start[1], "article") for start in starts),
        name_case=_commonest(_case(field[2], "title") for field in fields),
        order=tuple(field[2].lower() for field in _FIELD.finditer(fullest)),
        blank_line=not _mostly(not entry.endswith("\n\n") for entry in entries[:-1]),
        biblatex_fields=names["date"] + names["journaltitle"] > names["year"] + names["journal"],
        is_closed=_is_closed(entries[-1]),
    )
    if len(on_lines := [field for field in fields if field[1] is not None]) < len(entries):
        return layout
    endings = (re.search(r"(,?)(\n[ \t]*| ?)[})]\s*\Z", entry) for entry in entries)
    ending = _commonest([f"{found[1]}{found[2]}}}" for found in endings if found] or ["\n}"])
    layout = layout._replace(indent=_commonest(field[1] for field in on_lines), ending=ending)
    width = _commonest(len(field[1] + field[2] + field[3]) for field in on_lines)
    in_line = [field for field in on_lines if len(field[1] + field[2] + field[3]) == width]
    if len({len(field[2]) for field in in_line}) > 1 and 2 * len(in_line) > len(on_lines):
        pads_left = len({field[1] for field in in_line}) > 2
        layout = layout._replace(column=width - len(layout.before_equals), pads_left=pads_left)
    return layout._replace(indent="") if layout.pads_left else layout


def _is_closed(entry: str) -> bool:
    return entry.count("{") <= entry.count("}")


def _commonest(values: Iterable[T]) -> T:
    """A tie goes to the latest."""
    return Counter(reversed(list(values))).most_common(1)[0][0]


def _mostly(facts: Iterable[bool]) -> bool:
    counted = Counter(facts)
    return counted[True] > counted[False]


def _case(word: str, sample: str) -> str:
    return sample.upper() if word.isupper() else sample.title() if word[0].isupper() else sample


def _cased(word: str, sample: str) -> str:
    return word.upper() if sample.isupper() else word.title() if sample.istitle() else word
