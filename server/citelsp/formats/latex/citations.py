"""The citation commands of LaTeX, natbib, biblatex, apacite, harvard, chicago, amsrefs, REVTeX and ACL."""

import re

from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor
from citelsp.formats.latex.vocabulary import pairs
from citelsp.prose.events import Cited, Listed
from citelsp.prose.sentence import Citation, Span

# Those that print as running text, in lower case.
_NARRATIVE = frozenset(
    """citet citealt citeauthor citefullauthor citeyear citenum citetalias citen citea citeauthornp
    citeyearnp textcite textcites citetitle citedate citeurl fullcite fullcitea fullciteauthor
    shortcitea shortciteauthor maskcitea maskcitet maskciteauthor masktextcite newcite namecite citeposs
    possessivecite citeasnoun citename citeanp onlinecite inlinecite refcite ocite ocites citeauthory
    bibentry tvolcite tvolcites citefield citelist shortciten gentextcite posscite citegen citeapos""".split()
)
_ASIDES = frozenset(
    """cite citep citealp citeyearpar citepalias citenp shortcite shortcitenp shortciteanp fullcitenp
    maskcite maskcitep maskcitenp maskparencite citeaffixed ycite ycites parencite parencites footcite
    footcites footcitetext footcitetexts smartcite smartcites supercite supercites autocite autocites
    cites footfullcite volcite volcites pvolcite pvolcites fvolcite fvolcites ftvolcite ftvolcites
    svolcite svolcites avolcite avolcites notecite pnotecite fnotecite upcite sidecite""".split()
)
# Commands with "cite" in their name that cite nothing, and their arguments.
NOT_CITATIONS = pairs(
    """nocite=g nocitemeta=g masknocite=g setcitestyle=g citestyle=g defcitealias=gg shortcites=g bibcite=gg
    bstctlcite=og citeindextrue=
    SetCiteCommand=m citeindexfalse= citereset=s mancite= AtEveryCite=l AtEveryCitekey=l AtNextCite=l
    AtNextCitekey=l DeclareCiteCommand=smollll DeclareMultiCiteCommand=momm DeclareAutoCiteCommand=momm"""
)
_ONLY_NAMED_SO = re.compile("(?:ex|no)cite|^citetext$|style|color|font|format|index|setup|authoryear|count")
_KEYS = re.compile(r"[^\s,]*+(?:\s*+,\s*+[^\s,]*+)*+")
_NEXT_IN_LIST = re.compile(r"(?:%[^\n]*\n[ \t]*)?[\[{]|[ \t]*\n?[ \t]*(?=\[[^\]\n]*\][\[{]|\{[^\s{}\\]+\})")
_UNCLOSED = re.compile(r"\{[^\s{}]*(?:, ?[^\s{}]*)*|\[[^\]\n]*\]?")
_AMSREFS_NOTE = re.compile(r"\*(?=\{)")
_TRAILING_ARGUMENT = frozenset({"citeaffixed", "citefield", "citelist"})


def is_citation(command: str) -> bool:
    """Known, or named like one: most commands that packages and classes add are."""
    name = command.lower()
    if name.endswith("cquote") or name in _NARRATIVE or name in _ASIDES:
        return True
    return "cite" in name and command not in NOT_CITATIONS and not _ONLY_NAMED_SO.search(name)


def takes_key_lists(command: str) -> bool:
    return command.endswith(("cites", "citetexts"))


def cite(reader: Reader, cursor: Cursor) -> None:
    command, name = cursor.command, cursor.command.lower()
    cursor.arguments("s<((" if takes_key_lists(name) else "s<")
    keys = _notes_and_keys(cursor, name)
    if keys and name == "citelist" and "\\" in keys.raw:  # that of amsrefs holds whole commands
        reader.read(keys)
        return
    if keys and is_unit(reader, cursor, keys):
        keys = cursor.argument("g")
    lists = [keys] if keys else []
    while lists and takes_key_lists(name) and cursor.peek(_NEXT_IN_LIST):
        resume = cursor.position
        if not (keys := _notes_and_keys(cursor, name)) or not _KEYS.fullmatch(keys.code):
            cursor.position = resume
            break
        lists.append(keys)
    if not lists:
        if typed := cursor.take(_UNCLOSED):
            _write(reader, cursor, command, (), Cursor(cursor.source, typed.start() + 1, typed.end()))
        return
    if name in _TRAILING_ARGUMENT or cursor.take(_AMSREFS_NOTE):
        cursor.argument("g")
    write_citation(reader, cursor, command, lists)


