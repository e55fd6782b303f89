"""What code declares: functions and values, labels, included files and bibliographies."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise, product

from citelsp.formats.latex.words import reference_word
from citelsp.formats.typst.parser import LABEL, Node
from citelsp.formats.typst.vocabulary import INHERITED, NARRATIVE_FORMS, NARRATIVE_NAME, ROLES
from citelsp.prose.definitions import Macro
from citelsp.prose.document import BibliographyFile, Include, Problem
from citelsp.prose.events import Defined, Listed
from citelsp.prose.sentence import Citation, Span
from citelsp.prose.writer import Writer

# A `Macro`'s signature says what a name stands for.
WORDS = "words"  # its body is what it prints, and its defaults the keys that it cites
PASSAGE = "passage"  # sentences, which are read where they are written
LIST = "list"  # of plain values, which are its defaults
FUNCTION = "function"  # its defaults are the functions that it calls; its body is "narrative" if it cites so

Loops = Mapping[str, Sequence[str]]  # the strings that each loop's variable runs through

_MOST_WORDS = 12
_LONGEST_WRAPPER = 300  # characters; a longer function does more than its inner calls tell
_MOST_INCLUDED = 200
_BIBLIOGRAPHY = re.compile(r"[^\n*]+\.(?:bib|(ya?ml|json))", re.IGNORECASE)
_NAMES_REFERENCES = re.compile(r"bib|ref(?:s|erences?)?\b|literat", re.IGNORECASE)
_LABEL_IN_MATHS = re.compile(rf"#<({LABEL})>")


def sole(item: Node | None) -> Node | None:
    """The value of an argument, if it is a single term."""
    return item.children[0] if item and len(item.children) == 1 else None


def named(call: Node, name: str) -> Node | None:
    return next((sole(item) for item in call.children if item.name == name), None)


def positional(call: Node) -> list[Node]:
    return [item for item in call.children if not item.name and item.children[0].kind != "comment"]


def role_of(out: Writer, name: str, depth: int = 0) -> str | None:
    name = name.removesuffix(".with").removeprefix("std.")
    if role := ROLES.get(name) or ROLES.get(name.partition(".")[0]):
        return role
    macro = meaning(out, name)
    if macro is None or macro.signature != FUNCTION or depth > 2:
        return None
    roles = {role_of(out, called, depth + 1) for called in macro.defaults} if macro.defaults else {"remark"}
    return next((role for role in INHERITED if role in roles), None)


def meaning(out: Writer, name: str) -> Macro | None:
    """Also of a name that is reached through its module."""
    return out.lookup(f"let:{name.rpartition('.')[2]}")


def is_narrative(out: Writer, call: Node, depth: int = 0) -> bool:
    if form := named(call, "form"):
        return form.name in NARRATIVE_FORMS
    macro = meaning(out, call.name)
    if macro is None or macro.signature != FUNCTION:
        return bool(NARRATIVE_NAME.search(call.name))
    inner = (Node("call", 0, 0, name) for name in macro.defaults if depth < 2 and role_of(out, name) == "cite")
    return bool(macro.body) or any(is_narrative(out, call, depth + 1) for call in inner)


def define(out: Writer, target: Node, value: Sequence[Node], source: str) -> str:
    """Returns what the name stands for."""
    nodes = [node for term in value for node in term.within()]
    takes_arguments = bool(target.children) or any(term.is_a("operator", "=>") for term in value)
    is_procedure = target.kind == "call" and value[0].kind not in ("content", "string")
    if takes_arguments or is_procedure or (value[0].kind in ("call", "name") and _is_function(value[0].name)):
        macro = _function(target, value, nodes)
    elif len(value) == 1 and value[0].children[1:] and len(listed := values(out, value[0])) == len(value[0].children):
        macro = Macro("", LIST, listed)
    elif (words := _words(value[0], source)).count(" ") < _MOST_WORDS:
        keys = tuple(node.name for node in nodes if node.kind in ("reference", "label") and node.name)
        macro = Macro(words, WORDS, keys)
    else:
        macro = Macro("", PASSAGE)
    out.events.append(Defined(target.start, f"let:{target.name}", macro))
    return macro.signature


def values(out: Writer, array: Node) -> tuple[str, ...]:
    """The strings and numbers of an array, which may be given by its name."""
    if array.kind == "name":
        return tuple(macro.defaults) if (macro := meaning(out, array.name)) and macro.signature == LIST else ()
    found = (sole(item) for item in array.children if array.kind == "(" and not item.name)
    return tuple(value.name for value in found if value and value.kind in ("string", "number"))


def _is_function(name: str) -> bool:
    return name.endswith(".with") or name in ("cite", "ref", "footnote")


def _function(target: Node, value: Sequence[Node], nodes: list[Node]) -> Macro:
    called = [node.name.removesuffix(".with") for node in nodes if node.kind == "call" or node is value[0]]
    narrative = "narrative" * any(node.is_a("string", *NARRATIVE_FORMS) for node in nodes)
    if not any(node.kind in ("name", "call", "maths") and node.name != "none" for node in nodes):
        return Macro("", FUNCTION)  # it drops its arguments
    has_body = any(node.is_a("name", "body", "doc") for node in target.within())
    if value[-1].end - value[0].start > _LONGEST_WRAPPER:
        called = [name for name in called if name == "cite" and not has_body]
    return Macro(narrative, FUNCTION, (*dict.fromkeys(name for name in called if name != target.name), ""))


def _words(node: Node, source: str) -> str:
    def pieces(node: Node) -> Iterator[str]:
        if node.kind == "text":
            yield source[node.start : node.end]
        elif node.kind in ("string", "number", "raw"):
            yield node.name
        elif node.kind in ("line", "shorthand", "maths"):
            yield "X" if node.kind == "maths" else " "
        elif node.kind != "reference" and not (node.kind == "item" and node.name):
            has_words = node.kind != "call" or ROLES.get(node.name) not in ("silent", "space", "break", "footnote")
            for child in node.children if has_words else ():
                yield from pieces(child)

    return " ".join("".join(pieces(node)).split())


def define_label(out: Writer, name: str, offset: int, words: str = "") -> None:
    out.events.append(Defined(offset, f"label:{name}", Macro(words or f"{reference_word(name)} 1")))


def note_labels_in_maths(out: Writer, maths: Node) -> None:
    for name in _LABEL_IN_MATHS.findall(maths.name):
        define_label(out, name, maths.start, "Equation 1")


def note_declarations(out: Writer, group: Node) -> None:
    """Labels that are passed as arguments, the terms of a glossary, and the files of a bibliography."""
    items = group.children
    for before, item in pairwise([group, *items]):
        value = sole(item)
        if value is None:
            continue
        follows_figure = before is not group and (figure := sole(before)) and figure.is_a("call", "figure")
        if value.kind == "label" and (item.name in ("label", "lbl", "tag") or follows_figure):
            define_label(out, value.name, value.start)
        elif value.kind == "(" and (short := named(value, "short")):  # as glossarium and glossy have them
            key = named(value, "key")
            define_label(out, key.name if key else item.name, value.start, short.name or item.name or "X")
        elif value.kind == "(" and group.name == "abbr.make" and value.children and (short := sole(value.children[0])):
            define_label(out, short.name, value.start, short.name)
        elif group.name == "bibliography" and item.name == "full" and value.name == "true":
            span = Span(value.start, value.end)
            out.events.append(Listed(value.start, Citation(*span, ("*",), "full", span)))
        note_bibliographies(out, f"{group.name} {item.name}", value)


def note_bibliographies(out: Writer, name: str, value: Node) -> None:
    """A template takes the path under a name of its own. YAML or JSON may be any data, so there the name must tell."""
    is_listed = value.kind == "(" or value.is_a("call", "read", "path")
    for path in filter(None, map(sole, value.children)) if is_listed else [value]:
        found = path.kind == "string" and _BIBLIOGRAPHY.fullmatch(path.name)
        if found and (
            _NAMES_REFERENCES.search(name) or not (found[1] or is_listed or name.startswith(("raw", "link")))
        ):
            out.events.append(BibliographyFile(path.start, path.name))


def include(out: Writer, terms: Sequence[Node], loops: Loops, quiet: bool) -> None:
    """Also of an import, whose file brings its definitions and may hold passages."""
    keyword, *rest = terms
    if rest and rest[0].kind == "(" and rest[0].children:
        rest = list(rest[0].children[0].children)
    if keyword.name == "import":
        rest = [path for path in rest[:1] if path.kind == "string" and not path.name.startswith("@")]
    parts = [_strings(out, term, loops) for term in rest if term.kind not in ("operator", "comment")]
    paths = ["".join(pieces) for pieces in islice(product(*parts), _MOST_INCLUDED)] if parts else []
    out.events += [Include(keyword.start, keyword.name, path) for path in paths if path]
    if parts and not paths and not quiet:
        out.events.append(Problem(keyword.start, "this file's name is computed, so it is not read; check its folder"))


def _strings(out: Writer, term: Node, loops: Loops) -> Sequence[str]:
    if term.kind == "string":
        return [term.name]
    macro = meaning(out, term.name) if term.kind == "name" and term.name not in loops else None
    return [macro.body] if macro and macro.body else loops.get(term.name, ())
