"""What the fields of reference managers, and of Word itself, cite. Each work becomes a CSL item."""

import base64
import json
import re
import unicodedata
from collections.abc import Iterable
from itertools import count
from typing import Any

from lxml import etree

from citelsp.formats.word.package import Element, local_name, parse_xml

Item = dict[str, Any]

_LIST = re.compile(r"\s*(?:BIBLIOGRAPHY\b|ADDIN [^{<]{0,40}(?:BIBL|REFLIST|REFERENCES))", re.IGNORECASE)
_GENERATED = re.compile(r"\s*(?:TOC|INDEX)\b")
_CITATION = re.compile(r"\s*(?:CITATION\b|ADDIN [^{<]{0,40}(?:CIT|ZOTERO_(?:ITEM|TEMP)|\{\{))", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\s*(?:CITATION Placeholder\d|ADDIN ZOTERO_TEMP)")
_SOURCE_TAG = re.compile(r"(?:CITATION|\\m)\s+\"?([^\s\"\\]+)")
_MENDELEY_CITE = "MENDELEY_CITATION_v3_"
_KINDS = {"journalarticle": "article-journal", "book": "book", "booksection": "chapter", "report": "report"}
_KINDS |= {"conferenceproceedings": "paper-conference", "conferencepaper": "paper-conference", "thesis": "thesis"}


def lists_references(instruction: str) -> bool:
    return bool(_LIST.match(instruction))


def lists_contents(instruction: str) -> bool:
    return bool(_GENERATED.match(instruction))


def cites(instruction: str) -> bool:
    return bool(_CITATION.match(instruction)) and not lists_references(instruction)


class Works:
    """Each has one key, however many fields hold a copy of it."""

    def __init__(self, custom_parts: Iterable[Element]) -> None:
        self.items: dict[str, Item] = {}
        self._keys: dict[str, str] = {}  # by DOI, and by title and year
        for source in (source for part in custom_parts if local_name(part) == "Sources" for source in part):
            if (tag := source.findtext("{*}Tag")) and not tag.startswith("Placeholder"):
                self.items[tag] = _from_word(source) | {"id": tag}

    def keys(self, instruction: str, data: str) -> tuple[str, ...] | None:
        """None where the field does not say in a known way what it cites, and () for a placeholder."""
        if _PLACEHOLDER.match(instruction):
            return ()
        if instruction.lstrip().startswith("CITATION"):
            return tuple(_SOURCE_TAG.findall(instruction)) or None
        try:
            return tuple(dict.fromkeys(map(self._key, _items(instruction, data)))) or None
        except (ValueError, RecursionError, LookupError, TypeError, AttributeError, etree.LxmlError):
            return None  # any program may have written it, or cut it short

    def _key(self, item: Item) -> str:
        year = found[0] if (found := re.search(r"[12]\d{3}", str(item.get("issued", "")))) else ""
        title = _letters(str(item.get("title", "")))
        marks = [mark for mark in (str(item.get("DOI") or "").lower(), title and f"{title} {year}") if mark]
        if key := next((self._keys[mark] for mark in marks if mark in self._keys), None):
            return key
        first = next(iter(item.get("author") or item.get("editor") or [{}]))
        name = _letters(first.get("family") or first.get("literal") or "") or title[:12] or "work"
        stem = str(item.get("citation-key") or f"{name[:30]}{year}")
        key = next(key for n in count(1) if (key := stem if n == 1 else f"{stem}-{n}") not in self.items)
        self._keys.update(dict.fromkeys(marks, key))
        self.items[key] = item | {"id": key}
        return key


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).lower()


def _items(instruction: str, data: str) -> list[Item]:
    if _MENDELEY_CITE in instruction:
        instruction = base64.b64decode(instruction.partition(_MENDELEY_CITE)[2] + "==").decode()
    elif "EN.CITE" in instruction[:30]:
        # EndNote moves a long record out of the instruction, into the field's data.
        written = instruction if "<EndNote>" in instruction else base64.b64decode(data).decode(errors="replace")
        cited = parse_xml(written[written.index("<EndNote>") : written.rindex("</EndNote>") + 10].encode())
        return [_from_endnote(cite) for cite in cited.iter("Cite")]
    citation = json.JSONDecoder(strict=False).raw_decode(instruction, instruction.index("{"))[0]
    return [cited["itemData"] for cited in citation["citationItems"] if cited.get("itemData")]


def _from_endnote(cite: Element) -> Item:
    def texts(*paths: str) -> list[str]:
        return next(filter(None, (["".join(one.itertext()) for one in cite.iterfind(path)] for path in paths)), [""])

    kind = cite.find("record/ref-type")
    names = (name.partition(",") for name in texts("record/contributors/authors/author", "Author"))
    return {
        "type": _KINDS.get(_letters("" if kind is None else kind.get("name", "")), "document"),
        "title": texts("record/titles/title")[0],
        "author": [{"family": family.strip(), "given": given.strip()} for family, _, given in names],
        "issued": texts("record/dates/year", "Year")[0],
        "container-title": texts("record/titles/secondary-title", "record/periodical/full-title")[0],
        "publisher": texts("record/publisher")[0],
        "keyword": texts("record/keywords/keyword"),
        "abstract": texts("record/abstract")[0],
        "DOI": texts("record/electronic-resource-num")[0],
    }


def _from_word(source: Element) -> Item:
    def text(*names: str) -> str:
        return next(filter(None, (source.findtext(f"{{*}}{name}") for name in names)), "")

    def people(role: str) -> list[Item]:
        under = f"{{*}}Author/{{*}}{role}/"
        return [
            {"family": person.findtext("{*}Last"), "given": person.findtext("{*}First")}
            for person in source.iterfind(under + "{*}NameList/{*}Person")
        ] or [{"literal": body.text} for body in source.iterfind(under + "{*}Corporate")]

    return {
        "type": _KINDS.get(text("SourceType").lower(), "document"),
        "title": text("Title"),
        "author": people("Author"),
        "editor": people("Editor"),
        "issued": text("Year"),
        "container-title": text("JournalName", "BookTitle", "ConferenceName", "PeriodicalTitle", "InternetSiteTitle"),
        "publisher": text("Publisher"),
        "DOI": text("DOI"),
        "URL": text("URL"),
    }
