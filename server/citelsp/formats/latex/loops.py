"""Loops over a written list, which many use to bring in their chapters. Any other body is read once."""

import re
from collections.abc import Iterable

from citelsp.formats.latex import macros
from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor
from citelsp.prose.document import Include

_MOST_TURNS = 200
_FOREACH = re.compile(r"\s*(?:\[[^\]]*\])?\s*(\\[a-zA-Z]+(?:\s*/\s*\\[a-zA-Z]+)*)\s*(?:\[[^\]]*\])?\s*in\b")
_KERNEL_FOR = re.compile(r"\s*(\\[a-zA-Z@]+)\s*:=([^\n]{0,2000}?)\\do\b")
_MAY_INCLUDE = re.compile(r"\\(?:sub)?(?:[iI]nput|include(?!graphics)|import|file)|\A.{0,60}\Z", re.DOTALL)
_ONE_COMMAND = re.compile(r"\s*\\[a-zA-Z]+(?:\{[^{}]*\})*;?")


def _items(reader: Reader, written: str) -> list[str]:
    """With the dots of 1,...,5 and 1,3,...,9 filled in."""
    macro = reader.out.lookup(written) if written.startswith("\\") else None
    items: list[str] = []
    listed = [item.strip() for item in (macro.body if macro else written).strip().split(",")]
    for item, following in zip(listed, [*listed[1:], ""], strict=True):
        numbers = [int(one) for one in (*items[-2:], following) if re.fullmatch("[0-9]{1,6}", one)]
        if item != "...":
            items.append(item)
        elif len(numbers) > 1:
            step = (numbers[1] - numbers[0] if len(numbers) == 3 else 1) or 1
            items += map(str, range(numbers[-2] + step, numbers[-1], step)[:_MOST_TURNS])
    return [item for item in items[:_MOST_TURNS] if item]


def _includes(reader: Reader, cursor: Cursor, turns: Iterable[str]) -> bool:
    events, first = reader.out.events, len(reader.out.events)
    with reader.out.capture():
        for text in turns:
            macros.read_text(reader, cursor, text)
    events[first:] = (event for event in events[first:] if type(event) is Include)
    if found := len(events) > first:
        reader.out.end_paragraph()
    return found


def _loop(reader: Reader, cursor: Cursor) -> None:
    if not (head := cursor.take(_FOREACH if cursor.command == "foreach" else _KERNEL_FOR)):
        return
    listed = head[2] if cursor.command == "@for" else argument.code if (argument := cursor.argument("m")) else ""
    bare = cursor.take(_ONE_COMMAND)
    if not (body := Cursor(cursor.source, *bare.span()) if bare else cursor.argument("G")):
        return
    names, code = [name.strip() for name in head[1].split("/")], body.code

    def turn(item: str) -> str:
        parts = item.split("/", len(names) - 1)
        values = {name: value.strip("{} ") for name, value in zip(names, parts, strict=False)}
        return re.sub(r"(\\[a-zA-Z@]+)(?:\{\}| )?", lambda use: values.get(use[1], use[0]), code)

    if not (_MAY_INCLUDE.search(code) and _includes(reader, cursor, map(turn, _items(reader, listed)))):
        reader.read(body)


def _for_each_item(reader: Reader, cursor: Cursor) -> None:
    r"""etoolbox's \forcsvlist{\input}{a,b}."""
    command, listed = cursor.arguments("mg")
    if command and listed:
        _includes(reader, cursor, (f"{command.code}{{{item}}}" for item in _items(reader, listed.code)))


HANDLERS: dict[str, Handler] = {"foreach": _loop, "@for": _loop, "forcsvlist": _for_each_item}
