"""The branch that TeX would leave out is not prose. Where that cannot be told, both branches are read."""

import re

from citelsp.formats.latex.defining import define
from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor
from citelsp.prose.definitions import Macro

# Commands named like conditionals that take their branches as arguments, and how many arguments the test has.
_WITH_ARGUMENTS = {
    **dict.fromkeys(("ifthenelse", "iftoggle", "ifbool", "ifboolexpr", "ifdef", "ifundef", "ifcsdef", "ifcsundef"), 1),
    **dict.fromkeys(("ifdefempty", "ifstrempty", "ifblank", "iflanguage", "nottoggle", "notbool", "@ifundefined"), 1),
    **dict.fromkeys(("IfFileExists", "@ifpackageloaded", "@ifclassloaded", "IfPackageLoadedTF"), 1),
    **dict.fromkeys(("IfValueTF", "IfNoValueTF", "IfBooleanTF", "IfValueT", "IfNoValueF", "IfBooleanT"), 1),
    **dict.fromkeys(("ifstrequal", "ifdefstring", "ifnumequal", "ifnumgreater", "ifnumless", "IfStrEq", "IfSubStr"), 2),
    "ifnumcomp": 3,
    "ifSubfilesClassLoaded": 0,
}
_NOT_CONDITIONALS = "|".join(name[2:] for name in (*_WITH_ARGUMENTS, "iff") if name.startswith("if"))
_PAIRS = re.compile(
    r"%[^\n]*|\\(?:newif|let\s*\\[a-zA-Z@]+\s*=?|let)\s*\\if[a-zA-Z@]*(?:\s*=?\s*\\if(?:true|false))?"
    rf"|\\if(?!(?:{_NOT_CONDITIONALS})(?![a-zA-Z]))(?:true|false|[a-zA-Z@]*+(?!\{{[^{{}}\n]*\}}\{{))(?P<open>)"
    r"|\\fi(?![a-zA-Z@])(?P<close>)|\\else(?![a-zA-Z@])(?P<otherwise>)|\\."
)
_OPERAND = r"\\value\{\w+\}|\\[a-zA-Z@]+|-?[\d.]+[a-z]{0,2}"
_COMPARISON = re.compile(rf"\s*({_OPERAND})\s*([=<>])\s*({_OPERAND})")
_TWO_TOKENS = re.compile(r"[ \t]*(\\[a-zA-Z@]+|\S)[ \t]*(\\[a-zA-Z@]+|\S)?")
_ONE_TOKEN = re.compile(r"[ \t]*(\\[a-zA-Z@]+|\d+)")
_CONSTRUCTED = re.compile(r"[^\n]{0,200}?\\endcsname")
_BOOLEAN = re.compile(r"(\\(?:not|NOT)\s*)?\\boolean\{(\w+)\}")
_EQUAL = re.compile(r"\\(?:equal\{([^{}]*)\}\{([^{}]*)\}|isempty\{([^{}]*)\})")
_INCLUDES = re.compile(r"\\(?:input|include|subfile)\b")  # a file that may be missing, as its condition says
_TRUTH = {"true": True, "false": False}


def conditional(reader: Reader, cursor: Cursor) -> None:
    start, holds = cursor.start, _test(reader, cursor)
    must_choose = holds is not None or _in_macro_body(cursor)
    closer = cursor.source.partner(_PAIRS, start, cursor.position) if must_choose else None
    if closer is None or closer[1] > cursor.end or closer[0] < cursor.position:
        if holds is False and cursor.command == "iffalse":
            cursor.rest_of_paragraph()
        reader.conditionals += 1
        return
    otherwise = _find_else(cursor, closer[0])
    if holds is None:
        holds = otherwise is None or otherwise.start() - cursor.position >= closer[0] - otherwise.end()
    if not holds:
        cursor.position = otherwise.end() if otherwise else closer[1]
    elif otherwise:
        reader.jump_later(cursor.source, otherwise.start(), closer[1])


def _in_macro_body(cursor: Cursor) -> bool:
    """There the branches are two ways to print one thing, so only the longer is read."""
    return not cursor.source.low <= cursor.start < cursor.source.high


def set_flag(reader: Reader, cursor: Cursor) -> bool:
    r"""\drafttrue, \draftfalse."""
    for value in _TRUTH:
        if cursor.command.endswith(value):
            _set(reader, cursor, cursor.command.removesuffix(value), value)
            return True
    return False


def _set(reader: Reader, cursor: Cursor, flag: str, value: str) -> None:
    define(reader, cursor, f"flag:{flag}", Macro("" if reader.conditionals else value))


def _flag(reader: Reader, name: str) -> bool | None:
    macro = reader.out.lookup(f"flag:{name}")
    return _TRUTH.get(macro.body) if macro else None


def _value(reader: Reader, token: str) -> str | None:
    if not token.startswith("\\"):
        return token
    macro = reader.out.lookup(token)
    return macro.body.strip() if macro and not macro.signature and "\\" not in macro.body else None


