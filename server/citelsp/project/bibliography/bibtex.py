"""BibTeX and biblatex files."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from citelsp.identifiers import identifiers_in
from citelsp.project.bibliography.contents import Bibliography, Problem
from citelsp.project.bibliography.fields import balanced, family_names, first_year, plain
from citelsp.reference import Reference

# Its complaints come back as problems, with the file's name.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)

_MAX_VALUE = 100_000  # strings defined by doubling one another would otherwise fill the memory
_MOST_PARENTS = 20
_VALUE_MARK = re.compile(r'(?<!\\)[{}"#]')
_COMMENT_LINE = re.compile(r"^[ \t]*%.*", re.MULTILINE)
_COMMENT_AFTER_FIELD = re.compile(r'(?<=[},"])[ \t]*%.*')
_LINE_BEFORE_FIELD = re.compile(r'(?<=[}"\d])(?=[ \t]*\r?\n[ \t]*[\w-]+[ \t]*=)')
_LONE_CR = re.compile(r"\r(?!\n)")
_KEY = re.compile(r"[{(]\s*([^\s,]{1,80})")
_SIGNS = {"underscore": "_", "less": "<", "greater": ">"}
_SPELT_SIGN = re.compile(r"\\text(underscore|less|greater) ?|\$\\?([_<>])\$")  # as exporters write them in a DOI
_NOT_WORKS = frozenset({"xdata", "control"})
_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher", "howpublished")
_NOT_INHERITED = frozenset({"title", "subtitle", "shorttitle", "abstract", "keywords", "ids", "doi"})
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LINKS = ("crossref", "xdata")
_NAMING_KEYS = (*_LINKS, "xref", "related", "entryset")


class _Block(NamedTuple):
    kind: str  # the entry's type, or "string"
    key: str
    fields: dict[str, str]  # as written, with their delimiters
    raw: str


def read(files: Sequence[tuple[Path, str]]) -> dict[Path, Bibliography]:
    strings: dict[str, str] = {}
    entries: dict[Path, list[tuple[_Block, dict[str, str], bool]]] = {}
    parents: dict[str, dict[str, str]] = {}
    for path, text in files:
        entries[path] = []
        for block in _split(path, text)[0]:
            fields = {name: _value(written, strings) for name, written in block.fields.items()}
            if block.kind == "string":
                strings.update(fields)
                continue
            parents.setdefault(block.key.lower(), fields)
            entries[path].append((block, fields, bool(strings) and _uses(block, strings)))
    return {
        path: Bibliography(
            tuple(
                _reference(path, block, fields, uses_strings, parents)
                for block, fields, uses_strings in entries[path]
                if block.kind not in _NOT_WORKS
            ),
            _split(path, text)[1],
        )
        for path, text in files
    }


def parts(raw: str) -> tuple[str, dict[str, str]]:
    """The type and the fields of a `Reference.raw`. Raises ValueError if it is no entry."""
    if (block := next((block for _, _, block in _blocks(raw)), None)) is None:
        raise ValueError("the entry cannot be read")
    return block.kind.lower(), {name: _value(written, {}) for name, written in block.fields.items()}


def _write(kind: str, key: str, fields: Mapping[str, str]) -> str:
    """An entry whose field values are LaTeX already."""
    lines = "".join(
        f"  {name} = {value},\n" if name == "month" and value in MONTHS else f"  {name} = {{{value}}},\n"
        for name, value in fields.items()
        if value and balanced(value)
    )
    return f"@{kind}{{{key},\n{lines}}}"


@lru_cache(maxsize=2048)
def written_fields(entry: str) -> dict[str, str]:
    """Those of a `Reference.raw` that are not empty, as plain text. Not to be changed."""
    block = _mended(entry)
    fields = ((name, plain(_value(written, {}))) for name, written in (block.fields.items() if block else ()))
    return {name: value for name, value in fields if value}


@lru_cache(maxsize=16)
def _split(path: Path, text: str) -> tuple[tuple[_Block, ...], tuple[Problem, ...]]:
    blocks, problems = [], []
    # BibTeX has no comments, but an author who puts % before an entry means it to be gone.
    text = re.sub(r"(?m)^[ \t]*%.*@.*", "", _LONE_CR.sub("\n", text))
    found, lines = list(_blocks(text)), text.split("\n")
    for (line, raw, block), (next_line, _, _) in pairwise([*found, (len(lines) + 1, "", None)]):
        if block is None or any("=" in value and _LINE_BEFORE_FIELD.search(value) for value in block.fields.values()):
            block = _mended(raw + "\n".join(lines[line - 1 : next_line - 1]).partition(raw)[2]) or block
        if block is not None:
            blocks.append(block)
        elif not raw.lower().startswith(("@comment", "@preamble")):
            name = f"the entry {key[1]}" if (key := _KEY.search(raw)) else "an entry"
            problems.append(Problem(path, line, f"{name} is left out: check its key, braces, quotes and commas"))
    return tuple(blocks), tuple(problems)


def _mended(entry: str) -> _Block | None:
    """biber allows comments inside an entry, and a comma missing at a line's end leaves no doubt what is meant."""
    entry = _LINE_BEFORE_FIELD.sub(",", _COMMENT_AFTER_FIELD.sub("", _COMMENT_LINE.sub("", entry)))
    return next((block for _, _, block in _blocks(entry)), None)


