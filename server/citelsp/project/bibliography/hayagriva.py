"""Hayagriva, the YAML in which Typst keeps references. Its entries become CSL items."""

import re
from typing import Any, TypeGuard

ENTRY = re.compile(r"^(?=[^\s#-][^\n]*:)", re.MULTILINE)
FIRST_ENTRY = re.compile(r"(?:[#-].*\n|\s*\n)*+(?!references:)[^\s#-].*:\s*\n[ \t]+[\w-]+:")

_KINDS = {"book": "book", "anthology": "book", "chapter": "chapter", "anthos": "chapter", "report": "report"}
_KINDS |= {"thesis": "thesis", "web": "webpage", "blog": "webpage", "repository": "software"}
_PARTICLES = ("van", "von", "der", "den", "de", "del", "di", "da", "la", "le", "du")


def is_hayagriva(loaded: object) -> TypeGuard[dict[str, Any]]:
    """A mapping from keys to entries, where CSL has a list."""
    return isinstance(loaded, dict) and any(isinstance(entry, dict) and "type" in entry for entry in loaded.values())


def as_csl(entries: dict[str, Any]) -> list[dict[str, object]]:
    return [_item(key, entry) for key, entry in entries.items() if isinstance(entry, dict)]


def _item(key: str, entry: dict[str, Any]) -> dict[str, object]:
    parents = entry.get("parent")
    parent = next((one for one in (parents if isinstance(parents, list) else [parents]) if isinstance(one, dict)), {})

    def field(name: str) -> str:
        return _plain(entry.get(name) or parent.get(name))

    kind, numbers = _plain(entry.get("type")).lower(), entry.get("serial-number")
    numbers = numbers if isinstance(numbers, dict) else {"serial": numbers}
    in_proceedings = _plain(parent.get("type")).lower() in ("proceedings", "conference")
    article = "paper-conference" if in_proceedings else "article-journal" if parent else "article"
    return {
        "id": key,
        "type": article if kind == "article" else _KINDS.get(kind, "document"),
        "title": _plain(entry.get("title")),
        "author": _people(entry.get("author") or entry.get("organization") or parent.get("author")),
        "editor": _people(entry.get("editor") or parent.get("editor")),
        "issued": field("date"),
        "container-title": _plain(parent.get("title")),
        "publisher": field("publisher") or field("organization"),
        "volume": field("volume"),
        "issue": field("issue"),
        "page": field("page-range"),
        "abstract": field("abstract"),
        "URL": field("url"),
        "DOI": _plain(numbers.get("doi") or entry.get("doi")),
        "PMID": _plain(numbers.get("pmid")),
        "number": f"arXiv:{_plain(numbers['arxiv'])}" if numbers.get("arxiv") else _plain(numbers.get("serial")),
    }


def _plain(value: object) -> str:
    """Most fields are either a string, or a mapping that holds it with details. Braces only keep capitals."""
    if isinstance(value, dict):
        value = value.get("value") or value.get("name")
    return re.sub(r"\\([\\{}$])|[{}]", r"\1", value) if isinstance(value, str) else ""


def _people(people: object) -> list[dict[str, str]]:
    found = []
    for person in people[:500] if isinstance(people, list) else [people] if people else []:
        family, comma, given = _plain(person).partition(",")
        words = family.split()
        if isinstance(person, dict):
            family, given = f"{_plain(person.get('prefix'))} {family}", _plain(person.get("given-name"))
        elif not comma and isinstance(people, list) and 1 < len(words) < 5:
            # The format wants "Family, Given", but lists of names are often pasted in as they are printed.
            start = next((index for index, word in enumerate(words) if word in _PARTICLES), -1)
            family, given = " ".join(words[start:]), " ".join(words[:start])
        found.append({"family": family.strip(), "given": given.strip()})
    return found
