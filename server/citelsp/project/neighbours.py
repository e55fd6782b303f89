"""What a search for a root needs to know of the files round about. Each answer is worked out once for all files."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from citelsp.project.discovery import SEARCH_LIMIT, files_in, files_under, is_manuscript
from citelsp.project.files import LANGUAGES
from citelsp.project.includes import spellings
from citelsp.project.project import Project
from citelsp.project.survey import Survey
from citelsp.prose.sentence import Language

_PART_CLASSES = frozenset({"subfiles", "standalone"})
_USUAL_ROOTS = ("main", "thesis", "dissertation", "paper", "manuscript", "ms", "book", "index")
_LISTS_OF_INCLUDES = (".texinput", ".inc")
_MOST_SEARCHED = 2000
_MAY_INCLUDE = re.compile(
    r"\\(?:sub)?(?:[iI]nput|include(?!graphics)|import|file)|<\s*include|\{include\}|child\s*[=:]"
)
_MAY_BE_DOCUMENT = re.compile(r"\\documentclass|\{document\}")


class Neighbours:
    """Those of one language, in one project."""

    def __init__(self, survey: Survey, project: Project, language: Language) -> None:
        self._survey, self._project, self._language = survey, project, language
        self._key = (project.folder, language)

    def is_alike(self, path: Path) -> bool:
        return LANGUAGES.get(path.suffix.lower()) == self._language and is_manuscript(self._survey.store, path)

    def is_document(self, path: Path) -> bool:
        found = self._survey.outline(path)
        return found.document_class.name not in _PART_CLASSES if found.document_class else found.has_document

    def rank(self, root: Path) -> tuple[int, bool, Path]:
        """The likeliest root sorts first."""
        stem = root.stem.lower()
        usual = _USUAL_ROOTS.index(stem) if stem in _USUAL_ROOTS else len(_USUAL_ROOTS)
        return usual, not self._survey.outline(root).bibliographies, root

    def manuscripts_in(self, folder: Path) -> list[Path]:
        def search() -> list[Path]:
            paths = filter(self.is_alike, files_in(self._survey.store, folder))
            return list(islice((path for path in paths if not self._project.ignores(path)), _MOST_SEARCHED))

        return self._survey.once(("manuscripts", *self._key, folder), search)

    def documents_in(self, folder: Path) -> list[Path]:
        def search() -> list[Path]:
            likely = (path for path in self.manuscripts_in(folder) if self._shows(path, _MAY_BE_DOCUMENT))
            return sorted(filter(self.is_document, likely), key=self.rank)

        return self._survey.once(("documents", *self._key, folder), search) if self._language == "latex" else []

    def includers(self, path: Path) -> list[Path]:
        """Those that include a file of this name, which may be another one in another folder."""
        near = [
            self._survey.once(("includers", *self._key, folder), partial(self._index_folder, folder))
            for folder in self._project.folders_above(path)
        ]
        everywhere = self._survey.once(("includers", *self._key), self._index_project)
        found = (
            other for index in (*near, everywhere) for name in (path.stem, path.name) for other in index.get(name, ())
        )
        return list(dict.fromkeys(found))

    def _index_folder(self, folder: Path) -> dict[str, list[Path]]:
        return self._index(files_in(self._survey.store, folder))

    def _index_project(self) -> dict[str, list[Path]]:
        opened = [path for path in self._survey.files.buffers if path.is_relative_to(self._project.folder)]
        return self._index(chain(opened, files_under(self._survey.store, self._project.folder, SEARCH_LIMIT)))

    def _index(self, paths: Iterable[Path]) -> dict[str, list[Path]]:
        index = defaultdict(list)
        for path in islice(
            (path for path in paths if self.is_alike(path) or path.suffix in _LISTS_OF_INCLUDES), _MOST_SEARCHED
        ):
            for include in self._survey.outline(path).includes if self._shows(path, _MAY_INCLUDE) else ():
                for name in spellings(include.path, path):
                    index[PurePosixPath(name).name].append(path)
        return index

    def _shows(self, path: Path, sign: re.Pattern[str]) -> bool:
        """Spares most files their outline. A buffer always gets one, so that the survey sees it change."""
        return path in self._survey.files.buffers or bool(sign.search(self._survey.files.text_or_empty(path)))
