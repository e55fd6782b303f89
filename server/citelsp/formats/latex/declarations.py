"""What a file says about its project: its class, packages and other files."""

import re
from typing import Literal

from citelsp.formats.latex.defining import define
from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor
from citelsp.prose.definitions import Macro, expand_path
from citelsp.prose.document import Include, Package
from citelsp.prose.events import Declared, Hidden
from citelsp.prose.paragraph import MATHS

_BARE_PATH = re.compile(r"[ \t]*\n?[ \t]*(\"[^\"\n]+\"|(?:[^\s{}%\\]|\\(?!relax|fi\b|else\b)[a-zA-Z]+)+)")
_OPTION = re.compile(r"(?:[^,{}]|\{[^{}]*\})+")
_WITHIN_SENTENCE = re.compile(r"[ ~]?[a-z,.;)]|\\[%, ]|\\unskip")
_NOT_PROSE = ("includestandalone", "loadglsentries", "bibselect")
_FOUND_BY_TEX = re.compile(r".*\.(?:sty|cls|def)|(?:epsf|glyphtounicode)(?:\.tex)?|xy|xypic|amssym")
# Where a class or package gives a command another meaning than the usual one.
_OWN_MEANINGS = {
    **dict.fromkeys(
        ("aastex", "emulateapj", "agujournal", "agujournal2018"), ("\\replaced", Macro("#3", "omm", weak=True))
    ),
    "easyReview": ("\\comment", Macro("#1", "mm", weak=True)),
}


def _path(reader: Reader, written: str) -> str:
    return expand_path(written, reader.out.lookup)


def _declare(reader: Reader, cursor: Cursor, what: Literal["class", "package"], loaded: Package) -> None:
    reader.out.events.append(Declared(cursor.span[0], what, loaded))
    if meaning := _OWN_MEANINGS.get(re.sub(r".*/|(?<!\d)\d{1,3}$", "", loaded.name)):  # a version, but not a year
        define(reader, cursor, *meaning)


def _options(written: Cursor | None) -> tuple[str, ...]:
    found = _OPTION.findall(written.code) if written else []
    return tuple(re.sub(r" ?= ?", "=", " ".join(option.split())) for option in found if option.strip())


def _document_class(reader: Reader, cursor: Cursor) -> None:
    options, name, _ = cursor.arguments("ogo")
    if name:
        _declare(reader, cursor, "class", Package(_path(reader, name.code), _options(options)))
        if name.code == "subfiles" and options:
            reader.out.events.append(Declared(cursor.span[0], "root", Package(_path(reader, options.code))))


def _packages(reader: Reader, cursor: Cursor) -> None:
    options, names, _ = cursor.arguments("ogo")
    for name in _path(reader, names.code).split(",") if names else ():
        if name.strip():
            _declare(reader, cursor, "package", Package(name.strip(), _options(options)))


def _include(reader: Reader, cursor: Cursor) -> None:
    command = cursor.command
    folder = cursor.arguments("sg")[-1] if command.endswith(("import", "from")) else None
    name = cursor.arguments("sog" if command in _NOT_PROSE else "g")[-1]
    bare = cursor.take(_BARE_PATH) if name is None and command == "input" else None
    written = name.code if name else bare[1] if bare else "", folder.code if folder else ""
    path, offset = _path(reader, written[0]), cursor.span[0]
    optional = command == "InputIfFileExists" or reader.conditionals > 0 or _FOUND_BY_TEX.fullmatch(path) is not None
    if path and "#" not in path and not path.startswith("|"):
        unexpanded = written if "\\" in "".join(written) else None
        reader.out.events.append(Include(offset, command, path, _path(reader, written[1]), optional, unexpanded))
        if command in _NOT_PROSE:
            reader.out.events.append(Hidden(offset))
    if command == "InputIfFileExists":
        cursor.arguments("ll")
    if not reader.out.is_blank and cursor.peek(_WITHIN_SENTENCE):
        reader.out.symbol(MATHS, *cursor.span)  # most likely a number that a script wrote
    else:
        reader.out.end_paragraph()


_INCLUDES = """input include subfile subfileinclude InputIfFileExists SweaveInput import subimport inputfrom
    subinputfrom includefrom subincludefrom"""
HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("documentclass", "documentstyle", "LoadClass", "LoadClassWithOptions"), _document_class),
    **dict.fromkeys(("usepackage", "RequirePackage", "RequirePackageWithOptions"), _packages),
    **dict.fromkeys((*_INCLUDES.split(), *_NOT_PROSE), _include),
}
