"""The ways into `prose`. None of them does I/O, or raises on bad markup."""

import re
from collections.abc import Collection

from citelsp.prose.assembly import Assembly, Blocks, assemble_outline
from citelsp.prose.blocks import BlockCache
from citelsp.prose.definitions import NO_DEFINITIONS, Definitions
from citelsp.prose.document import Context, Document, Outline
from citelsp.prose.latex.commands import plain_text_of, read_block
from citelsp.prose.latex.source import Source
from citelsp.prose.sentence import Language, Span
from citelsp.prose.skipping import DEFAULT_SKIP_SECTIONS
from citelsp.prose.writer import UnreadableError

__all__ = ["DEFAULT_SKIP_SECTIONS", "citation_at", "latex_to_text", "outline", "parse"]

_TOP_LEVEL = Context()
_CACHES = {(language, prose): BlockCache() for language in ("latex", "markdown") for prose in (False, True)}
_MARKUP = re.compile(r"[\\$~`]|--|''")
_BARE_SPECIAL = re.compile(r"(\\.)|([%&])")


def outline(source: str, language: Language, definitions: Definitions = NO_DEFINITIONS) -> Outline:
    """What the file declares. With the project's definitions, paths built from macros are resolved too."""
    return assemble_outline(_blocks(source, language, definitions, prose=False), {})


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
    return Assembly(tuple(skip_sections), context).document(_blocks(source, language, definitions, prose=True))


def citation_at(source: str, offset: int, language: Language, definitions: Definitions = NO_DEFINITIONS) -> Span | None:
    return None


def latex_to_text(fragment: str) -> str:
    """A bibliography field as plain text. Its % and & are ordinary characters, since it was never typeset."""
    if _MARKUP.search(fragment):
        escaped = _BARE_SPECIAL.sub(lambda match: match[1] or f"\\{match[2]}", fragment)
        try:
            return plain_text_of(escaped, NO_DEFINITIONS)
        except UnreadableError:
            pass
    return " ".join(fragment.replace("{", "").replace("}", "").split())


def forget() -> None:
    """Empty the caches, as a benchmark must."""
    for cache in _CACHES.values():
        cache.clear()


def _blocks(source: str, language: Language, definitions: Definitions, prose: bool) -> Blocks:
    text = _with_plain_newlines(source)
    start = int(text.startswith("\ufeff"))
    file = Source(text)
    return _CACHES[language, prose].walk(text, start, definitions, lambda at: read_block(file, at, definitions, prose))


def _with_plain_newlines(source: str) -> str:
    """Of the same length, so that offsets hold for the text as given."""
    return source.replace("\r\n", " \n").replace("\r", "\n") if "\r" in source else source
