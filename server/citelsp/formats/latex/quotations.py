"""The quotations of csquotes. Every sentence of one that names its source counts as cited."""

from citelsp.formats.latex.citations import write_citation
from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor

_IN_A_LANGUAGE = ("foreign", "hyphen", "hybrid")
_PREFIXES = ("", *_IN_A_LANGUAGE)
ENVIRONMENTS = frozenset(f"{prefix}display{c}quote" for prefix in _PREFIXES for c in ("", "c"))


def _source(cursor: Cursor, name: str) -> list[Cursor | None]:
    """The keys or the text that names the source, and the punctuation that ends the quotation."""
    cursor.arguments("sg" if name.startswith(_IN_A_LANGUAGE) else "s")
    return cursor.arguments("oogo" if name.endswith("cquote") else "oo")[-2:]


def _quotation(reader: Reader, cursor: Cursor) -> None:
    out, command = reader.out, cursor.command
    (source, stop), words = _source(cursor, command), cursor.argument("l")
    if words is None:
        return
    if source and source.code:
        out.support(*cursor.span)
    out.atom("“", *cursor.source.span(cursor.start, words.position))
    reader.read(words)
    out.atom("”" + reader.plain(stop), *cursor.source.span(words.end, cursor.position))
    out.group(*cursor.span, "style")
    if source:
        first = len(out.events)
        _note(reader, cursor, command, source)
        out.restate_citations(first, cursor.span[1], cursor.span[1])


def open_environment(reader: Reader, cursor: Cursor, name: str, end: int) -> None:
    source, first = _source(cursor, name)[0], len(reader.out.events)
    if source and (source.code or name.endswith("cquote")):
        reader.hold_until(cursor.source, end)
        reader.out.support(*cursor.source.span(cursor.start, end))
        _note(reader, cursor, name, source)
        reader.out.carry_citations(first)


def _note(reader: Reader, cursor: Cursor, name: str, source: Cursor) -> None:
    if name.endswith("cquote"):
        with reader.out.capture():
            write_citation(reader, cursor, name, [source])
    else:
        reader.plain(source)


def _ellipsis(reader: Reader, cursor: Cursor) -> None:
    """Also the quoter's own words, which stand in brackets."""
    command, words = cursor.command, reader.plain(cursor.arguments("sg")[-1])
    reader.out.atom(f"… {words}".rstrip() if command == "textelp" else words * (command == "textins"), *cursor.span)


_COMMANDS = [f"{prefix}{kind}{c}quote" for prefix in _PREFIXES for kind in ("text", "block") for c in ("", "c")]
HANDLERS: dict[str, Handler] = {
    **dict.fromkeys((*_COMMANDS, "enquote", "foreignquote", "hyphenquote"), _quotation),
    **dict.fromkeys(("textelp", "textins", "textdel"), _ellipsis),
}
CONVENTIONS: dict[str, Handler] = {"say": _quotation}
