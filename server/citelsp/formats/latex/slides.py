"""Beamer. The text of every slide of a frame is read, as in a handout."""

import re

from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor

_SLIDES = r"<(?:[\d ,+.()|*-]|[a-z]+[:@]|handout|beamer|presentation|article|trans|second|all|\\\w++|\{\w+\}){1,60}>"
OVERLAY = re.compile(rf"[*+]?(?!<\\\w+>){_SLIDES}")  # \cite<\eg> has a note
_OWN_OVERLAY = re.compile(rf"[ \t]*{_SLIDES}")
_ENDS_SENTENCE = re.compile(r"[.!?][\s}]*\Z")
_SAME_PLACE = re.compile(r"(?=\\(?:only|onslide)\b)")


def _on_some_slides(reader: Reader, cursor: Cursor) -> None:
    cursor.take(_OWN_OVERLAY)
    if (text := cursor.argument("G")) is None:
        reader.out.atom(" ", *cursor.span)
        return
    reader.read(text)
    cursor.take(OVERLAY)
    reader.out.group(*cursor.span, "style")
    if cursor.peek(_SAME_PLACE):
        reader.out.atom(" ", cursor.span[1], cursor.span[1])


def _alternatives(reader: Reader, cursor: Cursor) -> None:
    """Whole sentences are each read. Of phrases that take one another's place, the first stands for all."""
    texts = [text for text in cursor.arguments("GG" if cursor.command == "alt" else "GGG") if text and text.code]
    cursor.take(OVERLAY)
    for text in texts if texts and _ENDS_SENTENCE.search(texts[0].raw[-20:]) else texts[:1]:
        reader.out.atom(" " * (text is not texts[0]), *cursor.source.span(text.position - 1, text.position))
        reader.read(text)
    reader.out.group(*cursor.span, "style")


def _title(reader: Reader, cursor: Cursor) -> None:
    reader.out.end_paragraph()
    reader.plain(cursor.arguments("og")[-1])


CONVENTIONS: dict[str, Handler] = {
    **dict.fromkeys("only onslide uncover visible invisible alert structure action".split(), _on_some_slides),
    **dict.fromkeys(("alt", "temporal"), _alternatives),
    **dict.fromkeys(("frametitle", "framesubtitle"), _title),
}
