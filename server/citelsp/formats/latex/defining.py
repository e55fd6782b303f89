"""Commands that define others. Their bodies are noted, and are never prose where they stand."""

import re

from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor
from citelsp.prose.assembly import ASSIGNED
from citelsp.prose.definitions import Macro
from citelsp.prose.document import Package
from citelsp.prose.events import Declared, Defined

_NAME = re.compile(r"\s?\\(?:[a-zA-Z@]+|.)|\s?\\?~")
_CONSTRUCTED_NAME = re.compile(r"\s?\\csname(?:(?!\\endcsname)[^\n]){0,200}\\endcsname")
_PARAMETER_TEXT = re.compile(r"[^{}\n]{0,200}\n?[ \t]*(?=\{)")
_PARAMETER = re.compile(r"#\d")
_BRACKETS = {"()": "(", "<>": "<", "[]": "o"}
_EQUALS = re.compile(r"[ \t]*=?[ \t]*")
_SPECIFIER = re.compile(r"([ORDrdteE])((?:[^{\s]{0,2})(?:\{[^{}]*\})?)(?<=[^a-zA-Z])|([mosvgb])")
_FOLDER = re.compile(r"\{([^{}]+)\}")
_ENDS_EARLY = re.compile(r"\s?\{")


def define(reader: Reader, cursor: Cursor, name: str, macro: Macro) -> None:
    if cursor.source is reader.file:  # what a macro would define when used is not worth the doubt
        reader.out.events.append(Defined(cursor.span[0], name, macro))
    elif name.startswith("\\") and not macro.signature:
        reader.out.events.append(Defined(cursor.span[0], ASSIGNED + name, macro))


def _body(cursor: Cursor) -> str | None:
    """One left open is not prose either, as far as the end of its paragraph."""
    body = cursor.argument("l")
    if body is None and cursor.peek(_ENDS_EARLY):
        cursor.rest_of_paragraph()
    if body is None:
        return None
    raw, code = body.raw, body.code
    return f"{' ' * raw.startswith(' ')}{code}{' ' * (raw.endswith(' ') or code.endswith(chr(92)))}"


def _counted(count: Cursor | None, default: Cursor | None) -> tuple[str, tuple[str, ...]]:
    number = int(count.code) if count and count.code in tuple("123456789") else 0
    return ("o" + "m" * (number - 1), (default.code,)) if default and number else ("m" * number, ())


def _specified(specification: Cursor | None) -> tuple[str, tuple[str, ...]]:
    """The usual part of xparse's language."""
    signature, defaults = "", []
    for with_value, value, plain in _SPECIFIER.findall(specification.code if specification else ""):
        kind = {"O": "o", "b": ""}.get(with_value or plain, plain or _BRACKETS.get(value[:2], "s"))
        signature += kind
        if kind == "o":
            defaults.append(value.removeprefix("[]").strip("{}"))
    return signature, tuple(defaults)


def _parameters(cursor: Cursor) -> tuple[str, tuple[str, ...]]:
    return _specified(cursor.argument("g")) if "Document" in cursor.command else _counted(*cursor.arguments("oo"))


def _command(reader: Reader, cursor: Cursor) -> None:
    _, takes_overlay, name = cursor.arguments("s<m")
    if name and name.code == "\\csname":
        cursor.position = name.position
        cursor.take(_CONSTRUCTED_NAME)
    parameters = _parameters(cursor)
    if (body := _body(cursor)) is not None and name and name.code != "\\csname":
        body = body.replace(f"#{len(parameters[0]) + 1}", "") if takes_overlay else body
        define(reader, cursor, name.code, Macro(body, *parameters, weak=cursor.command.lower().startswith("provide")))


def _environment(reader: Reader, cursor: Cursor) -> None:
    name = cursor.arguments("sg")[-1]
    parameters = _parameters(cursor)
    begin = _body(cursor) or ""
    if cursor.command.endswith("Environ"):
        cursor.argument("o")
        begin = "" if "\\BODY" in begin and "\\begin" not in begin else begin.partition("\\BODY")[0]
        begin = begin if "\\BODY" in cursor.source.text[cursor.start : cursor.position] else "\\begin{comment}"
    else:
        _body(cursor)
    if name:
        code = "\\begin{verbatim}" if cursor.command == "lstnewenvironment" else begin
        define(reader, cursor, f"begin:{name.code}", Macro(code, *parameters))


def _def(reader: Reader, cursor: Cursor) -> None:
    name = None if cursor.take(_CONSTRUCTED_NAME) else cursor.take(_NAME)
    parameters = cursor.take(_PARAMETER_TEXT)
    body = _body(cursor) if parameters else None
    if not name or not parameters or body is None:
        return
    if name[0].strip() == "\\input@path":
        start = cursor.span[0]
        reader.out.events += [Declared(start, "folder", Package(folder)) for folder in _FOLDER.findall(body)]
    else:
        written = re.sub(r"%.*\n?[ \t]*", "", parameters[0]).lstrip().removesuffix("#")
        delimiters = tuple(_PARAMETER.split(written))
        macro = Macro(body, "m" * (len(delimiters) - 1), delimiters=delimiters if any(delimiters) else ())
        define(reader, cursor, name[0].strip(), macro)


