"""Headings, list items, footnotes, captions, and the commands that some classes have for an abstract."""

import re

from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.slides import OVERLAY
from citelsp.formats.latex.source import Cursor
from citelsp.prose.assembly import RUN_IN_LEVEL
from citelsp.prose.events import Edge, Heading
from citelsp.prose.writer import plain_text, title_parts

_LEVELS = {
    **dict.fromkeys(("part", "chapter", "addchap", "addpart"), 0),
    **dict.fromkeys(("section", "addsec"), 1),
    **dict.fromkeys(("subsection", "bmhead"), 2),
    "subsubsection": 3,
    **dict.fromkeys(("paragraph", "minisec"), RUN_IN_LEVEL),
    "subparagraph": RUN_IN_LEVEL + 1,
}
_REGIONS = """abstract Abstract acknowledgments acknowledgements acknowledgment acknowledgement acknow ack acks keywords
    keyword dedication"""
_REGIONS_BY_OTHER_NAMES = {
    "funding": "funding",
    "authorcontributions": "author contributions",
    "conflictsofinterest": "competing interests",
    "dataavailability": "data availability",
    "significancestatement": "abstract",
}
_LOWER_CASE_NEXT = re.compile(r"\s*[a-z]")
_GROUP_NEXT = re.compile(r"\s?\{")
_TITLE_NEXT = re.compile(r"\*?[\[{]")
_OPEN_TITLE = re.compile(r"[ \t]*[\[{][^\n]*")


def _heading(reader: Reader, cursor: Cursor) -> None:
    level = _LEVELS[cursor.command]
    title = cursor.arguments("s<og")[-1]
    reader.out.end_paragraph("body")
    if title is None:
        cursor.take(_OPEN_TITLE)
    else:
        start = cursor.span[0]
        with reader.out.capture() as pieces:
            reader.read(title)
        reader.out.events.append(Heading(start, level, plain_text(pieces).rstrip(".:"), "", title_parts(pieces, start)))


def heading_if_titled(reader: Reader, cursor: Cursor, like: str) -> None:
    if cursor.peek(_TITLE_NEXT):
        cursor.command = like
        _heading(reader, cursor)


def _appendix(reader: Reader, cursor: Cursor) -> None:
    reader.out.end_paragraph("body")
    reader.out.events.append(Heading(cursor.span[0], 1, "Appendix"))


def _region(reader: Reader, cursor: Cursor) -> None:
    name = _REGIONS_BY_OTHER_NAMES.get(cursor.command, cursor.command.lower())
    cursor.argument("o")
    reader.out.end_paragraph()
    if not cursor.peek(_GROUP_NEXT):
        reader.out.events.append(Heading(cursor.span[0], RUN_IN_LEVEL, name.capitalize()))
        return
    reader.out.events.append(Edge(cursor.span[0], (name,), True))
    while cursor.peek(_GROUP_NEXT) and (content := cursor.argument("l")):  # structured abstracts have several
        reader.read(content)
        reader.out.end_paragraph()
    reader.out.events.append(Edge(cursor.span[1], (name,), False))


def _item(reader: Reader, cursor: Cursor) -> None:
    _, label = cursor.arguments("<o")
    cursor.take(OVERLAY)
    if reader.inline_lists:
        reader.out.atom(" ", *cursor.span)
        return
    reader.out.end_paragraph("item")
    if label and cursor.peek(_LOWER_CASE_NEXT) and re.search(r"[^\W\d]{3}[} ]*$", label.code[-20:]):
        reader.read(label)  # it is the sentence's subject
        reader.out.group(*cursor.span, "label")
        reader.out.atom(" ", cursor.span[1], cursor.span[1])
    elif label:
        first = len(reader.out.events)
        reader.plain(label)
        reader.out.carry_citations(first)


def _footnote(reader: Reader, cursor: Cursor) -> None:
    cursor.arguments("oo")
    content = cursor.argument("l") if cursor.peek(_GROUP_NEXT) else None
    first = len(reader.out.events)
    with reader.out.aside("footnote"):
        reader.read(content or (cursor.rest_of_paragraph() if cursor.peek(_GROUP_NEXT) else None))
    reader.out.footnote(*cursor.span, reader.out.cites(first))


def _caption(reader: Reader, cursor: Cursor) -> None:
    cursor.arguments("sgo" if cursor.command in ("captionof", "tablenotetext") else "so")
    for text in cursor.arguments("lol" if cursor.command == "bicaption" else "l")[::2]:
        with reader.out.aside("caption"):
            reader.read(text)


def _captioned(reader: Reader, cursor: Cursor) -> None:
    options, *parts = cursor.arguments("oGGG" if cursor.command == "ctable" else "og")
    reader.captions(options)
    for part in filter(None, parts):
        reader.skim(part)


def _subfloat(reader: Reader, cursor: Cursor) -> None:
    first, second = cursor.arguments("oo")
    with reader.out.aside("caption"):
        reader.read(second or first)


def _paragraph_break(reader: Reader, cursor: Cursor) -> None:
    cursor.arguments("o" * (cursor.command == "tableofcontents"))
    reader.out.end_paragraph()


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(_LEVELS, _heading),
    **dict.fromkeys(("appendix", "appendices"), _appendix),
    **dict.fromkeys(("abstract", "acknowledgments", "acknowledgements", "keywords"), _region),
    "item": _item,
    **dict.fromkeys(("footnote", "footnotetext", "endnote", "sidenote", "tablefootnote"), _footnote),
    **dict.fromkeys(("caption", "captionof", "subcaption", "subcaptionbox", "tablecaption", "figcaption"), _caption),
    **dict.fromkeys(("tablecomments", "topcaption", "bottomcaption", "captionabove", "captionbelow"), _caption),
    **dict.fromkeys(("tablenotetext", "tablerefs", "captionbox", "bicaption", "tabcaption", "processtable"), _caption),
    **dict.fromkeys(("ctable", "lstinputlisting"), _captioned),
    **dict.fromkeys(("subfloat", "subfigure", "subtable"), _subfloat),
    **dict.fromkeys(("par", "maketitle", "bigskip", "medskip", "smallskip", "tableofcontents"), _paragraph_break),
}
CONVENTIONS: dict[str, Handler] = dict.fromkeys((*_REGIONS.split(), *_REGIONS_BY_OTHER_NAMES), _region)
CONVENTIONS |= dict.fromkeys(("tbl", "tabnote", "sidecaption", "tablefoot", "tablebib", "tabularnote"), _caption)
