"""CSL JSON and CSL YAML, as Zotero, Pandoc and Manubot write them."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from citelsp.identifiers import identifiers_in
from citelsp.project.bibliography import hayagriva
from citelsp.project.bibliography.contents import Bibliography, Problem
from citelsp.project.bibliography.fields import first_year
from citelsp.reference import Reference

_TAG = re.compile(r"</?(?:i|b|em|strong|sub|sup|sc|span|p|jats:[\w-]+)\b[^<>]*>")
_PANDOC_SPAN = re.compile(r"\[([^\[\]]*)\]\{\.[\w-]+\}")
_MARKDOWN = re.compile(r"\\([\\*`$<\[\]@~^_&#])|([*~^])(?![\s*])([^*~^\\]{1,80})(?<!\s)\2")  # an escape, or emphasis
# Manubot files an item under a hash, and notes the identifier by which it is cited.
_STANDARD_ID = re.compile(r"^standard_id: *(\S+)", re.MULTILINE)
_JSON_ITEM = re.compile(r"^[ \t\[]*\{", re.MULTILINE)
_YAML_ITEM = re.compile(r"^ *- ", re.MULTILINE)
KINDS = {
    "article-journal": "article",
    "article-magazine": "article",
    "article-newspaper": "article",
    "book": "book",
    "chapter": "incollection",
    "paper-conference": "inproceedings",
    "report": "techreport",
    "thesis": "phdthesis",
}


@lru_cache(maxsize=16)
def read(path: Path, text: str, as_library: bool = False) -> Bibliography:
    is_json = path.suffix.lower() == ".json"
    whole = _load(text, is_json)
    if not is_json and (hayagriva.is_hayagriva(whole) or (whole is None and hayagriva.FIRST_ENTRY.match(text))):
        return _read_hayagriva(path, text, whole)
    if isinstance(whole, dict):
        whole = whole.get("references", whole.get("items", [whole] if "id" in whole else None))
    if isinstance(whole, list):
        return Bibliography(from_items(whole, path, as_library))
    items, problems = [], []
    for line, chunk in _chunks(text, _JSON_ITEM if is_json else _YAML_ITEM):
        item = _load(chunk.strip("[], \t\r\n") if is_json else chunk, is_json)
        if item is None:
            problems.append(
                Problem(path, line, f"an entry is left out: it is not valid {'JSON' if is_json else 'YAML'}")
            )
        items += item if isinstance(item, list) else [item]
    references = from_items(items, path, as_library)
    if not references and text.strip():
        return Bibliography((), (Problem(path, 1, "no references are read: it is not a list of CSL items"),))
    return Bibliography(references, tuple(problems))


def _read_hayagriva(path: Path, text: str, whole: object) -> Bibliography:
    """One entry that cannot be loaded does not cost the others, and two under one key are both kept."""
    chunks = list(_chunks(text, hayagriva.ENTRY))
    is_whole = isinstance(whole, dict) and len(whole) >= len(chunks)
    loaded = [(1, whole)] if is_whole else [(line, _load(chunk, is_json=False)) for line, chunk in chunks]
    items = [item for _, entries in loaded if isinstance(entries, dict) for item in hayagriva.as_csl(entries)]
    faults = (line for line, entries in loaded if not isinstance(entries, dict))
    problems = (Problem(path, line, "an entry is left out: it is not valid YAML") for line in faults)
    return Bibliography(from_items(items, path), tuple(problems))


def from_items(items: Iterable[object], path: Path, as_library: bool = False) -> tuple[Reference, ...]:
    """References from loaded CSL items, such as the `references` of a Markdown file's front matter."""
    found = (_reference(item, path, as_library) for item in items if isinstance(item, dict))
    return tuple(filter(None, found))


def _load(text: str, is_json: bool) -> Any:
    if is_json:
        try:
            return json.loads(text, strict=False)
        except (ValueError, RecursionError):
            return None
    import yaml

    try:
        # Every value stays a string, so that the key 007 or the name No is kept. The C loader crashes on deep nesting.
        return next((document for document in yaml.load_all(text, yaml.BaseLoader) if document), None)
    except (yaml.YAMLError, RecursionError):
        return None


def _chunks(text: str, item_start: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Cut a file that cannot be loaded whole at the items indented no deeper than its first."""
    marks = list(item_start.finditer(text))
    starts = [mark.start() for mark in marks if len(mark[0]) <= len(marks[0][0])]
    line, counted = 1, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line += text.count("\n", counted, start)
        counted = start
        yield line, text[start:end]


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(_text(part) for part in value[:100] if isinstance(part, str))
    if not isinstance(value, str | int):
        return ""
    text = _PANDOC_SPAN.sub(r"\1", _TAG.sub("", html.unescape(str(value))))
    text = _MARKDOWN.sub(lambda found: found[1] or found[3], text)
    # JSON can hold half a surrogate pair, which no output could encode.
    return " ".join(text.encode(errors="replace").decode().split())


def _year(issued: object) -> str:
    for _ in range(4):  # {"date-parts": [[2017, 5]]}, [{"year": 2017}], {"raw": "May 2017"} or "2017-05"
        if isinstance(issued, dict):
            issued = next((issued[name] for name in ("date-parts", "year", "raw", "literal") if name in issued), "")
        elif isinstance(issued, list):
            issued = issued[0] if issued else ""
    return first_year(_text(issued))


def _names(people: object) -> list[tuple[str, str]]:
    """Family and given names. An organisation has no given name."""
    names = []
    for person in people[:500] if isinstance(people, list) else [people]:
        if isinstance(person, dict):
            family = _text(person.get("family") or person.get("literal") or person.get("name"))
            names.append((f"{_text(person.get('non-dropping-particle'))} {family}".strip(), _text(person.get("given"))))
        else:
            family, _, given = _text(person).partition(", ")
            names.append((family, given))
    return [name for name in names if name[0]]


def _reference(item: dict[str, Any], path: Path, as_library: bool) -> Reference | None:
    key = item.get("id") or item.get("citation-key")
    if not isinstance(key, str | int):
        return None
    key = str(key).strip().encode(errors="replace").decode()
    # Pandoc knows an item by its id alone. One that is copied out of a library can take a better name than an address.
    if as_library and isinstance(item.get("citation-key"), str) and key.startswith("http://zotero.org/"):
        key = _text(item["citation-key"])
    if ":" not in key and isinstance(note := item.get("note"), str) and (standard := _STANDARD_ID.search(note)):
        key = standard[1].encode(errors="replace").decode()
    labels = {"DOI": "", "doi": "", "PMID": "pmid:", "URL": "", "url": "", "number": "", "note": ""}
    named = (f"{label}{item[name]}" for name, label in labels.items() if isinstance(item.get(name), str | int))
    identifiers = identifiers_in(" , ".join(named).replace("\\<", "<"))
    return Reference(
        key=key,
        title=_text(item.get("title")),
        authors=tuple(family for family, _ in _names(item.get("author") or item.get("editor"))),
        year=_year(item.get("issued")),
        venue=_text(item.get("container-title") or item.get("publisher")),
        keywords=_text(item.get("keyword")),
        abstract=_text(item.get("abstract")),
        path=path,
        item=item,
        kind=KINDS.get(_text(item.get("type")), "misc"),
        doi=identifiers.get("doi", ""),
        arxiv=identifiers.get("arxiv", ""),
        pmid=identifiers.get("pmid", ""),
        has_editors=bool(item.get("editor")),
    )