def _let(reader: Reader, cursor: Cursor) -> None:
    name = cursor.take(_CONSTRUCTED_NAME) or cursor.argument("m")
    cursor.take(_EQUALS)
    meaning = cursor.take(_CONSTRUCTED_NAME) or cursor.argument("m")
    if isinstance(name, Cursor) and isinstance(meaning, Cursor):
        if name.code.startswith("\\if") and meaning.code in ("\\iftrue", "\\iffalse"):
            define(reader, cursor, f"flag:{name.code[3:]}", Macro(meaning.code[3:]))
        elif meaning.code not in ("\\relax", "\\undefined", "\\@undefined"):
            define(reader, cursor, name.code, Macro(meaning.code, weak=True))


def _at_beginning(reader: Reader, cursor: Cursor) -> None:
    """Only the definitions count in what is put off until the document begins."""
    events, first = reader.out.events, len(reader.out.events)
    reader.plain(cursor.arguments("ol")[-1])
    events[first:] = (event for event in events[first:] if type(event) is Defined)


def _theorem(reader: Reader, cursor: Cursor) -> None:
    _, name, _, _, _ = cursor.arguments("sgogo")
    if name:
        define(reader, cursor, f"begin:{name.code}", Macro("", "o"))


def _environment_like(model: str, signature: str) -> Handler:
    def handle(reader: Reader, cursor: Cursor) -> None:
        option, name, *_ = cursor.arguments(signature)
        if name and cursor.command == "newminted":
            define(reader, cursor, f"begin:{option.code if option else name.code + 'code'}", Macro(model))
        elif name:
            define(reader, cursor, f"begin:{name.code}", Macro(model))

    return handle


def _inline_code(reader: Reader, cursor: Cursor) -> None:
    name, language, _ = cursor.arguments("ogg")
    if language:
        usual = language.code + ("inline" if cursor.command == "newmintinline" else "")
        define(reader, cursor, f"\\{name.code if name else usual}", Macro("\\lstinline{#2}", "ov"))


def _short_verbatim(reader: Reader, cursor: Cursor) -> None:
    if (sign := cursor.arguments("som")[-1]) is not None:
        define(reader, cursor, f"short verb:{sign.code[-1:]}", Macro(""))


def _box(reader: Reader, cursor: Cursor) -> None:
    _, name, specification, _, body = cursor.arguments("omgll")
    if name and body:
        define(reader, cursor, name.code, Macro(body.code, *_specified(specification)))


def _command_like(model: str, signature: str) -> Handler:
    def handle(reader: Reader, cursor: Cursor) -> None:
        if name := cursor.arguments(signature)[signature.index("m")]:
            define(reader, cursor, name.code, Macro(model, weak=True))

    return handle


_XPARSE = ("New", "Renew", "Provide", "Declare")
_VERBATIM, _COMMENT = "\\begin{verbatim}", "\\begin{comment}"
HANDLERS: dict[str, Handler] = {
    **dict.fromkeys("newcommand renewcommand providecommand DeclareRobustCommand newcommandx".split(), _command),
    **dict.fromkeys("newrobustcmd renewrobustcmd providerobustcmd".split(), _command),
    **{f"{verb}{kind}DocumentCommand": _command for verb in _XPARSE for kind in ("", "Expandable")},
    **{f"{verb}DocumentEnvironment": _environment for verb in _XPARSE},
    **dict.fromkeys("newenvironment renewenvironment lstnewenvironment NewEnviron RenewEnviron".split(), _environment),
    **dict.fromkeys("def gdef edef xdef".split(), _def),
    **dict.fromkeys("let NewCommandCopy LetLtxMacro".split(), _let),
    **dict.fromkeys("MakeShortVerb DefineShortVerb lstMakeShortInline".split(), _short_verbatim),
    "DeclareCiteCommand": _command_like("\\cite", "smollll"),
    "DeclareUrlCommand": _command_like("\\url", "ml"),
    "CustomVerbatimCommand": _command_like("\\Verb", "mgl"),
    "urldef": _command_like("URL", "mmv"),
    **{f"{verb}TotalTCBox": _box for verb in _XPARSE},
    "AtBeginDocument": _at_beginning,
    "newtheorem": _theorem,
    "excludecomment": _environment_like(_COMMENT, "og"),
    "excludeversion": _environment_like(_COMMENT, "og"),
    "DefineVerbatimEnvironment": _environment_like(_VERBATIM, "oggl"),
    "newtcblisting": _environment_like(_VERBATIM, "ogool"),
    **{f"{verb}TCBListing": _environment_like(_VERBATIM, "oggl") for verb in _XPARSE},
    "newminted": _environment_like(_VERBATIM, "ogl"),
    **dict.fromkeys("newmintinline newmint".split(), _inline_code),
}
