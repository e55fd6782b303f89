"""The files that make one paper or book, read together, at one moment."""

from collections import Counter
from functools import cached_property
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.project.bibliography_paths import Sources, embedded_in, find_sources, is_bibliography
from citelsp.project.files import users_path
from citelsp.project.includes import Tree
from citelsp.project.latest import Latest
from citelsp.project.notice import Notice
from citelsp.project.package_style import MYST_ROLE, PANDOC, style_from_packages
from citelsp.project.project import Project
from citelsp.project.roots import configured_root, declared_root
from citelsp.project.style import Habit, Style, habits, learn_style, read_style
from citelsp.project.survey import Survey, outline_of
from citelsp.prose.document import BibliographyItem, Context, Document, Outline
from citelsp.prose.parsing import DEFAULT_SKIP_SECTIONS, parse
from citelsp.prose.sentence import Language, Sentence


class _Parsed:
    """A file's document and what is counted from it, kept while the other files are edited."""

    def __init__(self, source: str, document: Document) -> None:
        self.source, self.document = source, document

    @cached_property
    def habits(self) -> Counter[Habit]:
        return habits(self.document.sentences, self.source)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(key for citation in self.document.citations for key in citation.keys)


_PARSED: Latest[_Parsed] = Latest()


class Manuscript:
    """Everything is worked out when first asked for. A file that cannot be read counts as empty, but for `source`."""

    def __init__(self, survey: Survey, project: Project, tree: Tree) -> None:
        self.project = project
        self.files = survey.files
        self.definitions = tree.definitions
        self.paths = tuple(tree.parents)  # in reading order
        self.root = self.paths[0]
        self._survey, self._tree = survey, tree
        self._parsed: dict[Path, _Parsed] = {}
        self._styles: dict[Language, Style] = {}

    def source(self, path: Path) -> str:
        return self.files.read(path)

    def language(self, path: Path) -> Language:
        link = self._tree.parents.get(path)
        return "latex" if link and path.suffix == ".txt" else self.files.language(path)

    def outline(self, path: Path) -> Outline:
        return outline_of(self.files, path, self.definitions)

    def document(self, path: Path) -> Document:
        return self._read(path).document

    def sentences(self, path: Path) -> tuple[Sentence, ...]:
        return self._read(path).document.sentences

    def below(self, path: Path) -> list[Path]:
        """The file and all that it includes."""
        return self._tree.below(path)

    def style(self, language: Language) -> Style:
        """The setting; else what the manuscript's citations look like; else what its packages call for."""
        if language not in self._styles:
            chosen = read_style(self.project.settings.citation_style or "")
            self._styles[language] = chosen if chosen and chosen.language == language else self._learn_style(language)
        return self._styles[language]

    @cached_property
    def cited_keys(self) -> frozenset[str]:
        return frozenset().union(*(self._read(path).keys for path in self.paths))

    @property
    def bibliography_paths(self) -> tuple[Path, ...]:
        return self._sources.paths

    @cached_property
    def embedded_bibliographies(self) -> tuple[tuple[Path, str], ...]:
        """The BibTeX in the root's filecontents environments."""
        texts = [text for _, text in embedded_in(self.files.text_or_empty(self.root))]
        return ((self.root, "".join(texts)),) if texts else ()

    @cached_property
    def library_paths(self) -> tuple[Path, ...]:
        return tuple(path for path in self._libraries.values() if is_bibliography(self._survey, path))

    @cached_property
    def bibitems(self) -> tuple[tuple[Path, BibliographyItem], ...]:
        paths = (*self.paths, *filter(None, [self._sources.compiled]))
        return tuple((path, item) for path in paths for item in self.outline(path).bibliography_items)

    @cached_property
    def inline_references(self) -> tuple[tuple[Path, list[object]], ...]:
        """The CSL items under `references:` in front matter."""
        lists = ((path, self.outline(path).front_matter.get("references")) for path in self.paths)
        return tuple((path, items) for path, items in lists if isinstance(items, list))

    @property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(notice for path in self.paths for notice in self.notices_in(path))

    def notices_in(self, path: Path) -> list[Notice]:
        """What is wrong with the way that this file is tied to the others."""
        found, sources = self.outline(path), self._sources
        notices = [notice for notice in sources.notices if notice.path == path]
        for faults, places in ((self._tree.faults, found.includes), (sources.faults, found.bibliographies)):
            own = ((link.number, fault) for link, fault in faults.items() if link.path == path)
            notices += [Notice(path, places[number].offset, fault) for number, fault in own if number < len(places)]
        if found.root and not self._tree.parents.get(path) and not declared_root(self._survey, self.project, path):
            notices.append(Notice(path, 0, f"The root file {found.root} was not found."))
        if path == self.root:
            notices += [Notice(path, 0, message) for message in self._missing_from_settings()]
        return sorted(notices)

    @cached_property
    def _sources(self) -> Sources:
        return self._survey.once(("sources", self._tree), lambda: find_sources(self._survey, self.project, self._tree))

    @cached_property
    def _libraries(self) -> dict[str, Path]:
        return {name: users_path(name, self.project.folder) for name in self.project.settings.libraries}

    def _missing_from_settings(self) -> list[str]:
        missing = [name for name, path in self._libraries.items() if path not in self.library_paths]
        messages = [f"The library {name} is not a .bib, .json or .yaml file that exists." for name in missing]
        if self.project.settings.root and not configured_root(self._survey, self.project):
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
            return _Parsed("", Document())
        chosen = self.project.settings.skip_sections
        skip_sections = DEFAULT_SKIP_SECTIONS if chosen is None else chosen
        inputs = source, self.language(path), self.definitions, skip_sections, self._context(path)
        return _PARSED.get(path, inputs, lambda: _Parsed(source, parse(*inputs)))

    def _context(self, path: Path) -> Context:
        """An abstract in a file of its own is still an abstract, and a file of macros is still the preamble."""
        link = self._tree.parents.get(path)
        if link is None:
            return Context()
        includes = self.outline(link.path).includes
        offset = includes[link.number].offset if link.number < len(includes) else -1
        context = self.document(link.path).contexts.get(offset) or self._context(link.path)
        return context._replace(prose=True) if not context.prose and self.outline(path).has_document else context

    def _learn_style(self, language: Language) -> Style:
        counted: Counter[Habit] = Counter()
        for path in self.paths:
            counted.update(self._read(path).habits)
        if language == "latex":
            paths = (*self.paths, *self._tree.packages)
            fallback = self._survey.once(
                ("style", self._tree), lambda: style_from_packages([self.outline(path) for path in paths])
            )
        else:
            # Jupyter Book reads only roles. mystmd reads both forms, so there the author's habit alone decides.
            is_jupyter_book = self.files.is_file(self.project.folder / "_toc.yml")
            fallback = MYST_ROLE if is_jupyter_book else PANDOC
        return learn_style(counted, fallback)
