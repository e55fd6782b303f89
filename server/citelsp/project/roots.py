"""Which files are read together with a given one: its root, and any chapters that nothing includes."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from citelsp.project.configuration import configuration_of
from citelsp.project.discovery import SEARCH_LIMIT, files_in, files_under, is_manuscript
from citelsp.project.files import LANGUAGES, absolute, users_path
from citelsp.project.includes import spellings, tree_of
from citelsp.project.project import Project
from citelsp.project.survey import Survey

_PART_CLASSES = frozenset({"subfiles", "standalone"})
_USUAL_ROOTS = ("main", "thesis", "dissertation", "paper", "manuscript", "ms", "book", "index")
_MOST_SEARCHED = 2000
_MOST_CANDIDATES = 50
_MOST_SIBLINGS = 60  # more than this in one folder are notes, not chapters
_LISTS_OF_INCLUDES = (".texinput", ".inc")


def tops_of(survey: Survey, project: Project, path: Path) -> tuple[Path, ...]:
    """The root, and then the files that belong with it although it does not include them."""
    return survey.once(("tops", project.folder, path), lambda: _Search(survey, project, path).tops())


def declared_root(survey: Survey, project: Project, path: Path) -> Path | None:
    """The file that a magic comment or the subfiles class names, if it exists."""
    names = spellings(survey.outline(path).root or "", path)
    bases = project.folders_above(path)
    candidates = (absolute(name + suffix, base) for name in names for base in bases for suffix in ("", ".tex"))
    return next((root for root in candidates if survey.files.is_file(root) and is_manuscript(survey.store, root)), None)


def configured_root(survey: Survey, project: Project) -> Path | None:
    root = users_path(project.settings.root, project.folder) if project.settings.root else None
    return root if root and survey.files.is_file(root) and is_manuscript(survey.store, root) else None


class _Search:
    def __init__(self, survey: Survey, project: Project, path: Path) -> None:
        self._survey, self._project, self._path = survey, project, path
        self._language = survey.files.language(path)

    def tops(self) -> tuple[Path, ...]:
        root = self._named_root() or (self._path if self._is_document(self._path) else self._including_root())
        if self._language == "markdown":
            return self._with_chapters(root or self._path)
        if root is None or not (self._is_document(root) or self._survey.outline(self._path).root):
            # A new chapter that nothing includes yet still uses the macros and bibliography of the paper beside it.
            top = root or self._path
            return tuple(dict.fromkeys([self._nearest_document() or top, top]))
        return (root,) if self._reaches(root) else (root, self._path)

    def _named_root(self) -> Path | None:
        chain = [self._path]
        while (root := declared_root(self._survey, self._project, chain[-1])) and root not in chain:
            chain.append(root)
        if len(chain) > 1:
            return chain[-1]
        root = configured_root(self._survey, self._project)
        if root is None or self._survey.files.language(root) != self._language:
            return None
        return root if self._reaches(root) or not self._is_document(self._path) else None

    def _is_document(self, path: Path) -> bool:
        found = self._survey.outline(path)
        return found.document_class.name not in _PART_CLASSES if found.document_class else found.has_document

    def _reaches(self, root: Path) -> bool:
        return self._path in tree_of(self._survey, self._project, (root,)).parents

    def _including_root(self) -> Path | None:
        """Climb by file names, which is cheap, and then check each candidate by following its includes down."""
        nearby = list(self._nearby_documents())
        if root := next(filter(self._reaches, nearby[:1]), None):
            return root
        climbed = [self._path]
        for path in climbed:  # which grows
            if len(climbed) < _MOST_CANDIDATES and (path == self._path or not self._is_document(path)):
                climbed += [parent for parent in self._parents(path) if parent not in climbed]
        # The names in a path built by a macro cannot be seen from below, so the documents nearby are tried too.
        candidates = [path for path in dict.fromkeys(climbed[1:] + nearby) if path.suffix.lower() in LANGUAGES]
        documents = sorted(filter(self._is_document, candidates), key=self._rank)
        if root := next(filter(self._reaches, documents), None):
            return root
        trees = {
            top: tree_of(self._survey, self._project, (top,)).parents for top in sorted(candidates, key=self._rank)
        }
        return max(filter(self._reaches, trees), key=lambda top: len(trees[top]), default=None)

    def _parents(self, path: Path) -> Iterator[Path]:
        name = re.compile(rf"(?:^|/|\\\w+\s*){re.escape(path.stem)}(?:\.\w+)?\"?$")
        for other in self._searched():
            mentions = other != path and self._mentions(other, path.stem)
            if mentions and any(name.search(include.path) for include in self._survey.outline(other).includes):
                yield other

    def _searched(self) -> list[Path]:
        def search() -> list[Path]:
            store = self._survey.store
            near = [path for folder in self._project.folders_above(self._path) for path in files_in(store, folder)]
            opened = [path for path in self._survey.files.buffers if path.is_relative_to(self._project.folder)]
            paths = dict.fromkeys([*near, *opened, *files_under(store, self._project.folder, SEARCH_LIMIT)])
            fitting = (path for path in paths if self._is_like(path) or path.suffix in _LISTS_OF_INCLUDES)
            return list(islice(fitting, _MOST_SEARCHED))

        return self._survey.once(("searched", self._project.folder, self._path.parent, self._language), search)

    def _is_like(self, path: Path) -> bool:
        return LANGUAGES.get(path.suffix.lower()) == self._language and is_manuscript(self._survey.store, path)

    def _mentions(self, path: Path, text: str) -> bool:
        """Spares most files their outline. A buffer always gets one, so that the survey sees it change."""
        return path in self._survey.files.buffers or text in self._survey.files.text_or_empty(path)

    def _nearby_documents(self) -> Iterator[Path]:
        """In the file's folder and those above it, the likeliest first."""
        if self._language != "latex":
            return
        for folder in self._project.folders_above(self._path):
            paths = [path for path in files_in(self._survey.store, folder) if self._is_like(path)][:_MOST_SEARCHED]
            documents = (path for path in paths if self._mentions(path, "{document}") and self._is_document(path))
            yield from islice(sorted(documents, key=self._rank), _MOST_CANDIDATES)

    def _nearest_document(self) -> Path | None:
        return next(self._nearby_documents(), None)

    def _rank(self, root: Path) -> tuple[bool, int, bool, Path]:
        stem = root.stem.lower()
        usual = _USUAL_ROOTS.index(stem) if stem in _USUAL_ROOTS else len(_USUAL_ROOTS)
        return not self._path.is_relative_to(root.parent), usual, not self._survey.outline(root).bibliographies, root

    def _with_chapters(self, root: Path) -> tuple[Path, ...]:
        """Books and Manubot papers have no root that includes the rest: a list, or the folder, joins the chapters."""
        own = (root,) if self._reaches(root) else (root, self._path)
        listed = list(filter(self._is_like, configuration_of(self._survey, self._project, root).chapters))
        if root in listed:
            return tuple(dict.fromkeys([*listed, *own]))
        siblings = [path for path in files_in(self._survey.store, root.parent) if self._is_like(path)]
        siblings = [path for path in siblings if not self._project.ignores(path)]
        if root not in siblings or len(siblings) > _MOST_SIBLINGS or self._stands_alone(root):
            return own
        chapters = [path for path in siblings if not self._stands_alone(path)]
        included = {
            below
            for chapter in chapters
            if self._survey.outline(chapter).includes
            for below in tree_of(self._survey, self._project, (chapter,)).below(chapter)[1:]
        }
        tops = [path for path in chapters if path == root or path not in included]
        return tuple(dict.fromkeys([*sorted(tops, key=lambda path: path.stem != "index"), *own]))

    def _stands_alone(self, path: Path) -> bool:
        """It names its own bibliography, and is not bookdown's index.Rmd, which does so for the whole book."""
        found = self._survey.outline(path)
        return path.stem != "index" and bool(found.bibliographies or "references" in found.front_matter)
