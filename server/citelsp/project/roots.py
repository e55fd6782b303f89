"""Which files are read together with a given one: its root, and any chapters that nothing includes."""

from pathlib import Path

from citelsp.project.discovery import is_manuscript
from citelsp.project.files import absolute, users_path
from citelsp.project.includes import Tree, tree_of
from citelsp.project.layout_cache import LayoutCache
from citelsp.project.neighbours import Neighbours
from citelsp.project.project import Project

_MOST_CANDIDATES = 50
_MOST_SIBLINGS = 60  # more than this in one folder are notes, not chapters


def tops_of(layout: LayoutCache, project: Project, path: Path) -> tuple[Path, ...]:
    """The root, and then the files that belong with it although it does not include them."""
    return layout.once(("tops", project.folder, path), lambda: _Search(layout, project, path).tops())


def declared_root(layout: LayoutCache, project: Project, path: Path) -> Path | None:
    """The file that a magic comment or the subfiles class names, if it exists."""
    format = layout.files.format(path)
    names = format.spellings(layout.outline(path).root or "", path)
    bases = project.root_folders(path)
    candidates = (absolute(name + end, base) for name in names for base in bases for end in ("", format.suffixes[0]))
    return next((root for root in candidates if layout.files.is_file(root) and is_manuscript(layout.store, root)), None)


def configured_root(layout: LayoutCache, project: Project) -> Path | None:
    root = users_path(project.settings.root, project.folder) if project.settings.root else None
    return root if root and layout.files.is_file(root) and is_manuscript(layout.store, root) else None


class _Search:
    def __init__(self, layout: LayoutCache, project: Project, path: Path) -> None:
        self._layout, self._project, self._path = layout, project, path
        self._format = layout.files.format(path)
        self._neighbours = Neighbours(layout, project, self._format)
        self._is_document = self._neighbours.is_document

    def tops(self) -> tuple[Path, ...]:
        root = self._named_root() or (self._path if self._is_document(self._path) else self._including_root())
        if self._format.joins_chapters:
            return self._with_chapters(root or self._path)
        if root is None or not (self._is_document(root) or self._layout.outline(self._path).root):
            # A new chapter that nothing includes yet still uses the macros and bibliography of the paper beside it.
            top = root or self._path
            return tuple(dict.fromkeys([*self._nearby_documents()[:1], top]))
        return (root,) if self._reaches(root) else tuple(dict.fromkeys([root, *self._fellows(root), self._path]))

    def _fellows(self, root: Path) -> list[Path]:
        """The files beside this one that name the same root, whose list of chapters may be generated and absent."""
        siblings = self._neighbours.manuscripts_in(self._path.parent)
        if len(siblings) > _MOST_SIBLINGS:
            return []
        return [path for path in siblings if declared_root(self._layout, self._project, path) == root]

    def _named_root(self) -> Path | None:
        chain = [self._path]
        while (root := declared_root(self._layout, self._project, chain[-1])) and root not in chain:
            chain.append(root)
        if len(chain) > 1:
            return chain[-1]
        root = configured_root(self._layout, self._project)
        if root is None or self._layout.files.format(root) != self._format:
            return None
        return root if self._reaches(root) or not self._is_document(self._path) else None

    def _tree(self, root: Path) -> Tree:
        return tree_of(self._layout, self._project, (root,))

    def _reaches(self, root: Path) -> bool:
        return self._path in self._tree(root).parents

    def _with_root(self, root: Path) -> tuple[Path, ...]:
        return (root,) if self._reaches(root) else (root, self._path)

    def _including_root(self) -> Path | None:
        """Climb by file names, which is cheap, and then check each candidate by following its includes down."""
        nearby = self._nearby_documents()
        if nearby and self._reaches(nearby[0]):
            return nearby[0]
        climbed = [self._path]
        for path in climbed:  # which grows
            if path == self._path or not self._is_document(path):
                parents = [parent for parent in self._neighbours.includers(path) if parent not in climbed]
                climbed += parents[: _MOST_CANDIDATES - len(climbed)]
        nearby += self._neighbours.documents_in(self._project.root_folders(self._path)[-1])[:_MOST_CANDIDATES]
        # The names in a path built by a macro cannot be seen from below, so the documents nearby are tried too.
        candidates = sorted(
            filter(self._neighbours.is_alike, {*climbed[1:], *nearby}),
            key=lambda root: (not self._path.is_relative_to(root.parent), self._neighbours.rank(root)),
        )
        if root := next(filter(self._reaches, filter(self._is_document, candidates)), None):
            return root
        return max(filter(self._reaches, candidates), key=lambda top: len(self._tree(top).parents), default=None)

    def _nearby_documents(self) -> list[Path]:
        """In the file's folder and those above it, the likeliest first."""
        folders = self._project.folders_above(self._path)
        return [path for folder in folders for path in self._neighbours.documents_in(folder)][:_MOST_CANDIDATES]

    def _with_chapters(self, root: Path) -> tuple[Path, ...]:
        """Books and Manubot papers have no root that includes the rest: a list, or the folder, joins the chapters."""
        chapters = self._layout.build_files(self._project, root).chapters
        if root not in chapters:
            # Notebooks in one folder are mostly unrelated, and slow to unpack.
            chapters = [] if self._format.packed_limit else self._neighbours.manuscripts_in(root.parent)
            if len(chapters) > _MOST_SIBLINGS or root not in chapters or self._stands_alone(root):
                return self._with_root(root)
        joined = self._layout.once(("chapters", self._project.folder, *chapters), lambda: self._joined(chapters))
        own = self._with_root(root)
        return own if root not in joined else tuple(dict.fromkeys([*joined, *own]))

    def _joined(self, chapters: list[Path]) -> list[Path]:
        chapters = [path for path in chapters if is_manuscript(self._layout.store, path)]
        chapters = [path for path in chapters if self._layout.files.format(path).joins_chapters]
        chapters = [path for path in chapters if not self._stands_alone(path)]
        including = (path for path in chapters if self._layout.outline(path).includes)
        included = {part for path in including for part in self._tree(path).below(path)[1:]}
        return sorted((path for path in chapters if path not in included), key=lambda path: path.stem != "index")

    def _stands_alone(self, path: Path) -> bool:
        """It names its own bibliography, and is not bookdown's index.Rmd, which does so for the whole book."""
        found = self._layout.outline(path)
        return path.stem != "index" and bool(found.bibliographies or "references" in found.front_matter)
