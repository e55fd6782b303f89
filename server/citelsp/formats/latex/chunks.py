"""The code chunks of knitr and Sweave, and the files that they bring in."""

import re
from collections.abc import Iterator

from citelsp.formats.latex.environments import interruption
from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor, Source
from citelsp.prose.document import Include
from citelsp.prose.paragraph import MATHS

_HEADER = re.compile(r"[^\n]*>>=[^\n]*")
_END = re.compile(r"\n[ \t]*(?:@(?:[ \t]*%.*|(?<=\n@) .*|[ \t]*)$|(?P<next><<[^\n]*>>=))", re.MULTILINE)
_CHILD_OPTION = re.compile(
    r"(?:\bchild\s*=|^#\|\s*child:)((?:(?!,\s*[\w.]+\s*=)[^\n])*(?:\n#\|\s+-[^\n]*)*)|\bknit_child\(([^\n]*)",
    re.MULTILINE,
)
_JOINED = re.compile(r"(?:file\.path|here)\(([^()]*)\)")
_CHILD = re.compile(r"""(?i)["']([^"'\n]+\.(?:r?md|qmd|rnw|r?tex))["']|([\w./-]+\.(?:r?md|qmd|rnw|r?tex))\b""")
_NOT_RUN = re.compile(r"\beval\s*=\s*F(?:ALSE)?\b|^#\|\s*eval:\s*false", re.MULTILINE)
_CAPTION = re.compile(
    r"""(?:\b(?:fig|tab|tbl)\.cap\s*=|\b(?:kable|kbl|xtable)\((?:[^()]|\([^()]*\)){0,500}?\bcaption\s*="""
    r"""|^#\|\s*(?:fig|tab|tbl)[.-]cap:)[ \t]*"""
    r"""(?:"((?:[^"\\\n]|\\.)+)"|'((?:[^'\\\n]|\\.|'')+)'|[|>]-?[ \t]*\n((?:#\|\s\s+.*\n?)+)|(?<=: )([^\s"'!\[].*))""",
    re.MULTILINE,
)


def children(chunk: str, offset: int) -> Iterator[Include]:
    """From the text of a chunk in any language, with its header."""
    for option, call in () if _NOT_RUN.search(chunk) else _CHILD_OPTION.findall(chunk):
        named = _JOINED.sub(lambda parts: re.sub(r"""["']\s*,\s*["']""", "/", parts[1]), option or call)
        yield from (
            Include(offset, "child", quoted or bare, optional=bool(call)) for quoted, bare in _CHILD.findall(named)
        )


def captions(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Those that the options of a chunk, or its call for a table, give in words."""
    for option in _CAPTION.finditer(text, start, end):
        if not option[option.lastindex or 0].startswith("(ref:"):
            yield option.span(option.lastindex or 0)


def _chunk(reader: Reader, cursor: Cursor) -> None:
    source, text = cursor.source, cursor.source.text
    if text[max(0, cursor.start - 80) : cursor.start].rpartition("\n")[2].strip() or not cursor.take(_HEADER):
        reader.out.atom("<<", *cursor.span)
        return
    closer = source.search(_END, cursor.position)
    source.looked_at(closer.end() if closer else None)
    if closer is None or closer.end() > cursor.end or "\\end{document}" in text[cursor.position : closer.start()]:
        cursor.rest_of_paragraph()
    else:
        cursor.position = closer.start() if closer["next"] else closer.end()
    interruption(reader, cursor, None)
    reader.out.events += children(text[cursor.start : cursor.position], cursor.span[0])
    for start, end in captions(text, cursor.start, cursor.position) if source is reader.file else ():
        # In R's strings each backslash is doubled, so a fix has no place there.
        caption = Source(text[start:end].replace("\\\\", "\u200b\\").replace("#|", "  "))
        caption.shift = start + source.shift
        with reader.out.raw(*source.span(start, end)), reader.out.aside("caption"):
            reader.read(Cursor(caption, 0, end - start))


def _inline(reader: Reader, cursor: Cursor) -> None:
    code = cursor.argument("v")
    if included := list(children(code.raw, cursor.span[0])) if code else []:
        reader.out.end_paragraph()
        reader.out.events += included
    else:
        reader.out.symbol(MATHS, *cursor.span)


HANDLERS: dict[str, Handler] = {"<<": _chunk, "Sexpr": _inline, "rinline": _inline}
