"""The files that a document names as its bibliographies, and the entries that it or a .bbl holds itself."""

import re

from citelsp.formats.latex.citations import is_unit
from citelsp.formats.latex.defining import define
from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor
from citelsp.prose.definitions import Macro, expand_path
from citelsp.prose.document import BibliographyFile, BibliographyItem, Package
from citelsp.prose.events import Declared
from citelsp.reference import Reference

_NEXT_ITEM = re.compile(
    r"%[^\n]*|(?P<end>\\(?:R?[bB]ib|harvard)item\b|\\end\s*\{(?:mcite)?thebibliography\}"
    r"|\n[ \t]*\n(?!\s*\\newblock))|\\."
)
_END_OF_ENTRY = re.compile(r"\\endentry\b")
_BIBER_FIELD = re.compile(r"\\(field|name)(?=\{)")
_BIBER_FAMILY = re.compile(r"\bfamily=|hash=\w+\}(?=\{(?![%\s]|\w+=))")
_YEAR = re.compile(r"\d{4}")
# The argument that names the files, in the environments of biblatex and bibtopic.
ENVIRONMENTS = {"refsection": "o", "btSect": "og"}


def name_files(reader: Reader, cursor: Cursor, names: Cursor | None) -> None:
    paths = expand_path(names.code, reader.out.lookup) if names else ""
    for path in [paths] if cursor.command.startswith("add") else paths.split(","):
        if path.strip():
            reader.out.events.append(BibliographyFile(cursor.span[0], path.strip()))


def _files(reader: Reader, cursor: Cursor) -> None:
    names = cursor.arguments("o" if cursor.command in ("putbib", "newrefsection") else "sog")[-1]
    if names and is_unit(reader, cursor, names):
        names, _ = cursor.arguments("gg")
    name_files(reader, cursor, names)


def _style(reader: Reader, cursor: Cursor) -> None:
    name = cursor.arguments("sg")[-1]
    if name := cursor.argument("g") if name and is_unit(reader, cursor, name) else name:
        reader.out.events.append(Declared(cursor.span[0], "style", Package(expand_path(name.code, reader.out.lookup))))


def _new_unit(reader: Reader, cursor: Cursor) -> None:
    if name := cursor.argument("g"):
        define(reader, cursor, f"unit:{name.code}", Macro(""))


def _new_commands(reader: Reader, cursor: Cursor) -> None:
    r"""multibib's \newcites{web}{Title} makes \bibliographyweb and its kin."""
    names, _ = cursor.arguments("gg")
    for name in names.code.split(",") if names else ():
        for command in ("\\bibliography", "\\bibliographystyle", "\\nocite"):
            define(reader, cursor, command + name.strip(), Macro(command, weak=True))


def _item(reader: Reader, cursor: Cursor) -> None:
    key = cursor.arguments("oggg" if cursor.command == "harvarditem" else "og")[-1]
    offset, found = cursor.span[0], _NEXT_ITEM.finditer(cursor.source.text, cursor.position, cursor.end)
    end = next((match.start() for match in found if match["end"]), cursor.end)
    text = reader.plain(cursor.up_to(end, end))
    if key:
        reader.out.events.append(BibliographyItem(offset, key.code, text))


def entry_if_one_follows(reader: Reader, cursor: Cursor) -> bool:
    r"""amsrefs' \bib and biber's \entry, whose names some classes use for other things."""
    probe = Cursor(cursor.source, cursor.position, cursor.end)
    _, key, kind, settings = probe.arguments("sggG") if cursor.command in ("bib", "entry") else [None] * 4
    if not (key and kind and settings and kind.code.isalpha()):
        return False
    cursor.position = probe.position
    if cursor.command == "entry":
        _biber_entry(reader, cursor, key)
    else:
        fields = [(name, reader.plain(value)) for name, value in settings.settings()]
        _add(reader, cursor, key, dict(fields), [value.partition(",")[0] for name, value in fields if name == "author"])
    return True


def _biber_entry(reader: Reader, cursor: Cursor, key: Cursor) -> None:
    closer = cursor.source.search(_END_OF_ENTRY, cursor.position)
    cursor.source.looked_at(closer.end() if closer else None)
    if closer is None or closer.end() > cursor.end:
        return
    entry, fields, people = cursor.up_to(*closer.span()), {}, {}
    while found := _BIBER_FIELD.search(entry.source.text, entry.position, entry.end):
        entry.position = found.end()
        name, *_, value = entry.arguments("gG" if found[1] == "field" else "gggG")
        if name and value and found[1] == "field":
            fields[name.code] = reader.plain(value)
        elif name and value:
            people[name.code] = _families(reader, value)
    _add(reader, cursor, key, fields, people.get("author") or people.get("editor", []))


def _families(reader: Reader, names: Cursor) -> list[str]:
    found = _BIBER_FAMILY.finditer(names.source.text, names.position, names.end)
    return [reader.plain(Cursor(names.source, mark.end(), names.end).argument("g")) for mark in found]


def _add(reader: Reader, cursor: Cursor, key: Cursor, fields: dict[str, str], families: list[str]) -> None:
    def first(*names: str) -> str:
        return next(filter(None, map(fields.get, names)), "")

    year = _YEAR.search(first("year", "date"))
    venue = first("journal", "journaltitle", "booktitle", "publisher")
    known = key.code, first("title"), tuple(families), year[0] if year else "", venue
    reference = Reference(*known, abstract=first("abstract"))
    reader.out.events.append(BibliographyItem(cursor.span[0], key.code, reference.title, reference))


_NAMING_FILES = """bibliography nobibliography addbibresource addglobalbib addsectionbib newrefsection putbib
    defaultbibliography"""
HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(_NAMING_FILES.split(), _files),
    **dict.fromkeys(("bibliographystyle", "defaultbibliographystyle"), _style),
    **dict.fromkeys(("bibitem", "harvarditem", "Bibitem", "RBibitem"), _item),
    "newcites": _new_commands,
    "newbibliography": _new_unit,
}
