"""Environments: which hold no prose, and where those end. One that is not known keeps its prose."""

import re
from functools import lru_cache

from citelsp.formats.latex import bibliographies, maths, quotations, vocabulary
from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.slides import OVERLAY
from citelsp.formats.latex.source import OPAQUE_TO_SEARCH, Cursor
from citelsp.prose.assembly import CELLS
from citelsp.prose.definitions import unbalanced_environments
from citelsp.prose.events import Edge, Stop

_KINDS = {
    "maths": """equation align alignat xalignat xxalignat flalign gather multline eqnarray displaymath dmath dgroup
        darray dseries ieeeeqnarray empheq mathpar mathparpagebreakable split aligned gathered array cases numcases
        subnumcases matrix pmatrix bmatrix prooftree tikzcd xy cd mini maxi argmini argmaxi reaction reactions""",
    "code": """verbatim bverbatim lverbatim saveverbatim verbatimtab verbatimwrite verbatimout spverbatim boxedverbatim
        lstlisting minted alltt code spec hscode tcblisting pyconsole pycode pyblock python sageblock sagesilent
        luacode sinput soutput scode codeinput codeoutput highlighting ffcode markdown asy gnuplot dot2tex
        semiverbatim""",
    "comment": "comment filecontents ccsxml icmlauthorlist authinfo",
    "other": """tabular tabularx tabulary tabu longtabu longtable xltabular supertabular xtabular tblr longtblr talltblr
        nicetabular nicetabularx longtabs talltabs booktabs deluxetable splitdeluxetable planotable ruledtabular tabbing
        tikzpicture pgfpicture
        picture pspicture overpic circuitikz axis forest dependency quantikz fmffile feynman mplibcode tikzonimage
        algorithm algorithm2e algorithmic algo pseudocode procedure function struktogramm bytefield ganttchart
        exe xlist tableau avm thebibliography mcitethebibliography biblist references acronym theindex nomenclature""",
    "float": """figure table sidewaysfigure sidewaystable wrapfigure wraptable scfigure sctable marginfigure margintable
        teaserfigure listing scheme floatingfigure""",
    "transparent": """small footnotesize scriptsize tiny large em bf it sloppypar subequations linenomath otherlanguage
        samepage alertenv structureenv cjk color singlespace""",
    "inline list": "inparaenum inparaitem inparadesc inlinelist inlineenum",
}
_KIND_OF = vocabulary.by_name(_KINDS)
_OPAQUE = ("maths", "code", "comment", "other")
_PACKAGE_PREFIXED = re.compile(r".*(?:verbatim|listing|tabular|picture)[a-z]?|(?:python|cpp|java|bash|haskell)code")
_ARGUMENTS = vocabulary.pairs(
    """minipage=ooog subfigure=ooog subtable=ooog wrapfigure=ogog wraptable=ogog multicols=go otherlanguage=g cjk=ogg
    color=og list=ll adjustbox=l restatable=ogg ieeebiography=og ieeebiographynophoto=g frame=<oo"""
)
_TABLE = re.compile("tabu|table(?!au)|tblr|tabs")
_TITLED = ("frame", "block")  # in beamer
_ADJACENT = re.compile(r"[ \t]*[\[{]")
_OPTIONS_BELOW = re.compile(r"[ \t]*\n[ \t]*(?=\[[^\n]*(?:=|\\cite|\][ \t]*\n|,[ \t]*\n|\n))")
_SENTENCE = re.compile(r"\w+\s+\w+\s+\w+[^=]*[.!?]\s*$")
_CARRIES_ON = re.compile(r"[ \t]*\n?[ \t]*(?:\\noindent\s?)?[a-z,;]")
_OPENED_BY_COMMAND = re.compile(
    r"\\(?:csname )?(verbatim|Verbatim(?:Environment)?|comment|equation|align|multline|gather|tabular)\b"
)
_EXAMPLES = re.compile(r"%[^\n]*|\\ea[lnsf]?\b(?P<open>)|\\z[ls]?(?:last)?\b(?P<close>)|\\.")
_EXPEX = re.compile(r"%[^\n]*|\\p?ex\b(?P<open>)|\\xe\b(?P<close>)|\\.")
_LINGUEX = re.compile(r"\.")


