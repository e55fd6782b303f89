"""Loops over a written list, which many use to bring in their chapters. Any other body is read once."""

import re
from collections.abc import Iterable, Mapping

from citelsp.formats.latex import macros
from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor
from citelsp.prose.document import Include

_MOST_TURNS, _LONGEST_PATH = 200, 500
_FOREACH = re.compile(r"\s*(?:\[[^\]]*\])?\s*(\\[a-zA-Z]+(?:\s*/\s*\\[a-zA-Z]+)*)\s*(?:\[[^\]]*\])?\s*in\b")
_KERNEL_FOR = re.compile(r"\s*(\\[a-zA-Z@]+)\s*:=([^\n]{0,2000}?)\\do\b")
_MAY_INCLUDE = re.compile(r"\\(?:sub)?(?:[iI]nput|include(?!graphics)|import|file)|\A.{0,60}\Z", re.DOTALL)
_LOCAL_NAME = re.compile(r"\\(?:[egx]?def|(?:re)?newcommand\*?)\{?(\\[a-zA-Z]+)\}?\{([^{}#]*)\}")
_COUNTING = re.compile(r"\\value\{\w+\}\s*<\s*([0-9]{1,6})")
_ONE_COMMAND = re.compile(r"\s*\\[a-zA-Z]+(?:\{[^{}]*\})*;?")


def _items(reader: Reader, written: str) -> list[str]:
    """With the dots of 1,...,5 and 1,3,...,9 and a,...,e filled in."""
    macro = reader.out.lookup(written) if written.startswith("\\") else None
    items: list[str] = []
    listed = [item.strip() for item in (macro.body if macro else written).strip().split(",")]
    for item, following in zip(listed, [*listed[1:], ""], strict=True):
        numbers = [int(one) for one in (*items[-2:], following) if re.fullmatch("[0-9]{1,6}", one)]
        if item != "...":
            items.append(item)
        elif items and re.fullmatch("[a-z]{2}|[A-Z]{2}", items[-1] + following) and len(following) == 1:
            items += map(chr, range(ord(items[-1]) + 1, ord(following)))
        elif len(numbers) > 1:
            step = (numbers[1] - numbers[0] if len(numbers) == 3 else 1) or 1
            items += map(str, range(numbers[-2] + step, numbers[-1], step)[:_MOST_TURNS])
    return [item for item in items[:_MOST_TURNS] if item]


def _filled(code: str, values: Mapping[str, str]) -> str:
    return re.sub(r"(\\[a-zA-Z@]+)(?:\{\}| )?", lambda use: values.get(use[1], use[0]), code)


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
    if not (head := cursor.take(_KERNEL_FOR if cursor.command == "@for" else _FOREACH)):
        return
    listed = head[2] if cursor.command == "@for" else argument.code if (argument := cursor.argument("m")) else ""
    bare = cursor.take(_ONE_COMMAND)
    if not (body := Cursor(cursor.source, *bare.span()) if bare else cursor.argument("G")):
        return
    names, code = [name.strip() for name in head[1].split("/")], body.code

    def turn(item: str) -> str:
        parts = item.split("/", len(names) - 1)
        values = {name: value.strip("{} ") for name, value in zip(names, parts, strict=False)}
        values |= {name: _filled(text, values)[:_LONGEST_PATH] for name, text in _LOCAL_NAME.findall(code)}
        return _filled(_LOCAL_NAME.sub("", code), values)

    if not (_MAY_INCLUDE.search(code) and _includes(reader, cursor, map(turn, _items(reader, listed)))):
        reader.read(body)


def _for_each_item(reader: Reader, cursor: Cursor) -> None:
    r"""etoolbox's \forcsvlist{\input}{a,b}."""
    command, listed = cursor.arguments("mg")
    if command and listed:
        _includes(reader, cursor, (f"{command.code}{{{item}}}" for item in _items(reader, listed.code)))


def _count(reader: Reader, cursor: Cursor) -> None:
    r"""\forloop{n}{1}{\value{n} < 5}{\input{part\arabic{n}}}."""
    _, name, first, test, body = cursor.arguments("ogggG")
    if name and first and test and body and (limit := _COUNTING.fullmatch(test.code)) and "\\in" in body.code:
        number = re.compile(rf"\\arabic\{{{re.escape(name.code)}\}}|\\the{re.escape(name.code)}\b")
        turns = (number.sub(item, body.code) for item in _items(reader, f"{first.code},...,{limit[1]}")[:-1])
        if first.code.isdecimal() and _includes(reader, cursor, turns):
            return
    reader.read(body)


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("foreach", "pgfplotsforeachungrouped", "@for"), _loop),
    "forcsvlist": _for_each_item,
    "forloop": _count,
}
