"""A work as a CSL item: the one form between the catalogues and the writers of each bibliography format."""

import html
import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote

# As `cleaned` gives it: no value is empty, and the only markup is <i>, <b>, <sub> and <sup>, in the titles.
Record = dict[str, Any]
Marks = Mapping[str, tuple[str, str]]  # for each of those tags, what opens and closes it

HTML: Marks = {name: (f"<{name}>", f"</{name}>") for name in ("i", "b", "sub", "sup")}
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]{0,30})(?:\s+[\w:-]+=[^<>]{0,300})?\s*/?>")
_KEPT_TAG = re.compile(r"<(/?)(i|b|sub|sup)>")
_SYNONYMS = {"em": "i", "italic": "i", "strong": "b", "bold": "b", "inf": "sub"}
_BREAKS = frozenset({"p", "br", "title", "sec", "div", "li"})
_SECOND_COPY = re.compile(r"<((?:mml:)?annotation)\b.{0,2000}?</\1>", re.DOTALL)  # a formula once more, in TeX
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,30};)")
_TITLES = ("title", "container-title")
_PLAIN = ("collection-title", "volume", "issue", "number", "page", "edition", "genre", "publisher", "publisher-place")
_LONGEST = 5000


def cleaned(item: Mapping[str, Any]) -> Record:
    """What can be used of an item from anywhere. A value of the wrong shape is left out."""
    url = plain_text(item.get("URL"))
    record = {
        "type": plain_text(item.get("type")) or "document",
        "author": _people(item.get("author")),
        "editor": _people(item.get("editor")),
        **{name: rich_text(item.get(name)) for name in _TITLES},
        "issued": {"date-parts": [date]} if (date := date_parts(item.get("issued"))) else None,
        **{name: plain_text(item.get(name)) for name in (*_PLAIN, "ISBN", "PMID", "keyword", "abstract")},
        "DOI": doi[0] if (doi := re.search(r"10\.\d{4,}\S*/\S+", _line(item.get("DOI")))) else None,
        "URL": quote(url, safe="%/:=&?~#+!$,;'@()*[]") if re.match(r"(?:https?|ftp)://", url) else None,
    }
    return {name: value for name, value in record.items() if value}


def rich_text(value: object) -> str:
    """Publishers deposit HTML, JATS and MathML, and often escape it twice."""
    text = _SECOND_COPY.sub("", _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), _string(value)))
    text = re.sub(r"\s*\n\s*(?=<su[bp]>)", "", text)

    def known(tag: re.Match[str]) -> str:
        name = tag[2].lower().rpartition(":")[2]
        name = _SYNONYMS.get(name, name)
        if name in HTML:
            return f"<{tag[1]}{name}>"
        is_markup = tag[1] or ":" in tag[2] or "=" in tag[0] or f"</{tag[2]}>" in text  # unlike List<T>
        return " " if name in _BREAKS else "" if is_markup else tag[0]

    return rendered(_line(_TAG.sub(known, text)), HTML)


def plain_text(value: object) -> str:
    return rendered(rich_text(value), {})


def rendered(text: str, marks: Marks, escape: Callable[[str], str] = str) -> str:
    """Rich text in another markup, which always nests and closes."""
    pieces = _KEPT_TAG.split(text)
    written = [escape(pieces[0])]
    opened: list[str] = []
    for closes, name, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if name in marks and not closes and name not in opened:
            opened.append(name)
            written.append(marks[name][0])
        while closes and name in opened:
            written.append(marks[opened.pop()][1])
        written.append(escape(following))
    return "".join(written + [marks[name][1] for name in reversed(opened)])


def date_parts(date: object) -> list[int]:
    """Year, month and day, as far as they are known, from any of CSL's ways to write them."""
    if isinstance(date, list):
        date = date[0] if date else None
    if isinstance(date, dict):
        parts = date.get("date-parts")
        if isinstance(parts, list) and parts and isinstance(parts[0], list):
            date = "-".join(map(_string, parts[0][:3]))
        else:
            date = date.get("raw") or date.get("literal") or date.get("year")
    found = re.search(r"(?<!\d)([12]\d{3})(?:-(1[0-2]|0?[1-9])(?:-(3[01]|[12]\d|0?[1-9]))?)?(?!\d)", _string(date))
    return [int(part) for part in found.groups() if part] if found else []


def iso_date(record: Record) -> str:
    return "-".join(f"{part:02}" for part in date_parts(record.get("issued")))


def arxiv_id(record: Record) -> str:
    """Of a preprint, which has it as its number, as in Zotero."""
    found = re.fullmatch(r"arXiv:([\w./-]+)", record.get("number", ""), re.ASCII)
    return found[1] if found else ""


def _people(people: object) -> list[dict[str, str]]:
    names = []
    for person in people[:_LONGEST] if isinstance(people, list) else [people]:
        if isinstance(person, str):
            person = dict(zip(("family", "given"), person.split(", ", 1), strict=False))
        if not isinstance(person, dict):
            continue
        parts = {name: plain_text(value) for name, value in person.items() if isinstance(value, str)}
        family = " ".join(filter(None, map(parts.get, ("dropping-particle", "non-dropping-particle", "family"))))
        if family and parts.get("given"):
            suffix = {"suffix": parts["suffix"]} if parts.get("suffix") else {}
            names.append({"family": family, "given": parts["given"], **suffix})
        elif whole := family or parts.get("literal") or parts.get("name") or parts.get("given"):
            names.append({"literal": whole})
    return names


def _string(value: object) -> str:
    if isinstance(value, list):
        value = value[0] if value else None
    return str(value)[:_LONGEST] if isinstance(value, str | int) else ""


def _line(value: object) -> str:
    """Without line breaks, and without what would act on a terminal."""
    text = " ".join(_string(value).split())
    return unicodedata.normalize("NFC", text if text.isprintable() else "".join(filter(str.isprintable, text)))