def _kind(reader: Reader, name: str, depth: int = 0) -> str | None:
    plain = name.removesuffix("*").lower()
    macro = reader.out.lookup(f"begin:{name}") or reader.out.lookup(f"begin:{name.removesuffix('*')}")
    if macro is None and plain not in _KIND_OF and reader.out.lookup(f"\\end{name}"):
        macro = reader.out.lookup(f"\\{name}")  # an environment is a pair of commands, and \let can copy one
    if macro is not None and depth < 4:
        if inner := _OPENED_BY_COMMAND.search(macro.body):
            return _KIND_OF.get(inner[1].lower(), "code")
        if macro.body.count("\\[") > macro.body.count("\\]") + macro.body.count("\\\\[") or macro.body.count("$$") == 1:
            return "maths"
        if macro.body.count("\\iffalse") > macro.body.count("\\fi"):
            return "comment"
        kinds = [_kind(reader, opened, depth + 1) for opened in unbalanced_environments(macro.body)[0]]
        if kind := next((kind for kind in (*_OPAQUE, "float") if kind in kinds), None):
            return kind
        if (macro.body, macro.signature) == ("", "o"):
            return None  # a theorem, whatever it is called
    if name in ("enumerate*", "itemize*", "description*"):
        return "inline list"
    if plain not in _KIND_OF and plain.endswith(("equation", "multline", "eqnarray", "eqn")):
        return "maths"
    return _KIND_OF.get(plain) or ("code" if _PACKAGE_PREFIXED.fullmatch(plain) else None)


@lru_cache(maxsize=256)
def _pairs(name: str, closers: str, verbatim: bool) -> re.Pattern[str]:
    braced = rf"[ \t]*\{{{re.escape(name)}\}}"
    ends = "|".join([rf"\\end{braced}", *(rf"{re.escape(closer)}(?![a-zA-Z])" for closer in closers.split())])
    edges = rf"\\begin{braced}(?P<open>)|(?:{ends})(?P<close>)"
    return re.compile(edges if verbatim else rf"{edges}|{OPAQUE_TO_SEARCH}|\\\\|\\%")


def _content(reader: Reader, cursor: Cursor, name: str, kind: str) -> Cursor | None:
    closers = reader.out.lookup(f"closers:{name}")
    pairs = _pairs(name, closers.body if closers else "", kind in ("code", "comment"))
    return _up_to_partner(cursor, pairs)


def _up_to_partner(cursor: Cursor, pairs: re.Pattern[str]) -> Cursor | None:
    closer = cursor.source.partner(pairs, cursor.start, cursor.position)
    return cursor.up_to(*closer) if closer and closer[1] <= cursor.end else None


def is_known(name: str) -> bool:
    return name.removesuffix("*").lower() in _KIND_OF


def skip_if_opaque(reader: Reader, cursor: Cursor, name: str) -> bool:
    """Go past an environment that has just been opened, if it holds no prose."""
    kind = _kind(reader, name)
    if kind not in _OPAQUE:
        return False
    for argument in ("o", "go") if kind != "maths" else ():
        probe = Cursor(cursor.source, cursor.position, cursor.end)
        if reader.captions(probe.arguments(argument)[-1]):
            cursor.position = probe.position
    content = _content(reader, cursor, name, kind) or cursor.rest_of_paragraph()
    if kind == "maths":
        maths.display(reader, cursor, content)
    elif name.endswith("thebibliography"):
        reader.out.end_paragraph()
        with reader.out.capture():
            reader.read(content)
    elif kind != "comment":
        if _TABLE.search(name.lower()):
            reader.out.region(CELLS, *cursor.source.span(content.position, content.end))
        interruption(reader, cursor, content if kind == "other" else None)
    return True


def interruption(reader: Reader, cursor: Cursor, content: Cursor | None) -> None:
    if content:
        reader.skim(content)
    if cursor.peek(_CARRIES_ON):
        reader.out.display(*cursor.span)
    else:
        reader.out.end_paragraph()


