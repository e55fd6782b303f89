"""The files that make one paper or book, read together, at one moment."""

from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from citelsp.errors import CitelspError
from citelsp.formats.bib_reader import BibReader
from citelsp.formats.format import Format
from citelsp.formats.style import Habit, Style, habits, learn_style
from citelsp.project.bibliography_paths import Sources, Standing, find_sources, is_bibliography
from citelsp.project.files import BIBLIOGRAPHY_LIMIT, ZOTERO_LIBRARY, NotAllUtf8, users_path
from citelsp.project.includes import Link, Tree, tree_of
from citelsp.project.latest import Latest
from citelsp.project.layout_cache import LayoutCache, outline_of
from citelsp.project.neighbours import Neighbours
from citelsp.project.notice import Notice
from citelsp.project.project import Project
from citelsp.project.roots import configured_root, declared_root
from citelsp.prose.definitions import Definitions, Macro
from citelsp.prose.document import BibliographyItem, Context, Document, Heading, Outline
from citelsp.prose.sentence import Sentence
from citelsp.prose.skipping import DEFAULT_SKIP_SECTIONS


class _Parsed(NamedTuple):
    """A file's document and what is counted from it, kept while the other files are edited."""

    document: Document
    habits: Callable[[], Counter[Habit]] = Counter


_MOST_COMPANIONS = 20
_PARSED: Latest[_Parsed] = Latest()
_KEYS: Latest[Definitions] = Latest()
_WITH_KEYS: Latest[Definitions] = Latest()


