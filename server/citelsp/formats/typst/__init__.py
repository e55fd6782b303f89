"""Typst. Its own parser has Python bindings, but they come without a licence, so `parser.py` stands in for it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from citelsp.formats.format import Format, Includer, Surroundings
from citelsp.formats.style import Style
from citelsp.formats.typst import reader
from citelsp.formats.typst.parser import LABEL, REFERENCE
from citelsp.formats.typst.style import AT, CALL, TypstStyle
from citelsp.prose.assembly import Blocks
from citelsp.prose.blocks import block_cache, paragraph_before, with_plain_newlines
from citelsp.prose.definitions import NO_DEFINITIONS, Definitions
from citelsp.prose.document import Include, Outline
from citelsp.prose.sentence import Citation, Span
from citelsp.prose.switches import IGNORE_FILE

_OPEN_KEY = re.compile(rf"(?:(?<![\\\"])@|cite[\w-]*\((?:\s*<{LABEL}>,)*\s*<)((?:{LABEL})?)\Z")
_COMPUTED_PATH = re.compile(r'(?:#|[{;] *|\n +)include[ (]+(?:\w|"[^"\n]*" *\+)')
_REST = re.compile(r"[\w:.-]*(?<![.:])|")
_NOT_MARKUP = re.compile(r"(?<!:)//[^\n]*\Z|/\*(?!.*\*/)|\A[^`]*(?:`[^`]*`[^`]*)*`[^`]*\Z", re.DOTALL)


class Typst(Format):
    name = "typst"
    style = TypstStyle
    suffixes = (".typ",)
    bibliography_suffixes = (".bib", ".bibtex", ".yaml", ".yml")
    language_ids = ("typst",)
    may_include = re.compile(r"\b(?:include\b|import\s*\"(?!@))")
    # Any key may look like a label here. The first form is BibTeX's, the second Hayagriva's.
    keys_like_labels = re.compile(r"""^(?:[ \t]*@\w+\s*[{(]\s*|["']?)([^\s,"'@#]+?)(?:\s*,|["']?:\s*$)""", re.MULTILINE)

    def blocks(self, source: str, definitions: Definitions, prose: bool) -> Blocks:
        text, start = with_plain_newlines(source), int(source.startswith("\ufeff"))
        cache = block_cache(self.name, prose)
        return cache.walk(text, start, definitions, lambda at: reader.read_block(text, at, definitions, prose))

    def outline(self, source: str, definitions: Definitions = NO_DEFINITIONS) -> Outline:
        """The search for a chapter's root has no definitions yet, so the file's own must do for its paths."""
        found = super().outline(source, definitions)
        return found if definitions or not _COMPUTED_PATH.search(source) else super().outline(source, found.definitions)

    def include_paths(self, include: Include, includer: Includer) -> Iterator[Path]:
        """A path that starts with a slash is from the root's folder, or that which the compiler is given."""
        is_rooted = include.path.startswith("/")
        for base in (includer.root.parent, includer.project_folder) if is_rooted else (includer.path.parent,):
            yield base / include.path.lstrip("/")

    def spellings(self, written: str, root: Path) -> list[str]:
        return list(dict.fromkeys(filter(None, [written.lstrip("/"), written])))

    def usual_style(self, outlines: Sequence[Outline], project: Surroundings) -> Style:
        return TypstStyle(AT, " ")

    def style_of(self, citation: Citation) -> Style:
        return TypstStyle(AT if citation.command == AT else CALL, "")

    def switch_off(self, source: str) -> tuple[int, str]:
        newline = "\r\n" if "\r\n" in source else "\n"
        return int(source.startswith("\ufeff")), f"// citelsp: {IGNORE_FILE}{newline}"

    def key_at(self, source: str, offset: int, definitions: Definitions = NO_DEFINITIONS) -> Span | None:
        before = paragraph_before(source, offset)
        typed, rest = _OPEN_KEY.search(before), _REST.match(source, offset)
        if typed is None or rest is None or _NOT_MARKUP.search(before):
            return None
        return Span(offset - len(typed[1]), rest.end())

    def completed(self, source: str, typed: Span, key: str) -> str | None:
        if source.endswith('"', 0, typed.start):
            return key if TypstStyle(CALL, "").holds(key) else None
        return key if re.fullmatch(REFERENCE if source.endswith(AT, 0, typed.start) else LABEL, key) else None


TYPST = Typst()