def _blocks(text: str) -> Iterator[tuple[int, str, _Block | None]]:
    """The line and text of each entry or string, and its parts unless it is broken."""
    from bibtexparser import model
    from bibtexparser.splitter import Splitter

    for found in Splitter(text).split().blocks:
        line, raw = found.start_line + 1, found.raw
        # Repeated keys and fields count as failures, which hold the sound block.
        while isinstance(found, model.ParsingFailedBlock) and found.ignore_error_block is not None:
            found = found.ignore_error_block
        if isinstance(found, model.String):
            yield line, raw, _Block("string", "", {found.key.lower(): found.value}, raw)
        elif isinstance(found, model.Entry) and found.key and "\n" not in found.key:
            fields: dict[str, str] = {}
            for field in found.fields:
                # What stands on the lines before a field's name is a comment.
                fields.setdefault(field.key.rpartition("\n")[2].strip().lower(), field.value)
            yield line, raw, _Block(found.entry_type, found.key, fields, raw)
        elif isinstance(found, model.Entry | model.ParsingFailedBlock):
            yield line, raw, None


def _pieces(written: str) -> list[str]:
    """The parts that # joins."""
    if "#" not in written:
        return [written]
    pieces, depth, quoted, start = [], 0, False, 0
    for mark in _VALUE_MARK.finditer(written):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth == 0 and mark[0] == '"':
            quoted = not quoted
        elif depth == 0 and mark[0] == "#" and not quoted:
            pieces.append(written[start : mark.start()].strip())
            start = mark.end()
    return [*pieces, written[start:].strip()]


def _value(written: str, strings: Mapping[str, str]) -> str:
    value = ""
    for piece in _pieces(written):
        if piece.startswith(("{", '"')):
            # A comment may follow the last field's closing delimiter.
            value += piece[1 : piece.rfind("}" if piece[0] == "{" else '"')]
        else:
            value += strings.get(piece.lower(), piece)
        if len(value) > _MAX_VALUE:
            return value[:_MAX_VALUE]
    return value


def _uses(block: _Block, strings: Mapping[str, str]) -> bool:
    return any(piece.lower() in strings for written in block.fields.values() for piece in _pieces(written))


def _inherit(fields: dict[str, str], parents: Mapping[str, dict[str, str]]) -> dict[str, str]:
    """From its parents, and from theirs: a paper, its proceedings, their series."""
    merged = {name: value for name, value in fields.items() if name not in _LINKS}
    keys = list(_keys(fields, _LINKS))
    for key in keys:  # it grows
        parent = parents.get(key.lower(), {})
        for name, value in parent.items():
            if name not in _NOT_INHERITED and name not in _LINKS:
                merged.setdefault(name, value)
        if "title" in parent:
            merged.setdefault("booktitle" if "title" in merged else "title", parent["title"])
        keys += [further for further in _keys(parent, _LINKS) if further not in keys and len(keys) < _MOST_PARENTS]
    return merged


def _keys(fields: Mapping[str, str], names: Sequence[str]) -> tuple[str, ...]:
    return tuple(key.strip() for name in names if name in fields for key in fields[name].split(",") if key.strip())


def _identifying(fields: Mapping[str, str]) -> str:
    """The fields in which an entry names its own DOI, arXiv id or PubMed id, as one text."""
    archive = fields.get("eprinttype") or fields.get("archiveprefix") or "arxiv"
    labels = {"doi": "", "pmid": "pmid:", "eprint": f"{archive}:", "url": "", "journal": "", "howpublished": ""}
    labels |= {"journaltitle": "", "booktitle": "", "note": ""}
    text = " , ".join(label + fields[name] for name, label in labels.items() if name in fields)
    if fields.get("volume", "").startswith("abs/"):  # dblp
        text += f" , arxiv.org/{fields['volume']}"
    text = text.replace("{", "").replace("}", "").replace("\\url", " ")
    return _SPELT_SIGN.sub(lambda sign: sign[2] or _SIGNS[sign[1]], text)


def _reference(
    path: Path, block: _Block, fields: dict[str, str], uses_strings: bool, parents: Mapping[str, dict[str, str]]
) -> Reference:
    linked = "crossref" in fields or "xdata" in fields
    named = _keys(fields, _NAMING_KEYS)
    if linked:
        fields = _inherit(fields, parents)
    title = ": ".join(plain(fields[name]) for name in ("title", "subtitle") if fields.get(name))
    identifiers = identifiers_in(_identifying(fields))
    raw = block.raw
    if linked or uses_strings or "file" in fields:
        # A copy has to stand without its file's strings and parents, and not tell co-authors where the PDF lies.
        kept = {name: value for name, value in fields.items() if name[:1].isalpha() and name != "file"}
        raw = _write(block.kind, block.key, kept)
    return Reference(
        key=block.key,
        title=title or plain(fields.get("booktitle", "")),
        authors=family_names(fields.get("author") or fields.get("editor") or ""),
        year=first_year(fields.get("year") or fields.get("date") or ""),
        venue=plain(next((fields[name] for name in _VENUES if fields.get(name)), "")),
        keywords=plain(fields.get("keywords") or fields.get("keyword") or ""),
        abstract=plain(fields.get("abstract", "")),
        path=path,
        raw=raw,
        kind=block.kind.lower(),
        doi=identifiers.get("doi", ""),
        arxiv=identifiers.get("arxiv", ""),
        pmid=identifiers.get("pmid", ""),
        has_editors=bool(fields.get("editor")),
        aliases=_keys(fields, ("ids",)),
        parents=named,
    )
