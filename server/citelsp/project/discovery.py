"""The files that lie in a folder, apart from what tools have put there."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path

from citelsp.formats.registry import BY_SUFFIX, FORMATS, PACKED
from citelsp.formats.unread import may_be_manuscript
from citelsp.project.files import Store

# A project may be a whole home folder, so a search that nobody asked for gives up after this many folders.
SEARCH_LIMIT = 1000
_GENERATED_FOLDERS = frozenset(
    {"node_modules", "site-packages", "venv", "renv", "__pycache__", "__MACOSX", "site_libs"}
    | {"_build", "_book", "_site", "_freeze", "_manuscript", "_extensions"}
)
_KNITTED = {suffix for format in FORMATS.values() for suffix in format.knitted_suffixes}
_RENDERED = {format.suffixes[0] for format in FORMATS.values() if format.knitted_suffixes} | PACKED.keys()
_HIDDEN = (".", "~$")  # Word marks an open file with one of the second kind


def files_under(store: Store, top: Path, most_folders: int | None = None) -> Iterator[Path]:
    """The nearest first."""
    return (path for folder in _folders_under(store, top, most_folders) for path in files_in(store, folder))


def passed_over(store: Store, top: Path) -> Iterator[Path]:
    """What may well be manuscripts, and yet are not read: for their format, or as they seem to be rendered."""
    for folder in _folders_under(store, top):
        listing, read = store.listing(folder), files_in(store, folder)
        sources = {path.stem for path in read if path.suffix.lower() in BY_SUFFIX}
        for path in (folder / name for name in (*listing.files, *listing.unread) if not name.startswith(_HIDDEN)):
            if path.name in listing.unread:
                if may_be_manuscript(path, has_source=path.stem in sources):
                    yield path
            elif path.suffix in PACKED and path not in read:
                yield path


def _folders_under(store: Store, top: Path, most_folders: int | None = None) -> Iterator[Path]:
    waiting, visited = deque([top]), 0
    while waiting and visited != most_folders:
        folder = waiting.popleft()
        visited += 1
        yield folder
        names = store.listing(folder).folders
        waiting.extend(folder / name for name in names if not name.startswith(".") and name not in _GENERATED_FOLDERS)


def files_in(store: Store, folder: Path) -> list[Path]:
    """Without hidden files, and without the paper.md, .tex or .docx that is rendered from a paper.qmd beside it."""
    paths = [folder / name for name in store.listing(folder).files if not name.startswith(_HIDDEN)]
    knitted = {path.stem for path in paths if path.suffix.lower() in _KNITTED}
    return [path for path in paths if path.suffix not in _RENDERED or path.name.split(".")[0] not in knitted]


def is_manuscript(store: Store, path: Path) -> bool:
    """By its name, and by the name of what it links to, so that a link cannot pass off a private file as a chapter."""
    return path.suffix.lower() in BY_SUFFIX and store.real(path).suffix.lower() in BY_SUFFIX