def _test(reader: Reader, cursor: Cursor) -> bool | None:
    name = cursor.command[2:]
    if name in ("num", "dim") and (compared := cursor.take(_COMPARISON)):
        left, right = _value(reader, compared[1]) or "", _value(reader, compared[3]) or ""
        if not all(re.fullmatch("[0-9]{1,9}", number) for number in (left, right)):
            return None
        return {"=": int(left) == int(right), "<": int(left) < int(right), ">": int(left) > int(right)}[compared[2]]
    if name == "" and cursor.peek(re.compile(r"[ \t]*0\s")):  # a habit from the C preprocessor
        cursor.take(_ONE_TOKEN)
        return False
    if name in ("", "x", "cat") and (tokens := cursor.take(_TWO_TOKENS)):
        first, second = _value(reader, tokens[1]), _value(reader, tokens[2] or "")
        return first == second if name == "" and first and second else None
    if name in ("defined", "odd", "case", "void", "eof") and (token := cursor.take(_ONE_TOKEN)):
        return True if name == "defined" and reader.out.lookup(token[1]) else None
    if name == "csname":
        cursor.take(_CONSTRUCTED)
    return False if name == "mmode" else _TRUTH[name] if name in _TRUTH else _flag(reader, name)


def _find_else(cursor: Cursor, end: int) -> re.Match[str] | None:
    position = cursor.position
    while match := _PAIRS.search(cursor.source.text, position, end):
        if match.lastgroup == "otherwise":
            return match
        inner = cursor.source.partner(_PAIRS, *match.span()) if match.lastgroup == "open" else None
        position = inner[1] if inner else match.end()
    return None


def _else(reader: Reader, cursor: Cursor) -> None:
    end = reader.jumps.get((cursor.source, cursor.start))
    if end is None:
        reader.out.atom(" ", *cursor.span)
    else:
        cursor.position = min(end, cursor.end)


def _fi(reader: Reader, cursor: Cursor) -> None:
    reader.conditionals = max(0, reader.conditionals - 1)


def _with_arguments(reader: Reader, cursor: Cursor) -> None:
    command = cursor.command
    tests = [test.code if test else "" for test in cursor.arguments("m" * _WITH_ARGUMENTS[command])]
    branches = cursor.arguments("l" if re.fullmatch("If.*[a-z][TF]", command) else "ll")
    holds = _argument_test(reader, command, tests[0] if tests else "")
    if holds is None and _in_macro_body(cursor) and not (branches[0] and _INCLUDES.search(branches[0].code)):
        holds = branches[0] is max(branches, key=lambda branch: len(branch.raw) if branch else 0)
    if holds is not None:
        reader.read([*branches, None][not holds])
        return
    reader.conditionals += 1
    for branch in branches:
        reader.read(branch)
        reader.out.atom(" " if branch and branch is not branches[-1] else "", cursor.span[1], cursor.span[1])
    _fi(reader, cursor)


def _argument_test(reader: Reader, command: str, test: str) -> bool | None:
    if command in ("iftoggle", "ifbool", "nottoggle", "notbool"):
        holds = _flag(reader, test)
        return None if holds is None else holds != command.startswith("not")
    if command == "ifthenelse" and (boolean := _BOOLEAN.fullmatch(test)):
        holds = _flag(reader, boolean[2])
        return None if holds is None else holds != bool(boolean[1])
    if command == "ifthenelse" and (equal := _EQUAL.fullmatch(test)):
        left, right = _value(reader, equal[1] or equal[3] or ""), _value(reader, equal[2] or "")
        return None if left is None or right is None else left == right
    if command in ("ifstrempty", "ifblank") or command.startswith(("IfValue", "IfNoValue", "IfBoolean")):
        return bool(test) != (command in ("ifstrempty", "ifblank", "IfNoValueTF"))
    return None


def _new_flag(reader: Reader, cursor: Cursor) -> None:
    if name := cursor.argument("m"):
        define(reader, cursor, f"flag:{name.code.removeprefix(chr(92) + 'if')}", Macro("false", weak=True))


def _set_by_argument(reader: Reader, cursor: Cursor) -> None:
    name = cursor.argument("g")
    value = cursor.argument("g") if cursor.command.startswith("set") else None
    if name:
        _set(reader, cursor, name.code, value.code.lower() if value else re.sub("^toggle|^bool", "", cursor.command))


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("iffalse", "iftrue", "if", "ifx", "ifnum", "ifdim", "ifdefined", "ifcsname"), conditional),
    **dict.fromkeys(_WITH_ARGUMENTS, _with_arguments),
    **dict.fromkeys(("newif", "newtoggle", "providetoggle", "newbool", "providebool"), _new_flag),
    **dict.fromkeys(("newboolean", "provideboolean"), _new_flag),
    **dict.fromkeys(("toggletrue", "togglefalse", "booltrue", "boolfalse"), _set_by_argument),
    **dict.fromkeys(("setboolean", "settoggle", "setbool"), _set_by_argument),
    "else": _else,
    "or": _else,
    "fi": _fi,
}