class Manuscript:
    """Everything is worked out when first asked for. A file that cannot be read counts as empty, but for `source`."""

    def __init__(self, layout: LayoutCache, project: Project, tree: Tree) -> None:
        self.project = project
        self.files = layout.files
        self.paths = tuple(tree.parents)  # in reading order
        self.root = self.paths[0]
        self._layout, self._tree = layout, tree
        self._parsed: dict[Path, _Parsed] = {}
        self._styles: dict[Format, Style] = {}

    @cached_property
    def definitions(self) -> Definitions:
        """With those keys of the bibliography that would else be taken for labels."""
        own, pattern = self._tree.definitions, self.format(self.root).keys_like_labels
        if pattern is None:
            return own
        texts = [self.files.text_or_empty(path, BIBLIOGRAPHY_LIMIT) for path in self.bibliography_paths]

        def merge() -> Definitions:
            found = ((f"key:{key}", Macro("")) for text in texts for key in pattern.findall(text))
            keys = _KEYS.get(self.root, texts, lambda: Definitions(found))
            return Definitions.merged([own, keys]) if keys else own

        return _WITH_KEYS.get(self.root, (own, texts), merge)

    def source(self, path: Path) -> str:
        return self.files.read(path)

    def format(self, path: Path) -> Format:
        link = self._tree.parents.get(path)
        return self.format(link.path) if link and path.suffix == ".txt" else self.files.format(path)

    def outline(self, path: Path) -> Outline:
        return outline_of(self.files, path, self._tree.definitions)

    def document(self, path: Path) -> Document:
        return self._read(path).document

    def sentences(self, path: Path) -> tuple[Sentence, ...]:
        return self._read(path).document.sentences

    def is_wholly_read(self, path: Path) -> bool:
        """No file that it includes is missing, and no paragraph of it was past a limit."""
        has_gap = any(link.path == path for link in self._tree.faults)
        return not has_gap and not any(warning.unread for warning in self.document(path).warnings)

    @cached_property
    def companions(self) -> list["Manuscript"]:
        """The other manuscripts beside the root that name one of its bibliographies, as a supplement does."""
        beside = Neighbours(self._layout, self.project, self.format(self.root)).manuscripts_in(self.root.parent)
        roots = [path for path in beside if path not in self._tree.parents][:_MOST_COMPANIONS]
        others = (Manuscript(self._layout, self.project, tree_of(self._layout, self.project, (one,))) for one in roots)
        shared = set(self.bibliography_paths)
        return [one for one in others if one.bibliography_standing != "guessed" and shared & {*one.bibliography_paths}]

    def below(self, path: Path) -> list[Path]:
        """The file and all that it includes."""
        return self._tree.below(path)

    def position(self, path: Path) -> tuple[int, ...]:
        """Where the file's text stands in the whole. With an offset appended, these sort in reading order."""
        link = self._tree.parents.get(path)
        if link is None:
            return (self.paths.index(path) if path in self._tree.parents else len(self.paths),)
        return (*self.position(link.path), self._offset_of(link))

    def style(self, format: Format) -> Style:
        """The setting; else what the manuscript's citations look like; else what its packages call for."""
        if format not in self._styles:
            self._styles[format] = self._find_style(format)
        return self._styles[format]

    @property
    def bibliography_paths(self) -> tuple[Path, ...]:
        return self._sources.paths

    @property
    def bibliography_standing(self) -> Standing:
        return self._sources.standing

    @cached_property
    def embedded_bibliographies(self) -> tuple[tuple[Path, str], ...]:
        """The BibTeX that the root holds itself."""
        source = self.files.text_or_empty(self.root)
        texts = [text for _, text in self.format(self.root).embedded_bibliographies(source)]
        return ((self.root, "".join(texts)),) if texts else ()

    @cached_property
    def library_paths(self) -> tuple[Path, ...]:
        named = tuple(path for path in self._libraries.values() if is_bibliography(self._layout, path))
        return (*named, ZOTERO_LIBRARY) if ZOTERO_LIBRARY in self.files.buffers else named

    @cached_property
    def bib_reader(self) -> BibReader:
        return self.format(self.root).bib_reader([self.outline(path) for path in (*self.paths, *self._tree.packages)])

    @cached_property
    def bibitems(self) -> tuple[tuple[Path, BibliographyItem], ...]:
        paths = (*self.paths, *self._sources.compiled)
        return tuple((path, item) for path in paths for item in self.outline(path).bibliography_items)

    @cached_property
    def inline_references(self) -> tuple[tuple[Path, list[object]], ...]:
        """The CSL items under `references:` in front matter."""
        lists = ((path, self.outline(path).front_matter.get("references")) for path in self.paths)
        return tuple((path, items) for path, items in lists if isinstance(items, list))

    def notices_in(self, path: Path) -> list[Notice]:
        """What is wrong with the way that this file is tied to the others."""
        found, sources = self.outline(path), self._sources
        notices = [notice for notice in sources.notices if notice.path == path]
        for faults, places in ((self._tree.faults, found.includes), (sources.faults, found.bibliographies)):
            own = ((link.number, fault) for link, fault in faults.items() if link.path == path)
            notices += [Notice(path, places[number].offset, fault) for number, fault in own if number < len(places)]
        if found.root and not self._tree.parents.get(path) and not declared_root(self._layout, self.project, path):
            notices.append(Notice(path, 0, f"The root file {found.root} was not found."))
        if isinstance(text := self.files.text_or_empty(path), NotAllUtf8):
            notices.append(Notice(path, text.first_stray, text.warning))
        if path == self.root:
            notices += [Notice(path, 0, message) for message in self._missing_from_settings()]
        return sorted(notices)

    @cached_property
    def _sources(self) -> Sources:
        return self._layout.once(("sources", self._tree), lambda: find_sources(self._layout, self.project, self._tree))

    @cached_property
    def _libraries(self) -> dict[str, Path]:
        return {name: users_path(name, self.project.folder) for name in self.project.settings.libraries}

    def _missing_from_settings(self) -> list[str]:
        missing = [name for name, path in self._libraries.items() if path not in self.library_paths]
        messages = [f"The library {name} is not a .bib, .json, .yaml or .ris file that exists." for name in missing]
        if self.project.asks_for_zotero and not self.project.settings.zotero:
            messages.append("zotero has no effect in citelsp.toml. Set it in the editor, or pass --zotero.")
        if self.project.settings.root and not configured_root(self._layout, self.project):
            messages.append(
                f"The setting root names {self.project.settings.root}, which is not a manuscript that exists."
            )
        return messages

    def _read(self, path: Path) -> _Parsed:
        return self._parsed.get(path) or self._parsed.setdefault(path, self._parse(path))

    def _parse(self, path: Path) -> _Parsed:
        try:
            source = self.source(path)
        except CitelspError:
            return _Parsed(Document())
        chosen = self.project.settings.skip_sections
        skip_sections = DEFAULT_SKIP_SECTIONS if chosen is None else chosen
        format, inputs = self.format(path), (source, self.definitions, skip_sections, self._context(path))

        def parse() -> _Parsed:
            document = format.parse(*inputs)
            return _Parsed(document, cache(lambda: habits(format.style, document.sentences, source)))

        return _PARSED.get(path, (format, inputs), parse)

    def headings_over(self, path: Path, offset: int) -> list[Heading]:
        """From the outermost to the nearest, with those of the files that include this one."""
        link = self._tree.parents.get(path)
        over = self.headings_over(link.path, self._offset_of(link)) if link else []
        for heading in self.document(path).headings:
            if heading.offset <= offset:
                over = [*(outer for outer in over if outer.level < heading.level), heading]
        return over

    def _context(self, path: Path) -> Context:
        """An abstract in a file of its own is still an abstract, and a file of macros is still the preamble."""
        link = self._tree.parents.get(path)
        if link is None:
            return Context()
        context = self.document(link.path).contexts.get(self._offset_of(link)) or self._context(link.path)
        return context._replace(prose=True) if not context.prose and self.outline(path).has_document else context

    def _offset_of(self, link: Link) -> int:
        includes = self.outline(link.path).includes
        return includes[link.number].offset if link.number < len(includes) else -1

    def _find_style(self, format: Format) -> Style:
        def usual() -> Style:
            return format.usual_style(
                [self.outline(path) for path in (*self.paths, *self._tree.packages)], self.project
            )

        fallback = self._layout.once(("style", format, self._tree), usual)
        if chosen := format.style.from_setting(self.project.settings.citation_style or ""):
            return chosen.given(fallback, only_narrative=False)
        counted: Counter[Habit] = Counter()
        for path in self.paths:
            counted.update(self._read(path).habits() if self.format(path).style is format.style else ())
        return learn_style(counted, fallback)
