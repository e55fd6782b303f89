"""The ways into `prose`. None of them does I/O, or raises on bad markup."""

import re
from collections.abc import Collection
from itertools import chain

from citelsp.prose import completion
from citelsp.prose.assembly import Assembly, Blocks, assemble_outline
from citelsp.prose.blocks import BlockCache
from citelsp.prose.definitions import NO_DEFINITIONS, Definitions
from citelsp.prose.document import Context, Document, Outline
from citelsp.prose.latex import commands
from citelsp.prose.latex.source import Source
from citelsp.prose.markdown import reader
from citelsp.prose.markdown.footnotes import with_footnotes_followed
from citelsp.prose.markdown.front_matter import FrontMatter, read_front_matter
from citelsp.prose.sentence import Language, Span
from citelsp.prose.skipping import DEFAULT_SKIP_SECTIONS
from citelsp.prose.writer import UnreadableError

__all__ = ["DEFAULT_SKIP_SECTIONS", "citation_at", "latex_to_text", "outline", "parse"]

_TOP_LEVEL = Context()
_READERS = {"latex": commands.read_block, "markdown": reader.read_block}
# Sentences weigh some fifteen times their source and outlines next to nothing, so a whole book's are kept.
_CAPACITIES = {True: 600_000, False: 3_000_000}
_CACHES = {(language, prose): BlockCache(size) for language in _READERS for prose, size in _CAPACITIES.items()}
_MARKUP = re.compile(r"[\\$~`]|--|''")
_MATHS = re.compile(r"(?<!\\)\$([^$]*)\$")
_BARE_SPECIAL = re.compile(r"(\\.)|([%&])")


def outline(source: str, language: Language, definitions: Definitions = NO_DEFINITIONS) -> Outline:
    """What the file declares. With the project's definitions, paths built from macros are resolved too."""
    text, front = _prepared(source, language)
    return assemble_outline(_blocks(text, front, language, definitions, prose=False), front.fields)


def parse(
    source: str,
    language: Language,
    definitions: Definitions | None = None,
    skip_sections: Collection[str] = DEFAULT_SKIP_SECTIONS,
    context: Context = _TOP_LEVEL,
) -> Document:
    """The file's sentences. `definitions` are the whole project's, this file's among them; by default, its own."""
    if not context.prose:
        return Document()
    if definitions is None:
        definitions = outline(source, language).definitions
    text, front = _prepared(source, language)
    blocks = _blocks(text, front, language, definitions, prose=True)
    if language == "markdown" and "[^" in text:
        blocks = with_footnotes_followed(blocks)
    return Assembly(tuple(skip_sections), context).document(blocks)


def citation_at(source: str, offset: int, language: Language, definitions: Definitions = NO_DEFINITIONS) -> Span | None:
    """The span of the key being typed at this offset, or None if no key goes there."""
    return completion.citation_at(source, offset, language, definitions)


def latex_to_text(fragment: str) -> str:
    """A bibliography field as plain text. Its maths is spelled out, and its % and & are ordinary characters."""
    if _MARKUP.search(fragment):
        spelled_out = _MATHS.sub(lambda match: re.sub(r"(?<!\\)[_^]", "", match[1]), fragment)
        escaped = _BARE_SPECIAL.sub(lambda match: match[1] or f"\\{match[2]}", spelled_out)
        try:
            return commands.plain_text_of(escaped, NO_DEFINITIONS)
        except UnreadableError:
            pass
    return " ".join(fragment.replace("{", "").replace("}", "").split())


def forget() -> None:
    """Empty the caches, as a benchmark must."""
    for cache in _CACHES.values():
        cache.clear()


def _prepared(source: str, language: Language) -> tuple[str, FrontMatter]:
    """With plain newlines but of the same length, so that offsets hold for the text as given."""
    text = source.replace("\r\n", " \n").replace("\r", "\n") if "\r" in source else source
    start = int(text.startswith("\ufeff"))
    return text, read_front_matter(text, start) if language == "markdown" else FrontMatter(start, {}, ())


def _blocks(text: str, front: FrontMatter, language: Language, definitions: Definitions, prose: bool) -> Blocks:
    file, read = Source(text), _READERS[language]
    blocks = _CACHES[language, prose].walk(text, front.end, definitions, lambda at: read(file, at, definitions, prose))
    return chain([(0, front.events)], blocks)
