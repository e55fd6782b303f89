"""Goes through a Word file's XML in reading order, as if its tracked changes were accepted."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from citelsp.formats.word import fields
from citelsp.formats.word.package import Element, Package, attribute, local_name
from citelsp.formats.word.text import Comment, Paragraph, Piece, PieceKind, WordText

_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "tblPr", "trPr", "tcPr", "sectPr", "rt"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_SYMBOL_FONT = dict(zip("abcdefghijklmnopqrstuvwxyzDWS£³»´®", "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΩΣ≤≥≈×→", strict=True))
_HEADING_STYLE = re.compile(r"(?<![a-z])heading ?(\d)")
_CODE_STYLE = re.compile(r"verbatim|code|tok$")
_CITING_LINK = re.compile(r"paperpile\.com/c/|zotero\.org/google-docs/|sciwheel\.com/work/citation")
_ONE_LINE = str.maketrans("\r\n", "  ")


class Anchor(NamedTuple):
    """The element that gave the text from this offset of a paragraph on."""

    start: int
    end: int
    element: Element


@dataclass(slots=True)
class _Field:
    instruction: str = ""
    data: str = ""
    first_piece: int | None = None  # of its result, once that has begun
    paragraph: Paragraph | None = None


@dataclass(slots=True)
class _Style:
    name: str = ""
    elements: list[Element] = field(default_factory=list)  # its own, then those that it is based on


class Walk:
    def __init__(self, package: Package) -> None:
        self.paragraphs: list[Paragraph] = []
        self.anchors: list[list[Anchor]] = []  # of each paragraph
        self._works = fields.Works(package.parts("customXml"))
        self._styles = _styles(package)
        self._comments = {attribute(comment, "id"): comment for part in package.parts("comments") for comment in part}
        links = package.links(package.main)
        self._citing_links = {name for name, target in links.items() if _CITING_LINK.search(target)}
        self._fields: list[_Field] = []
        self._boxes: list[Element] = []
        self._marks: set[str] = set()  # a note whose mark is deleted goes with it
        self._pieces: list[str] = []  # of the paragraph's text
        self._length = 0
        self._comment_starts: dict[str | None, int] = {}  # of those in this paragraph
        self._paragraph, self._around = Paragraph(), Paragraph()
        self._kind: PieceKind = "text"
        self._host: Element | None = None  # Word allows no comment within a text box, so it goes on the box's run
        self._children(package.part(package.main))
        for box in self._boxes:  # which may grow
            self._host = [None, *box.iterancestors("{*}r")][-1]
            self._story(box, Paragraph(place="box"))
        self._host = None
        for note in (note for kind in ("footnotes", "endnotes") for part in package.parts(kind) for note in part):
            if attribute(note, "type") in (None, "normal") and (label := _label(note)) in self._marks:
                self._story(note, Paragraph(place="note", note=label))

    def text(self) -> WordText:
        text = WordText("\n".join(paragraph.text for paragraph in self.paragraphs))
        text.paragraphs, text.works = self.paragraphs, list(self._works.items.values())
        return text

    def _story(self, element: Element, around: Paragraph) -> None:
        self._around, self._fields = around, []
        self._children(element)

    def _children(self, element: Element) -> None:
        for child in element:
            if (name := local_name(child)) not in _LEFT_OUT:
                self._visit(child, name)

    def _visit(self, element: Element, name: str) -> None:
        if name == "r":
            self._kind = self._run_kind(element.find("{*}rPr"))
            self._children(element)
        elif name == "t" or name in _CHARACTERS:
            self._write(_CHARACTERS.get(name) or element.text or "", self._kind, element)
        elif name == "p":
            self._read_paragraph(element)
        elif name == "sym":
            self._write(_symbol(attribute(element, "char") or ""), self._kind, element)
        elif name in ("oMath", "oMathPara", "object"):
            formula = "".join(t.text or "" for t in element.iter("{*}t") if not list(t.iterancestors("{*}del")))
            self._write(formula, "display" if name == "oMathPara" else "maths", element)
        elif name == "instrText" and self._fields:
            self._fields[-1].instruction += element.text or ""
        elif name == "fldChar":
            self._field_character(element)
        elif instruction := self._instruction(element, name):
            self._fields.append(whole := _Field(instruction, "", len(self._paragraph.pieces), self._paragraph))
            self._children(element)
            while any(one is whole for one in self._fields):
                self._end_field()
        elif name in ("footnoteReference", "endnoteReference"):
            self._marks.add(_label(element))
            self._paragraph.pieces.append(Piece("note", self._length, self._length, (_label(element),)))
        elif name == "commentReference" and (comment := self._comments.get(attribute(element, "id"))) is not None:
            words = " ".join("".join(t.text or "" for t in line.iter("{*}t")) for line in comment.iter("{*}p"))
            start = self._comment_starts.get(attribute(element, "id"), self._length)
            self._paragraph.comments.append(Comment(start, self._length, attribute(comment, "author") or "", words))
        elif name == "commentRangeStart":
            self._comment_starts[attribute(element, "id")] = self._length
        elif name == "txbxContent":
            self._boxes.append(element)
        elif name == "tr" and len(element.findall("{*}tc")) > 1 and self._around.place == "body":
            # A row of one cell is a frame round running text.
            self._around = Paragraph(place="table")
            self._children(element)
            self._around = Paragraph()
        elif name != "graphicData" or next(element.iter("{*}txbxContent"), None) is not None:
            self._children(element)

    def _read_paragraph(self, element: Element) -> None:
        own = element.find("{*}pPr")
        style = self._styles.get(attribute(element.find("{*}pPr/{*}pStyle")), _Style())
        settings = [one for one in (own, *(based.find("{*}pPr") for based in style.elements)) if one is not None]
        outline, numbering = (
            next(filter(None, (attribute(one.find(path)) for one in settings)), "")
            for path in ("{*}outlineLvl", "{*}numPr/{*}numId")
        )
        named = _HEADING_STYLE.search(style.name)
        paragraph = self._paragraph = Paragraph(style=style.name, place=self._around.place, note=self._around.note)
        paragraph.level = int(named[1]) if named else int(outline) + 1 if outline in tuple("012345678") else None
        paragraph.is_item = numbering not in ("", "0")
        paragraph.runs_on = own is not None and any(map(_is_deletion, own.iterfind("{*}rPr/*")))
        self._pieces, self._length, self._comment_starts = [], 0, {}
        self.paragraphs.append(paragraph)
        self.anchors.append([])
        self._children(element)
        # A field whose end was lost must not swallow the rest of the file.
        while self._fields and (self._fields[-1].first_piece is None or self._cites_in(paragraph)):
            self._end_field()
        paragraph.text = "".join(self._pieces)
        self._paragraph = Paragraph()

    def _cites_in(self, paragraph: Paragraph) -> bool:
        return self._fields[-1].paragraph is paragraph and fields.cites(self._fields[-1].instruction)

    def _run_kind(self, settings: Element | None) -> PieceKind:
        if settings is None:
            return "text"
        style = self._styles.get(attribute(settings.find("{*}rStyle")), _Style())
        found = {
            local_name(setting): attribute(setting)
            for setting in (*(one for based in style.elements[::-1] for one in based.iterfind("{*}rPr/*")), *settings)
        }
        is_on = {name for name, value in found.items() if value not in ("0", "false", "off")}
        if is_on & {"vanish", "strike", "dstrike"}:
            return "hidden"
        if found.get("vertAlign") == "superscript":
            return "raised"
        return "code" if _CODE_STYLE.search(style.name) else "bold" if "b" in is_on else "text"

    def _write(self, text: str, kind: PieceKind, element: Element) -> None:
        if not self.anchors or any(one.first_piece is None for one in self._fields):
            return
        paragraph, start, self._length = self._paragraph, self._length, self._length + len(text)
        for one in self._fields:
            if fields.lists_references(one.instruction):
                paragraph.place = "references"
            elif fields.lists_contents(one.instruction):
                paragraph.place = "contents"
        self._pieces.append(text.translate(_ONE_LINE))
        self.anchors[-1].append(Anchor(start, self._length, element if self._host is None else self._host))
        paragraph.pieces.append(Piece(kind, start, self._length))

    def _instruction(self, element: Element, name: str) -> str:
        """Of an element that is a whole field, or that a reference manager uses as one."""
        if name == "fldSimple":
            return attribute(element, "instr") or ""
        if name == "sdt":
            tag = f"ADDIN {attribute(element.find('{*}sdtPr/{*}tag'))}"
            return tag if fields.cites(tag) or fields.lists_references(tag) else ""
        return "ADDIN CITATION" * (name == "hyperlink" and not self._citing_links.isdisjoint(element.values()))

    def _field_character(self, element: Element) -> None:
        kind = attribute(element, "fldCharType")
        if kind == "begin":
            self._fields.append(_Field(paragraph=self._paragraph))
            for one in self._fields[-2:]:  # EndNote keeps a field's data in a second one within it
                one.data = element.findtext("{*}fldData") or one.data
        elif kind == "separate" and self._fields:
            self._fields[-1].first_piece = len(self._paragraph.pieces)
            self._fields[-1].paragraph = self._paragraph
        elif self._fields:
            self._end_field()

    def _end_field(self) -> None:
        ended, pieces = self._fields.pop(), self._paragraph.pieces
        if ended.first_piece is None or ended.paragraph is not self._paragraph or not fields.cites(ended.instruction):
            return
        if shown := pieces[ended.first_piece :]:  # else all that it printed is deleted
            keys = self._works.keys(ended.instruction, ended.data)
            kind: PieceKind = "source" if keys is None else "citation"
            pieces[ended.first_piece :] = [Piece(kind, shown[0].start, self._length, keys or ())]


def _styles(package: Package) -> dict[str | None, _Style]:
    """By their ids, which differ between languages. The names of Word's own styles do not."""
    by_id = {attribute(style, "styleId"): style for part in package.parts("styles") for style in part.iter("{*}style")}
    styles: dict[str | None, _Style] = {}
    for name, element in by_id.items():
        style = styles[name] = _Style((attribute(element.find("{*}name")) or "").lower())
        while element is not None and len(style.elements) < 20:
            style.elements.append(element)
            element = by_id.get(attribute(element.find("{*}basedOn")) or "")
    styles.pop(None, None)
    return styles


def _label(note: Element) -> str:
    return f"{local_name(note)[0]}{attribute(note, 'id')}"


def _is_deletion(element: Element) -> bool:
    return local_name(element) in ("del", "moveFrom")


def _symbol(code: str) -> str:
    character = chr(int(code[-2:], 16)) if re.fullmatch("(?i:F0|00)[2-9a-fA-F][0-9a-fA-F]", code) else "\ufffd"
    return _SYMBOL_FONT.get(character, character)
