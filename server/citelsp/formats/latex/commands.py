"""Decides what a command is: standard, the author's own, a convention, or unknown."""

import re
from contextlib import suppress

from citelsp.formats.latex import (
    bibliographies,
    chunks,
    citations,
    conditionals,
    declarations,
    defining,
    environments,
    glossaries,
    loops,
    macros,
    maths,
    quotations,
    slides,
    structure,
    vocabulary,
    words,
)
from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor, Source
from citelsp.prose.assembly import DOCUMENT
from citelsp.prose.blocks import Block
from citelsp.prose.definitions import NO_DEFINITIONS, Definitions, Macro
from citelsp.prose.events import Edge
from citelsp.prose.paragraph import MATHS
from citelsp.prose.skipping import DEFAULT_SKIP_SECTIONS, reason_to_skip
from citelsp.prose.writer import UnreadableError, Writer

# Authors redefine these to change how they look, never what they mean.
_STANDARD: dict[str, Handler] = words.HANDLERS | structure.HANDLERS | declarations.HANDLERS | defining.HANDLERS
_STANDARD |= conditionals.HANDLERS | environments.HANDLERS | maths.HANDLERS | citations.HANDLERS
_STANDARD |= bibliographies.HANDLERS | chunks.HANDLERS | glossaries.HANDLERS | loops.HANDLERS | quotations.HANDLERS
_CONVENTIONS: dict[str, Handler] = words.CONVENTIONS | structure.CONVENTIONS | environments.CONVENTIONS
_CONVENTIONS |= glossaries.CONVENTIONS | quotations.CONVENTIONS | slides.CONVENTIONS

_OFTEN_OWN = "code note comment say highlight revised change replace so st py ch ce is il ia software".split()
_LONGEST_OWN_WORDS = 200
_LONGEST_ALIAS_CHAIN = 8
_ARGUMENT_NEXT = re.compile(r"\*?(?=[\[{])")
_HEADING = re.compile(r"[a-z]*?((?:sub){0,2}section|chapter|paragraph)")  # as a class may add: \appendixsection
_REMINDER = re.compile(r"(?i)(?:add|needs?|missing)(?:cite|citation|ref)s?|(?:cite|citation|ref)s?(?:needed|me)")
_HINT = re.compile(r"\{[^{}\\\n]*\}")
_GROUP_NEXT = re.compile(r"\{")
_ASSIGNMENT = re.compile(
    r"[ \t]*=[ \t]*-?(?:[\d.]+[ \t]*(?:pt|em|ex|cm|mm|in)?|\\[a-zA-Z]+)|-?[\d.]+(?:pt|em|ex|cm|mm)\b"
)
_USED_AS_WORD = re.compile(r"\{\}|(?=\\[ /]|[~,.;:)'’-]|\s[a-z(])")
# A label, path, length, colour or list of settings.
_NOT_WORDS = re.compile(
    r"\S*(?:[:_=#!]|\.[a-z]{3}$)\S+|[-\d.]+ ?(?:pt|em|ex|cm|mm|in|\\[a-z]+)|\s*[\w ./-]+=.*", re.DOTALL
)
_END_OF_LINE = re.compile(r"[ \t]*(?:\n|%|\Z|\\label)")
_ENDS_SENTENCE = re.compile(r"[.!?][\s}'\")]*$|cite")
_MARKUP = re.compile(r"[\\$~`]|--|''")
_MATHS = re.compile(r"(?<!\\)\$([^$]*)\$")
_BARE_SPECIAL = re.compile(r"(\\.)|([%&])")


def read_block(file: Source, start: int, definitions: Definitions, prose: bool) -> Block:
    return Reader(file, Writer(definitions, prose), _dispatch).block(start)


def read_fragment(fragment: Cursor, out: Writer) -> None:
    """LaTeX within Markdown."""
    first = len(out.events)
    Reader(fragment.source, out, _dispatch).read(fragment)
    out.events[first:] = (
        event for event in out.events[first:] if not (type(event) is Edge and event.names == DOCUMENT)
    )


def latex_to_text(fragment: str) -> str:
    """A bibliography field as plain text. Its maths is spelled out, and its % and & are ordinary characters."""
    if _MARKUP.search(fragment):
        spelled_out = _MATHS.sub(lambda match: re.sub(r"(?<!\\)[_^]", "", match[1]), fragment)
        source = Source(_BARE_SPECIAL.sub(lambda match: match[1] or f"\\{match[2]}", spelled_out))
        with suppress(UnreadableError):
            reader = Reader(source, Writer(NO_DEFINITIONS, prose=False), _dispatch)
            return reader.plain(Cursor(source, 0, len(source.text)))
    return " ".join(fragment.replace("{", "").replace("}", "").split())


