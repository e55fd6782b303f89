"""LaTeX, also with knitr's chunks."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from citelsp.formats.bib_reader import BibReader
from citelsp.formats.format import Format, Includer, Surroundings
from citelsp.formats.latex import commands, completion
from citelsp.formats.latex.bib_reader import reader_of
from citelsp.formats.latex.source import Source
from citelsp.formats.latex.style import LatexStyle, style_from_packages
from citelsp.formats.style import Style
from citelsp.prose.assembly import Blocks
from citelsp.prose.blocks import block_cache, with_plain_newlines
from citelsp.prose.definitions import NO_DEFINITIONS, Definitions
from citelsp.prose.document import Include, Outline
from citelsp.prose.sentence import Span
from citelsp.prose.switches import IGNORE_FILE

_UNKNOWN_FOLDER = re.compile(r"^(?:\\[A-Za-z@]+(?:\{\})?\s*/*)+")
_JOB_NAME = re.compile(r"\\jobname(?![A-Za-z])(?:\{\})?\s*")
_FILECONTENTS = re.compile(r"^[ \t]*\\begin\{filecontents\*?\}(?:\[[\w, ]*\])?\{([^{}\n]+\.bib)\}", re.MULTILINE)
# Journals' templates bring copies of these, whose code tells less than we know of them.
_KNOWN_PACKAGES = ("trackchanges", "changes", "easyReview", "soul", "ulem", "csquotes", "acronym", "glossaries")
_MAGIC_LINES = re.compile(r"\ufeff?(?:%\s*[!&][^\n]*\n)*")


class Latex(Format):
    name = "latex"
    style = LatexStyle
    suffixes = (".tex", ".ltx", ".latex", ".rnw", ".rtex")
    knitted_suffixes = (".rnw", ".rtex")
    definition_suffixes = (".sty", ".cls", ".def")
    list_suffixes = (".texinput", ".inc")
    part_suffixes = (".txt", ".bbl", ".ltb", ".vrb", *definition_suffixes, *list_suffixes)
    never_prose = (".clo", ".dtx", ".bbl", ".ltb", ".bbx", ".cbx", ".aux", ".toc", *definition_suffixes)
    language_ids = ("latex", "tex", "plaintex", "rnoweb", "rsweave")
    signs = ("\\documentclass", "\\section", "\\cite")
    may_include = re.compile(r"\\(?:sub)?(?:[iI]nput|include(?!graphics)|import|file)|child|SweaveIn|loadgls|bibselect")
    may_be_document = re.compile(r"\\documentclass|\{document\}")

    def blocks(self, source: str, definitions: Definitions, prose: bool) -> Blocks:
        file, start = Source(with_plain_newlines(source)), int(source.startswith("\ufeff"))
        cache = block_cache(self.name, prose)
        return cache.walk(file.text, start, definitions, lambda at: commands.read_block(file, at, definitions, prose))

    def is_document(self, outline: Outline) -> bool:
        named = outline.document_class
        return named.name not in ("subfiles", "standalone") if named else outline.has_document

    def spellings(self, written: str, root: Path) -> list[str]:
        """Also without the macro that it begins with, which mostly stands for a nearby folder."""
        name = _JOB_NAME.sub(lambda _: root.stem, written).strip().replace('"', "")
        return [spelling for spelling in dict.fromkeys([name, _UNKNOWN_FOLDER.sub("", name)]) if spelling]

    def include_paths(self, include: Include, includer: Includer) -> Iterator[Path]:
        # TeX never looks beside the including file, but a chapter that is compiled alone does.
        parent, _, root, project_folder, inner_folders, search_folders = includer
        bases = (*inner_folders, root.parent, *search_folders, parent.parent, project_folder)
        if include.command == "child":
            bases = (parent.parent, *bases)
        elif include.folder and not include.command.startswith("sub"):
            bases = (root.parent, *bases)
        suffixes = (".ltb",) if include.command == "bibselect" else (".tex", "", ".Rnw")
        for name in self.spellings(include.name, root):
            yield from (base / (name + suffix) for suffix in suffixes for base in dict.fromkeys(bases))

    def inner_folders(self, include: Include, target: Path) -> tuple[Path, ...]:
        if include.folder:
            return (target.parents[min(include.path.count("/"), len(target.parents) - 1)],)
        return (target.parent,) if include.command.startswith("subfile") else ()

    def lent_definitions(self, path: Path, outline: Outline) -> Definitions:
        if path.stem in _KNOWN_PACKAGES:
            return NO_DEFINITIONS
        return commands.own_words_of_class(outline.definitions) if path.suffix == ".cls" else outline.definitions

    def bibliography_folders(self, naming: Path, root: Path) -> list[Path]:
        return [root.parent, naming.parent]

    def embedded_bibliographies(self, source: str) -> Iterator[tuple[str, str]]:
        done = 0
        while "{filecontents" in source and (opening := _FILECONTENTS.search(source, done)):
            end = source.find("\\end{filecontents", opening.end())
            if end < 0:
                return
            yield opening[1], "\n" * source.count("\n", done, opening.end()) + source[opening.end() : end]
            done = end

    def usual_style(self, outlines: Sequence[Outline], project: Surroundings) -> Style:
        return style_from_packages(outlines)

    def bib_reader(self, outlines: Sequence[Outline]) -> BibReader:
        return reader_of(outlines)

    def ignores_case(self, outlines: Sequence[Outline]) -> bool:
        """BibTeX does, and biber does not. Where a class loads biblatex, only the files' suffixes show it."""
        if biblatex := [one for found in outlines for one in found.packages if one.name.startswith("biblatex")]:
            return any(option.startswith("backend=bibtex") for package in biblatex for option in package.options)
        named = [one.path for found in outlines for one in found.bibliographies]
        has_style = any(found.bibliography_style for found in outlines)
        return has_style or not named or not all(path.endswith(".bib") for path in named)

    def switch_off(self, source: str) -> tuple[int, str]:
        leading, newline = _MAGIC_LINES.match(source), "\r\n" if "\r\n" in source else "\n"
        return leading.end() if leading else 0, f"% citelsp: {IGNORE_FILE}{newline}"

    def key_at(self, source: str, offset: int, definitions: Definitions = NO_DEFINITIONS) -> Span | None:
        return completion.key_at(source, offset, definitions)

    def completed(self, source: str, typed: Span, key: str) -> str | None:
        return key if LatexStyle("cite", "").holds(key) else None

    def words_before_citation(self, line: str) -> str:
        return commands.latex_to_text(line.rpartition("\\")[0])


LATEX = Latex()
