"""What a search for a root needs to know of the files round about. Each answer is worked out once for all files."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from citelsp.formats.format import Format
from citelsp.formats.registry import BY_SUFFIX
from citelsp.project.discovery import SEARCH_LIMIT, files_in, files_under, is_manuscript
from citelsp.project.layout_cache import LayoutCache
from citelsp.project.project import Project

_USUAL_ROOTS = ("main", "thesis", "dissertation", "paper", "manuscript", "ms", "book", "index")
_MOST_SEARCHED = 2000


class Neighbours:
    """Those of one format, in one project."""

    def __init__(self, layout: LayoutCache, project: Project, format: Format) -> None:
        self._layout, self._project, self._format = layout, project, format
        self._key = (project.folder, format)

    def is_alike(self, path: Path) -> bool:
        return BY_SUFFIX.get(path.suffix.lower()) == self._format and is_manuscript(self._layout.store, path)

    def is_document(self, path: Path) -> bool:
        return self._format.is_document(self._layout.outline(path))

    def rank(self, root: Path) -> tuple[int, bool, Path]:
        """The likeliest root sorts first."""
        stem = root.stem.lower()
        usual = _USUAL_ROOTS.index(stem) if stem in _USUAL_ROOTS else len(_USUAL_ROOTS)
        return usual, not self._layout.outline(root).bibliographies, root

    def manuscripts_in(self, folder: Path) -> list[Path]:
        def search() -> list[Path]:
            paths = filter(self.is_alike, files_in(self._layout.store, folder))
            return list(islice((path for path in paths if not self._project.ignores(path)), _MOST_SEARCHED))

        return self._layout.once(("manuscripts", *self._key, folder), search)

    def documents_in(self, folder: Path) -> list[Path]:
        def search() -> list[Path]:
            likely = (path for path in self.manuscripts_in(folder) if self._shows(path, self._format.may_be_document))
            return sorted(filter(self.is_document, likely), key=self.rank)

        return self._layout.once(("documents", *self._key, folder), search) if self._format.may_be_document else []

    def includers(self, path: Path) -> list[Path]:
        """Those that include a file of this name, which may be another one in another folder."""
        near = [
            self._layout.once(("includers", *self._key, folder), partial(self._index_folder, folder))
            for folder in self._project.root_folders(path)
        ]
        everywhere = self._layout.once(("includers", *self._key), self._index_project)
        found = (
            other for index in (*near, everywhere) for name in (path.stem, path.name) for other in index.get(name, ())
        )
        return list(dict.fromkeys(found))

    def _index_folder(self, folder: Path) -> dict[str, list[Path]]:
        return self._index(files_in(self._layout.store, folder))

    def _index_project(self) -> dict[str, list[Path]]:
        opened = [path for path in self._layout.files.buffers if path.is_relative_to(self._project.folder)]
        return self._index(chain(opened, files_under(self._layout.store, self._project.folder, SEARCH_LIMIT)))

    def _index(self, paths: Iterable[Path]) -> dict[str, list[Path]]:
        index = defaultdict(list)
        searched = (path for path in paths if self.is_alike(path) or path.suffix in self._format.list_suffixes)
        for path in islice(searched, _MOST_SEARCHED):
            for include in self._layout.outline(path).includes if self._shows(path, self._format.may_include) else ():
                for name in self._format.spellings(include.path, path):
                    index[PurePosixPath(name).name].append(path)
        return index

    def _shows(self, path: Path, sign: re.Pattern[str] | None) -> bool:
        """Spares most files their outline. A buffer always gets one, so that the layout sees it change."""
        return path in self._layout.files.buffers or bool(sign and sign.search(self._layout.files.text_or_empty(path)))