def own_words_of_class(definitions: Definitions) -> Definitions:
    """Most of a class is layout, and its switches are set by options. What we know the meaning of keeps that."""

    def is_lent(name: str, macro: Macro) -> bool:
        if name.startswith("begin:"):
            name = name.removeprefix("begin:")
            return not (environments.is_known(name) or reason_to_skip(name, DEFAULT_SKIP_SECTIONS) or "@" in macro.body)
        if len(macro.body) > _LONGEST_OWN_WORDS and "cite" not in macro.body:
            return False  # such as a title page or a declaration, which is not the author's text
        is_ours = name[1:] in _CONVENTIONS and name[1:] not in _OFTEN_OWN
        return not (name.startswith("flag:") or is_ours or name[1:] in vocabulary.WORDS) and macros.is_readable(macro)

    return Definitions(entry for entry in definitions.items() if is_lent(*entry))


def _dispatch(reader: Reader, cursor: Cursor) -> None:
    written = cursor.command
    if (written.isalpha() and written != "verb") or written == "\\":
        cursor.take(slides.OVERLAY)
    for _ in range(_LONGEST_ALIAS_CHAIN):
        handler = _STANDARD.get(cursor.command)
        if handler and not ((handler is citations.cite or written == "/") and _is_own(reader, cursor, written)):
            handler(reader, cursor)
            return
        macro = reader.out.lookup(f"\\{cursor.command}")
        if macro and cursor.command != written and f"\\{written}" in macro.body:
            macro = None  # \let saved the old meaning, which the new one wraps
        alias = macros.alias_of(macro) if macro else None
        if alias is None:
            break
        cursor.command = alias
    command = cursor.command
    if _REMINDER.fullmatch(command) and not (macro and macro.signature.strip("o")):
        cursor.take(_HINT)
        reader.out.remark(*cursor.span, "cite", comment=False)
    elif macro and macros.is_readable(macro):
        macros.expand(reader, cursor, macro)
    elif handler := _CONVENTIONS.get(command):
        handler(reader, cursor)
    elif command.startswith("if") and command != "iff":
        conditionals.conditional(reader, cursor)
    elif not (
        (citations.is_citation(command) and citations.cite_if_keys_follow(reader, cursor))
        or bibliographies.entry_if_one_follows(reader, cursor)
        or conditionals.set_flag(reader, cursor)
        or words.write_symbol(reader, cursor)
    ):
        _unknown(reader, cursor)


def _is_own(reader: Reader, cursor: Cursor, written: str) -> bool:
    r"""The author's macro has the name of some package's citation command, or makes \/* ... */ a comment."""
    macro = reader.out.lookup(f"\\{written}") if written == cursor.command else None
    return macro is not None and bool(macro.delimiters or (macro.signature.count("m") > 1 and "cite" in macro.body))


def _unknown(reader: Reader, cursor: Cursor) -> None:
    """Its prose is kept, and its labels and settings are not."""
    command = cursor.command
    if "@" in command:  # a package's internals, as in generated files
        while cursor.peek(_ARGUMENT_NEXT) and (cursor.argument("l" if cursor.peek(_GROUP_NEXT) else "o")):
            pass
    elif command.lower().endswith("ref") and cursor.peek(_ARGUMENT_NEXT):
        words.reference(reader, cursor)
    elif heading := _HEADING.fullmatch(command):
        structure.heading_if_titled(reader, cursor, heading[1])
    elif cursor.take(_USED_AS_WORD):
        # Most likely a name, defined in a file that is not at hand.
        if command.isalpha() and not (reader.out.is_blank and command.islower()):
            reader.out.symbol(MATHS if command.islower() else command, *cursor.span)
    elif not cursor.take(_ASSIGNMENT):
        _unknown_arguments(reader, cursor)


def _unknown_arguments(reader: Reader, cursor: Cursor) -> None:
    start, groups = cursor.start, []
    while cursor.take(_ARGUMENT_NEXT):
        is_group = cursor.source.text[cursor.position] == "{"
        if (argument := cursor.argument("l" if is_group else "o")) is None:
            break
        if is_group and argument.position < argument.end:
            groups.append(argument)
    kept = [
        group for group in groups if len(code := group.code) > 500 or not _NOT_WORDS.fullmatch(code) or "cite" in code
    ]
    kept = [group for group in kept if " " in group.raw or "cite" in group.raw] or kept[-1:]
    if kept and " " in kept[-1].code and reader.out.remark(*cursor.span, kept[-1].code, comment=True):
        return
    # Alone on its line and not a sentence: a title, an address or some other field.
    is_field = reader.out.is_blank and cursor.peek(_END_OF_LINE)
    if is_field and not any(len(group.raw) > 200 or _ENDS_SENTENCE.search(group.raw) for group in kept):
        for group in groups:
            reader.plain(group)
        return
    for group in kept:
        if group is not kept[0]:
            reader.out.atom(" ", *cursor.source.span(group.position - 1, group.position))
        reader.read(group)
    if kept:
        reader.out.group(*cursor.source.span(start, cursor.position), "style" if " " in kept[-1].raw else "sealed")
