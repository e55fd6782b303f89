"""Citations, and the cross-references that are written just like them."""

import re

from citelsp.formats.latex.words import reference_word
from citelsp.formats.markdown.citations import is_cross_reference
from citelsp.formats.typst.declarations import is_narrative, meaning, named, positional, role_of, sole
from citelsp.formats.typst.parser import Node
from citelsp.formats.typst.style import AT, CALL
from citelsp.formats.typst.vocabulary import CITING_NAME
from citelsp.prose.events import Listed
from citelsp.prose.sentence import Citation, Span
from citelsp.prose.writer import Writer

_SECTION_PREFIX = re.compile(
    r"(?i:figure|section|subsec|ssec|ch|chap|chapter|appendix|app|equation|eqt|listing)[-:_].+"
)
_ADDRESS = re.compile(r"(?<=\w)@[\w.-]+\.(?:com|org|edu|net|gov|[a-z]{2})\b")
_MEANS_AT = re.compile(r"(?<=[^\s.,;:!?~])@|@[ ~]?[\d$#]")  # as in "recall@ 5" or "3 samples @ 20 °C"
_NAMED_ALREADY = re.compile(r"(?i)\b(?:fig|tab|sec|eq|app|chap|lis|theo|lem|alg)[a-z]*\.?[\s~(]+$")


def label_words(out: Writer, name: str) -> str | None:
    """What a reference to it prints, or None if it is a key.

    Packages add to the labels that they are given: a prefix for figures (i-figured), a suffix for a term's plural.
    """
    if defined := out.lookup(f"label:{name}"):
        return defined.body
    if out.lookup(f"key:{name}"):
        return None
    if ":" in name and (term := out.lookup(f"label:{name.partition(':')[0]}")) and not term.body.endswith(" 1"):
        return term.body
    return f"{reference_word(name)} 1" if is_cross_reference(name) or _SECTION_PREFIX.fullmatch(name) else None


def write_reference(out: Writer, node: Node, source: str) -> None:
    """@name, or the @ of a citation that has no key yet."""
    start, end, name = node.start, node.end, node.name
    if _ADDRESS.match(source, start) or (not name and _MEANS_AT.match(source, start)):
        out.text(source[start:end], start)
    elif name and (words := label_words(out, name)):
        _write_label(out, words, start, end, source)
    else:
        out.citation(Citation(start, end, (name,) * bool(name), AT, Span(start + 1, start + 1 + len(name))))


def write_call(out: Writer, call: Node, start: int, end: int, source: str, in_definition: bool) -> bool:
    """#cite, #ref, or a function that is given a key or a label. Returns whether it is one of them."""
    role = role_of(out, call.name)
    cites = role == "cite" or (role is None and not meaning(out, call.name) and bool(CITING_NAME.search(call.name)))
    given = [value for value in map(sole, positional(call)) if value]
    given = [
        inner for value in given for inner in (map(sole, value.children) if value.kind == "(" else [value]) if inner
    ]
    keys = [key for value in given if (key := _key(value, takes_strings=cites or role == "reference"))]
    has_text = any(value.kind in ("content", "call") and not _key(value, False) for value in given)
    if not keys:
        if role != "cite" or (has_text and call.name != CALL):
            return False
        if not in_definition and given:  # a variable holds the key
            out.footnote(start, end, cited=True)
        elif not in_definition and source.endswith("()", 0, call.end):
            out.citation(Citation(start, end, (), CALL, Span(call.end - 1, call.end - 1)))
        return True
    words = [label_words(out, key.name) for key in keys]
    if not (cites or role == "reference"):
        if has_text or role:
            return False
        # A package's function that is given no label of the manuscript is given a key.
        cites = not any(words) and all(out.lookup(f"key:{key.name}") for key in keys)
        words = words if cites else [words[0] or "1"]
    if words[0] and call.name != CALL:
        _write_label(out, words[0], start, end, source)
        return True
    names = tuple(key.name for key in keys) if any(key.name for key in keys) else ()
    narrative = is_narrative(out, call)
    command = f"{CALL}:prose" if narrative else CALL if call.name in (CALL, "ref") else call.name
    citation = Citation(start, end, names, command, Span(keys[0].start + 1, keys[-1].end - 1), narrative)
    if (form := named(call, "form")) and form.is_a("name", "none"):
        out.events.append(Listed(start, citation))
    else:
        out.citation(citation)
    return True


def _key(value: Node, takes_strings: bool) -> Node | None:
    if value.is_a("call", "label") and value.children:
        inner = sole(value.children[0])
        return inner if inner and inner.kind == "string" else None
    return (
        value if value.kind == "label" or (takes_strings and value.kind == "string" and " " not in value.name) else None
    )


def _write_label(out: Writer, words: str, start: int, end: int, source: str) -> None:
    is_named = words.endswith(" 1") and _NAMED_ALREADY.search(source, max(0, start - 20), start)
    out.symbol("1" if is_named else words, start, end)
