"""What a file says about its project: its class, packages, other files and bibliography."""

import re

from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor
from citelsp.prose.document import BibliographyFile, BibliographyItem, Include, Package
from citelsp.prose.events import Declared, Hidden
from citelsp.prose.paragraph import MATHS

_BARE_PATH = re.compile(r"[ \t]*\n?[ \t]*(\"[^\"\n]+\"|(?:[^\s{}%\\]|\\(?!relax|fi\b|else\b)[a-zA-Z]+)+)")
_IN_PATH = re.compile(r"(\\[a-zA-Z@]+)(?:\{\}|[ \t]*)")
_PATH_WRAPPER = re.compile(r"\\(?:subfix|detokenize|string|protect)\b\s*|[{}\"]|\\(?=[_ ])")
_NEXT_ITEM = re.compile(
    r"%[^\n]*|(?P<end>\\bibitem\b|\\end\s*\{(?:mcite)?thebibliography\}|\n[ \t]*\n(?!\s*\\newblock))|\\."
)
_OPTION = re.compile(r"(?:[^,{}]|\{[^{}]*\})+")
_WITHIN_SENTENCE = re.compile(r"[ ~]?[a-z,.;)]|\\[%, ]|\\unskip")
_FOUND_BY_TEX = re.compile(r".*\.(?:sty|cls|def)|(?:epsf|glyphtounicode)(?:\.tex)?|xy|xypic|amssym")
_LONGEST_PATH = 1000


def _path(reader: Reader, written: str) -> str:
    def expanded(match: re.Match[str]) -> str:
        macro = reader.out.lookup(match[1])
        return macro.body.strip()[:_LONGEST_PATH] if macro and not macro.signature else match[0]

    for _ in range(5):
        if "\\" in written and len(written) < _LONGEST_PATH:
            written = _IN_PATH.sub(expanded, written)
    return _PATH_WRAPPER.sub("", written).strip()


def _options(written: Cursor | None) -> tuple[str, ...]:
    found = _OPTION.findall(written.code) if written else []
    return tuple(re.sub(r" ?= ?", "=", " ".join(option.split())) for option in found if option.strip())


def _document_class(reader: Reader, cursor: Cursor) -> None:
    options, name, _ = cursor.arguments("ogo")
    if name:
        offset = cursor.span[0]
        reader.out.events.append(Declared(offset, "class", Package(_path(reader, name.code), _options(options))))
        if name.code == "subfiles" and options:
            reader.out.events.append(Declared(offset, "root", Package(_path(reader, options.code))))


def _packages(reader: Reader, cursor: Cursor) -> None:
    options, names, _ = cursor.arguments("ogo")
    for name in _path(reader, names.code).split(",") if names else ():
        if name.strip():
            reader.out.events.append(Declared(cursor.span[0], "package", Package(name.strip(), _options(options))))


def _bibliography_style(reader: Reader, cursor: Cursor) -> None:
    if name := cursor.argument("g"):
        reader.out.events.append(Declared(cursor.span[0], "style", Package(_path(reader, name.code))))


def _bibliography(reader: Reader, cursor: Cursor) -> None:
    _, names = cursor.arguments("og")
    paths = _path(reader, names.code) if names else ""
    for path in paths.split(",") if "bibliography" in cursor.command else [paths]:
        if path.strip():
            reader.out.events.append(BibliographyFile(cursor.span[0], path.strip()))


def _bibliography_item(reader: Reader, cursor: Cursor) -> None:
    _, key = cursor.arguments("og")
    offset, found = cursor.span[0], _NEXT_ITEM.finditer(cursor.source.text, cursor.position, cursor.end)
    end = next((match.start() for match in found if match["end"]), cursor.end)
    text = reader.plain(cursor.up_to(end, end))
    if key:
        reader.out.events.append(BibliographyItem(offset, key.code, text))


def _include(reader: Reader, cursor: Cursor) -> None:
    command = cursor.command
    folder = cursor.arguments("sg")[-1] if command.endswith(("import", "from")) else None
    name = cursor.arguments("og")[-1] if command == "includestandalone" else cursor.argument("g")
    bare = cursor.take(_BARE_PATH) if name is None and command == "input" else None
    path, offset = _path(reader, name.code if name else bare[1] if bare else ""), cursor.span[0]
    optional = command == "InputIfFileExists" or reader.conditionals > 0 or _FOUND_BY_TEX.fullmatch(path) is not None
    if path and "#" not in path and not path.startswith("|"):
        reader.out.events.append(Include(offset, command, path, _path(reader, folder.code) if folder else "", optional))
        if command == "includestandalone":
            reader.out.events.append(Hidden(offset))
    if command == "InputIfFileExists":
        cursor.arguments("ll")
    if not reader.out.is_blank and cursor.peek(_WITHIN_SENTENCE):
        reader.out.symbol(MATHS, *cursor.span)  # most likely a number that a script wrote
    else:
        reader.out.end_paragraph()


_INCLUDES = """input include subfile subfileinclude InputIfFileExists includestandalone import subimport inputfrom
    subinputfrom includefrom subincludefrom"""
HANDLERS: dict[str, Handler] = {
    "documentclass": _document_class,
    "documentstyle": _document_class,
    **dict.fromkeys(("usepackage", "RequirePackage", "RequirePackageWithOptions"), _packages),
    "bibliographystyle": _bibliography_style,
    **dict.fromkeys(
        ("bibliography", "nobibliography", "addbibresource", "addglobalbib", "addsectionbib"), _bibliography
    ),
    "bibitem": _bibliography_item,
    **dict.fromkeys(_INCLUDES.split(), _include),
}
