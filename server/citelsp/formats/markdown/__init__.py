"""Markdown as Pandoc, Quarto, R Markdown, MyST and Manubot read it, with the LaTeX that they allow within it."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from citelsp.formats.bib_reader import BibReader
from citelsp.formats.format import BuildFiles, Format, Includer, Surroundings
from citelsp.formats.latex import LATEX
from citelsp.formats.latex.completion import key_at as latex_key_at
from citelsp.formats.latex.source import Source
from citelsp.formats.markdown import completion, reader
from citelsp.formats.markdown.build_files import read_build_files
from citelsp.formats.markdown.citations import KEYS_LIKE_LABELS
from citelsp.formats.markdown.footnotes import with_footnotes_followed
from citelsp.formats.markdown.front_matter import front_matter_end, read_front_matter
from citelsp.formats.markdown.style import PANDOC, MarkdownStyle
from citelsp.formats.style import Style
from citelsp.prose.assembly import Blocks
from citelsp.prose.blocks import block_cache, with_plain_newlines
from citelsp.prose.definitions import NO_DEFINITIONS, Definitions
from citelsp.prose.document import Include, Outline
from citelsp.prose.sentence import Citation, Span
from citelsp.prose.switches import IGNORE_FILE


class Markdown(Format):
    name = "markdown"
    style = MarkdownStyle
    suffixes: tuple[str, ...] = (".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd")
    knitted_suffixes: tuple[str, ...] = (".qmd", ".rmd")
    bibliography_suffixes = (".bib", ".bibtex", ".json", ".yaml", ".yml")
    language_ids: tuple[str, ...] = ("markdown", "quarto", "rmd", "rmarkdown", "pandoc", "myst")
    may_include: re.Pattern[str] | None = re.compile(
        r"\\(?:input|include(?!graphics))|<\s*include|\{include\}|child\s*[=:(]|!\[\["
    )
    keys_like_labels = KEYS_LIKE_LABELS
    joins_chapters = True

    def blocks(self, source: str, definitions: Definitions, prose: bool) -> Blocks:
        file, cache = Source(with_plain_newlines(source)), block_cache(self.name, prose)
        start, events = read_front_matter(file.text, int(source.startswith("\ufeff")))
        body = cache.walk(file.text, start, definitions, lambda at: reader.read_block(file, at, definitions, prose))
        return chain([(0, events)], with_footnotes_followed(body) if prose and "[^" in source else body)

    def include_paths(self, include: Include, includer: Includer) -> Iterator[Path]:
        if include.path.startswith("/"):  # from the project's folder, in Quarto and MyST alike
            yield includer.project_folder / include.path.lstrip("/")
        # Quarto resolves a nested include from the top file, MyST and knitr from the including one.
        bases = [includer.top.parent, includer.path.parent]
        for base in (*(bases if include.command == "quarto" else reversed(bases)), includer.project_folder):
            yield base / include.path

    def build_files(self, project: Surroundings, root: Path) -> BuildFiles:
        return read_build_files(project, root)

    def usual_style(self, outlines: Sequence[Outline], project: Surroundings) -> Style:
        # Jupyter Book reads only roles. mystmd reads both forms, so there the author's habit alone decides.
        return MarkdownStyle("{cite:p}" if project.find("_toc.yml", project.folder) else PANDOC, " ")

    def bib_reader(self, outlines: Sequence[Outline]) -> BibReader:
        return BibReader("pandoc")

    def style_of(self, citation: Citation) -> Style:
        command = PANDOC if citation.command == "@" else citation.command
        return MarkdownStyle(command, "") if command[0] in "[{" else LATEX.style_of(citation)

    def switch_off(self, source: str) -> tuple[int, str]:
        start, newline = int(source.startswith("\ufeff")), "\r\n" if "\r\n" in source else "\n"
        end = front_matter_end(source, start)
        before = "" if end == start else newline if source[end - 1] == "\n" else newline * 2
        return end, f"{before}<!-- citelsp: {IGNORE_FILE} -->{newline}{newline}"

    def key_at(self, source: str, offset: int, definitions: Definitions = NO_DEFINITIONS) -> Span | None:
        return latex_key_at(source, offset, definitions, comments=False) or completion.key_at(source, offset)

    def completed(self, source: str, typed: Span, key: str) -> str | None:
        style = MarkdownStyle(PANDOC if source.endswith(("@", "@{"), 0, typed.start) else "{cite}", "")
        if not style.holds(key):
            return None
        return style.written([key])[1:] if source.endswith("@", 0, typed.start) else key


MARKDOWN = Markdown()