def _begin(reader: Reader, cursor: Cursor) -> None:
    name = argument.code if (argument := cursor.argument("g")) else ""
    if not name or skip_if_opaque(reader, cursor, name):
        return
    kind = _kind(reader, name)
    if name == "math" and (formula := _content(reader, cursor, name, "maths")):
        maths.inline(reader, cursor, formula)
        return
    if kind not in ("float", "transparent", "inline list"):
        reader.out.end_paragraph()
    reader.inline_lists += kind == "inline list"
    offset = cursor.span[0]
    macro = reader.out.lookup(f"begin:{name}")
    reader.out.events.append(Edge(offset, (name, *(unbalanced_environments(macro.body)[0] if macro else ())), True))
    if name in quotations.ENVIRONMENTS:
        closer = cursor.source.partner(_pairs(name, "", False), cursor.start, cursor.position)
        quotations.open_environment(reader, cursor, name, closer[0] if closer else cursor.position)
    elif name in bibliographies.ENVIRONMENTS:
        bibliographies.name_files(reader, cursor, cursor.arguments(bibliographies.ENVIRONMENTS[name])[-1])
    else:
        _skip_arguments(reader, cursor, name)
    if kind == "float" and (content := _content(reader, cursor, name, kind)):
        with reader.out.aside("caption", doubtful=True):
            reader.read(content)
        reader.out.events.append(Edge(cursor.span[1], (name,), False))


def _skip_arguments(reader: Reader, cursor: Cursor, name: str) -> None:
    """A citation in them, as in a theorem's title, supports the first sentence."""
    macro, first = reader.out.lookup(f"begin:{name}"), len(reader.out.events)
    signature = macro.signature.replace("m", "g") if macro else _ARGUMENTS.get(name.removesuffix("*").lower(), "")
    cursor.take(OVERLAY)
    found = cursor.arguments(signature)
    while name != "document" and (cursor.take(_OPTIONS_BELOW) or cursor.peek(_ADJACENT)):
        resume = cursor.position
        argument = cursor.argument("o") or cursor.argument("g")
        is_group = cursor.source.text[cursor.position - 1] == "}"
        if argument is None or (is_group and not name.endswith(_TITLED) and _SENTENCE.search(argument.code[-200:])):
            cursor.position = resume
            break
        found.append(argument)
        cursor.take(OVERLAY)
    for argument in found:
        if argument and "cite" in argument.raw:
            reader.skim(argument)
    reader.out.carry_citations(first)


def _end(reader: Reader, cursor: Cursor) -> None:
    name = argument.code if (argument := cursor.argument("g")) else ""
    kind = _kind(reader, name)
    if kind == "inline list":
        reader.inline_lists = max(0, reader.inline_lists - 1)
    elif kind != "transparent":
        reader.out.end_paragraph("body")
    if name == "document":
        stop(reader, cursor)
    elif name:
        reader.out.events.append(Edge(cursor.span[1], (name,), False))


def stop(reader: Reader, cursor: Cursor) -> None:
    r"""The file ends here, unless this is under some condition, as in an include guard."""
    if not reader.depth and not reader.conditionals:
        reader.out.events.append(Stop(cursor.span[0]))
        cursor.rest_of_paragraph()
        reader.jumps.clear()
        cursor.end = cursor.position


def _example(reader: Reader, cursor: Cursor) -> None:
    r"""A linguist's numbered example: \ea ... \z, \ex ... \xe, or \ex. and a gloss up to the blank line."""
    content = None
    if cursor.command.startswith("ea"):
        content = _up_to_partner(cursor, _EXAMPLES)
    elif cursor.command in ("ex", "pex") and not cursor.peek(_LINGUEX):
        content = _up_to_partner(cursor, _EXPEX)
    interruption(reader, cursor, content or cursor.rest_of_paragraph())


HANDLERS: dict[str, Handler] = {"begin": _begin, "end": _end, "endinput": stop}
CONVENTIONS: dict[str, Handler] = dict.fromkeys(
    ("ea", "eal", "ean", "eas", "ex", "pex", "exg", "exi", "gll", "glll", "begingl"), _example
)
