"""Writes a block's paragraphs from its markup, and hands the code within it to `Evaluation`."""

import re
import sys
from collections.abc import Sequence

from citelsp.formats.latex.maths import maths_word
from citelsp.formats.typst.citations import write_reference
from citelsp.formats.typst.code import CLOSES, Evaluation
from citelsp.formats.typst.declarations import define_label, note_labels_in_maths, role_of
from citelsp.formats.typst.parser import Node, parse_block
from citelsp.formats.typst.vocabulary import NEW_SENTENCE, SHORTHANDS, SIGNS
from citelsp.prose.blocks import Block, paragraph_end
from citelsp.prose.definitions import Definitions
from citelsp.prose.events import Edge, Heading
from citelsp.prose.paragraph import code_word
from citelsp.prose.switches import read_switch
from citelsp.prose.writer import UnreadableError, Writer, plain_text

_FINAL_PUNCTUATION = re.compile(r'(?<![.\\])([.,;])["\s\\]*\Z')
_SIGN = re.compile(r"[a-z]{2,}(?:\.[a-z]+)*")
_OPENING_QUOTE = re.compile(r'(?<![^\s(\[_*~–—-])"(?![\s.,;:)])')
_LABELLED = re.compile(r"\s*<([\w:.-]+)>")


def read_block(text: str, start: int, definitions: Definitions, prose: bool) -> Block:
    out = Writer(definitions, prose)
    try:
        parsed = parse_block(text, start, lambda name: role_of(out, name) in (None, "style"))
    except UnreadableError as why:
        out.abandon_paragraph(0, why)
        return out.block(paragraph_end(text, start) - start, None)
    _Reader(out, text[start : parsed.end], parsed.is_cut).markup(parsed.nodes)
    return out.block(parsed.end - start, None if parsed.horizon is None else parsed.horizon - start)


class _Reader:
    def __init__(self, out: Writer, source: str, is_cut: bool) -> None:
        self._out = out
        self._source = _OPENING_QUOTE.sub("“", source).replace('"', "”")  # as they are printed
        self._code = Evaluation(out, source, self.markup, len(source) if is_cut else -1)

    def markup(self, nodes: Sequence[Node]) -> None:
        out, index, item_indent = self._out, 0, -1
        styles: dict[str, tuple[int, bool]] = {}  # where each that is open starts, and whether the paragraph does
        while index < len(nodes):
            node, index = nodes[index], index + 1
            marker = node.name.strip() if node.kind == "line" else ""
            if marker.startswith("="):
                end = next(
                    (at for at in range(index, len(nodes)) if nodes[at].kind in ("line", "paragraph")), len(nodes)
                )
                self._heading(node, nodes[index:end])
                index = end
            elif marker:
                out.end_paragraph("item")
                item_indent = node.name.index(marker)
            elif node.kind == "line" and len(node.name) <= item_indent:
                out.end_paragraph()
                item_indent = -1
            elif node.kind == "style" and node.name not in styles:
                styles[node.name] = node.start, out.is_blank
            elif node.kind == "style":
                start, opens_paragraph = styles.pop(node.name)
                out.group(start, node.end, "style")
                if node.name == "*" and opens_paragraph:
                    out.run_in_heading(node.end, bool(NEW_SENTENCE.match(self._source, node.end)))
            else:
                self._write(node)
        if item_indent >= 0:
            out.end_paragraph()

    def _write(self, node: Node) -> None:
        out, kind, start, end = self._out, node.kind, node.start, node.end
        if kind == "text":
            out.text(self._source[start:end], start)
        elif kind == "line":
            out.atom(" " * (start < end), start, end)
        elif kind == "reference":
            write_reference(out, node, self._source)
            self._code.skim(node.children)
        elif kind == "code":
            self._code.evaluate(node.children, start, end)
        elif kind in ("paragraph", "close"):
            out.end_paragraph()
            out.events += [Edge(start, CLOSES, False)] * (kind == "close")
        elif kind == "escape":
            out.atom(_unescaped(node.name), start, end)
        elif kind == "shorthand":
            out.atom(SHORTHANDS[node.name], start, end)
        elif kind == "link":
            out.symbol("URL", start, end)
        elif kind == "label":
            define_label(out, node.name, start)
        elif kind == "maths":
            self._maths(node)
        elif kind == "raw" and "\n" in node.name and self._source.startswith("```", start):
            out.end_paragraph()
        elif kind == "raw":
            out.symbol(code_word(node.name), start, end)
        elif kind == "comment" and (switch := read_switch(node.name, start)):
            out.events.append(switch)
        elif kind == "comment":
            out.remark(start, end, node.name, comment=True)

    def _heading(self, marker: Node, title: Sequence[Node]) -> None:
        self._out.end_paragraph()
        with self._out.capture() as pieces:
            self.markup(title)
        label = next((node.name for node in title if node.kind == "label"), "")
        name = re.sub(r"^sec[-:]", "", label).replace("-", " ")
        self._out.events.append(Heading(marker.end, len(marker.name.strip()), plain_text(pieces), name))

    def _maths(self, node: Node) -> None:
        out, formula = self._out, node.name
        note_labels_in_maths(out, node)
        stop = found[1] if (found := _FINAL_PUNCTUATION.search(formula[-200:])) else ""
        if formula[:1].isspace() and formula[-1:].isspace():
            label = _LABELLED.match(self._source, node.end)
            out.display(node.start, label.end() if label else node.end, stop)
            return
        plain = _SIGN.sub(lambda sign: SIGNS.get(sign[0], sign[0]), formula.removesuffix(stop)[:100])
        out.symbol(maths_word(plain.replace("<=", "≤").replace(">=", "≥")), node.start, node.end)
        out.atom(stop, node.start, node.end)


def _unescaped(written: str) -> str:
    if not written.startswith("\\u{"):
        return written[1:] or " "
    point = int(written[3:-1], 16)
    return chr(point) if point <= sys.maxunicode and not 0xD800 <= point <= 0xDFFF else "\ufffd"
