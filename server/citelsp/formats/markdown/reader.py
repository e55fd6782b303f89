"""Writes a block's paragraphs from pyromark's events, with our own syntax put back where it was masked."""

import re
from bisect import bisect_left
from contextlib import ExitStack
from typing import Any

import pyromark

from citelsp.formats.latex.source import Source
from citelsp.formats.markdown.inline import scan_block
from citelsp.formats.markdown.masking import NOTE_OPENS, Insert, Masking
from citelsp.prose.assembly import CELLS, QUOTATION
from citelsp.prose.blocks import Block
from citelsp.prose.definitions import Definitions
from citelsp.prose.events import Heading, Note
from citelsp.prose.sentence import Kind
from citelsp.prose.splitting import after_run_in_heading
from citelsp.prose.writer import DEEPEST_NESTING, UnreadableError, Writer, plain_text, title_parts

_OPTIONS = pyromark.Options
_PARSER = pyromark.Markdown(
    options=_OPTIONS.ENABLE_TABLES
    | _OPTIONS.ENABLE_FOOTNOTES
    | _OPTIONS.ENABLE_STRIKETHROUGH
    | _OPTIONS.ENABLE_TASKLISTS
)
_NOT_PROSE = ("Table", "CodeBlock", "HtmlBlock", "Strikethrough")
_STYLES = ("Emphasis", "Strong")
_SKIPPED_BY = re.compile(r"[#.]([\w-]+)")
_NEW_SENTENCE = after_run_in_heading(r"\\?\n\s*", r"&e[mn]sp;|\\q?quad")
_CALLOUT = re.compile(r"[\s>]*\[!")
_NOTE_LABEL = re.compile(r"\[\^([^\]]*)\]")


def read_block(file: Source, start: int, definitions: Definitions, prose: bool) -> Block:
    file.shift, file.horizon = -start, start
    scan = Masking(file, start, Writer(definitions, prose))
    end = scan_block(scan)
    try:
        _Reader(scan, end).read()
    except UnreadableError as why:
        scan.out.abandon_paragraph(0, why)
    return scan.out.block(end - start, None if file.horizon is None else file.horizon - start)


class _Reader:
    def __init__(self, scan: Masking, end: int) -> None:
        self._scan, self._out = scan, scan.out
        self._text, self._masked = scan.text[scan.start : end], scan.masked(end)
        self._inserts = sorted((insert for insert in scan.inserts if insert.start < insert.end), key=lambda i: i.start)
        self._starts = [insert.start for insert in self._inserts]
        self._written = 0
        self._open: list[_Element] = []
        self._notes: list[_Element] = []
        self._kinds: list[Kind] = ["body"]

    def read(self) -> None:
        try:
            for event, span in _PARSER.events_with_range(self._masked):
                self._event(event, span["start"], span["end"])
        finally:
            for element in sorted((*self._open, *self._notes), key=lambda element: -element.start):
                element.scope.close()

    def _event(self, event: Any, start: int, end: int) -> None:
        if isinstance(event, str):  # a line break or a rule
            self._out.atom(" ", max(start, end - 1), end)
        elif "Start" in event:
            tag = event["Start"]
            name, details = (tag, None) if isinstance(tag, str) else next(iter(tag.items()))
            self._start(name, details, start)
        elif "End" in event:
            self._end(self._open[-1], end)
            self._open.pop()
        elif "Text" in event and not (self._open and self._open[-1].name == "CodeBlock"):
            if self._masked[start:end] == event["Text"]:
                self._write(start, end)
            else:
                self._out.atom(event["Text"], start, end)

    def _start(self, name: str, details: Any, start: int) -> None:
        out, element = self._out, _Element(name, start, len(self._out.events))
        if len(self._open) > DEEPEST_NESTING:
            raise UnreadableError(f"its markup nests more than {DEEPEST_NESTING} deep")
        if name in ("Item", "FootnoteDefinition"):
            self._kinds.append("item" if name == "Item" and self._kinds[-1] != "footnote" else "footnote")
        if name not in (*_STYLES, "Link", "Image", "Strikethrough"):
            self._end_paragraph()
            is_caption = any(first <= start < last for first, last in self._scan.captions[-20:])
            out.end_paragraph("caption" if is_caption else self._kinds[-1])
        if name == "Image" and out.is_blank:  # on its own it is a figure, and its text the caption
            element.scope.enter_context(out.aside("caption"))
        elif name in (*_NOT_PROSE, "Image", "Heading"):
            element.pieces = element.scope.enter_context(out.capture())
        element.level = int(details["level"][1]) if name == "Heading" else 0
        element.begins_paragraph = out.is_blank
        self._open.append(element)

    def _end(self, element: "_Element", end: int) -> None:
        out, name, start = self._out, element.name, element.start
        while self._notes and self._notes[-1].start > start:
            self._notes.pop().scope.close()
        element.scope.close()
        if name in _STYLES:
            out.group(start, end, "style")
            if name == "Strong" and element.begins_paragraph:
                out.run_in_heading(end, bool(_NEW_SENTENCE.match(self._text, end)))
        elif name == "Link":
            if end in self._scan.supporting_links:
                out.footnote(end - 1, end, cited=True)
            out.group(start, end, "sealed")
        elif name == "Heading":
            written = " ".join(self._scan.attributes.get(offset, "") for offset in self._starts_within(start, end))
            label = found[1].removeprefix("sec-").replace("-", " ") if (found := _SKIPPED_BY.search(written)) else ""
            title, parts = plain_text(element.pieces), title_parts(element.pieces, start)
            out.events.append(Heading(start, element.level, title, label, parts))
        elif name not in ("Image", "Strikethrough"):
            self._end_paragraph()
        if name == "Table" or (name == "BlockQuote" and not _CALLOUT.match(self._text, start)):
            out.region(CELLS if name == "Table" else QUOTATION, start, end)
        if name in ("Item", "FootnoteDefinition"):
            self._kinds.pop()
        if name == "FootnoteDefinition" and (mark := _NOTE_LABEL.search(self._text, start)):
            out.events.append(Note(start, mark[1], end - start, out.cites(element.events)))

    def _end_paragraph(self) -> None:
        if not self._notes:
            self._out.end_paragraph()

    def _starts_within(self, start: int, end: int) -> list[int]:
        return self._starts[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def _write(self, start: int, end: int) -> None:
        position = max(start, self._written)
        for insert in self._inserts[bisect_left(self._starts, position) : bisect_left(self._starts, end)]:
            if insert.start >= position:
                self._out.text(self._text[position : insert.start], position)
                self._insert(insert)
                position = self._written = insert.end
        if position < end:
            self._out.text(self._text[position:end], position)

    def _insert(self, insert: Insert) -> None:
        if callable(insert.write):
            insert.write(insert.start, insert.end)
        elif insert.write == NOTE_OPENS:
            if len(self._notes) > DEEPEST_NESTING:
                raise UnreadableError(f"its footnotes nest more than {DEEPEST_NESTING} deep")
            note = _Element("note", insert.start, len(self._out.events))
            note.scope.enter_context(self._out.aside("footnote"))
            self._notes.append(note)
        elif insert.write and self._notes and self._notes[-1].start >= self._open[-1].start:
            note = self._notes.pop()
            note.scope.close()
            self._out.footnote(note.start, insert.end, self._out.cites(note.events))


class _Element:
    """One that is open."""

    def __init__(self, name: str, start: int, events: int) -> None:
        self.name, self.start = name, start
        self.events = events  # how many the block had when it opened
        self.scope = ExitStack()  # of where its text goes
        self.pieces: list[str] = []
        self.level = 0
        self.begins_paragraph = False