def write_citation(reader: Reader, cursor: Cursor, command: str, lists: list[Cursor]) -> None:
    _write(reader, cursor, command, tuple(key for keys in lists for key in _keys_in(reader, keys)), lists[0])


def is_unit(reader: Reader, cursor: Cursor, argument: Cursor) -> bool:
    """With multibbl, each command first names the bibliography that it is for."""
    return cursor.source.text.startswith("{", cursor.position) and bool(reader.out.lookup(f"unit:{argument.code}"))


def cite_if_keys_follow(reader: Reader, cursor: Cursor) -> bool:
    """For a command that is only named like a citation."""
    probe = Cursor(cursor.source, cursor.position, cursor.end)
    keys = probe.arguments("s<oog")[-1]
    if found := keys is not None and bool(_KEYS.fullmatch(keys.code)):
        cite(reader, cursor)
    return found


def _notes_and_keys(cursor: Cursor, name: str) -> Cursor | None:
    return cursor.arguments("ogog" if "volcite" in name else "oog")[-1]


def _keys_in(reader: Reader, keys: Cursor) -> list[str]:
    code = keys.code
    if "\\" in code:
        macro = reader.out.lookup(code)
        code = macro.body if macro else code.replace("\\_", "_").replace("\\&", "&")
    # REVTeX lets each key have a star and notes of its own.
    code = re.sub(r"\[[^\[\]]*\]", "", code) if "[" in code else code
    found = (" ".join(key.split()).strip("*{}") for key in code.split(","))
    return [key for key in found if key and not key.startswith("#")]


def _write(reader: Reader, cursor: Cursor, command: str, keys: tuple[str, ...], written: Cursor) -> None:
    start, end = cursor.span
    first, last = cursor.source.span(written.position, written.end)
    keys_span = Span(min(max(first, start), end), min(max(last, start), end))
    name = command.lower()
    narrative = name in _NARRATIVE or (name not in _ASIDES and bool(re.match("citet|citeauthor|textcite", name)))
    in_note = name.startswith(("foot", "side"))
    reader.out.citation(Citation(start, end, keys, command, keys_span, narrative, in_note=in_note))


def _list_only(reader: Reader, cursor: Cursor) -> None:
    if not (keys := cursor.arguments("og")[-1]):
        cursor.take(_UNCLOSED)
        return
    if is_unit(reader, cursor, keys):
        keys = cursor.argument("g") or keys
    named = ("*",) if keys.code == "*" else tuple(_keys_in(reader, keys))
    written = Span(*cursor.source.span(keys.position, keys.end))
    reader.out.events.append(Listed(cursor.span[0], Citation(*cursor.span, named, cursor.command, written)))


def _free_text(reader: Reader, cursor: Cursor) -> None:
    r"""\citetext prints its argument, citations and all, in one pair of brackets."""
    if content := cursor.argument("g"):
        first = len(reader.out.events)
        reader.skim(content)
        found = [event.citation for event in reader.out.events[first:] if isinstance(event, Cited)]
        del reader.out.events[first:]
        if keys := tuple(key for citation in found for key in citation.keys):
            reader.out.citation(Citation(*cursor.span, keys, "citetext", found[0].keys_span))
        else:
            reader.out.footnote(*cursor.span, cited=True)


_KNOWN = _NARRATIVE | _ASIDES
HANDLERS: dict[str, Handler] = {
    **dict.fromkeys((*_KNOWN, *map(str.capitalize, _KNOWN), "citeA", "citeN", "citeNP", "citeANP"), cite),
    "citetext": _free_text,
    **dict.fromkeys(("nocite", "nocitemeta", "masknocite", "bstctlcite"), _list_only),
}
