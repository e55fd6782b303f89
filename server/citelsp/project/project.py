"""A file's project: the folder that holds its settings and dismissals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.project.files import BIBLIOGRAPHY_LIMIT, MEGABYTE, NotAllUtf8, Store, users_path
from citelsp.project.settings import SETTINGS_FILE, Layer, Settings, read_settings_file

_MARKERS = (SETTINGS_FILE, "_quarto.yml", "_quarto.yaml", "myst.yml", ".git")


@dataclass(frozen=True, eq=False)
class Project:
    folder: Path
    settings: Settings
    problems: tuple[str, ...]  # one for each setting that is wrong; the others apply
    store: Store
    asks_for_zotero: bool = False  # in vain: nothing in a project may cause a request

    def relative(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix() if path.is_relative_to(self.folder) else path.name

    def find(self, name: str, base: Path) -> Path | None:
        return path if self.store.is_file(path := users_path(name, base)) else None

    def read(self, path: Path) -> str:
        return self.store.read(path, BIBLIOGRAPHY_LIMIT)

    def ignores(self, path: Path) -> bool:
        """It is plainly not a manuscript. A pattern may name the file or a folder above it, at any depth."""
        relative = f"/{self.relative(path)}"
        for pattern in self.settings.ignore_files:
            name = pattern.removeprefix("./").removeprefix("**/").strip("/")
            if "/" in name:
                matches = fnmatchcase(f"{relative}/", f"*/{name}/*")
            elif "*" in name and not pattern.endswith("/"):
                matches = fnmatchcase(path.name, name)  # so that changelog* spares changelog-study/paper.md
            else:
                matches = any(fnmatchcase(part, name) for part in relative.split("/")[1:])
            if matches:
                return True
        return False

    def root_folders(self, path: Path) -> list[Path]:
        """Where its root may lie. A chapter opened with no project round it may have its root one folder up."""
        is_alone = self.folder == path.parent and not is_marked(self.store, self.folder)
        return list(path.parents[:2]) if is_alone else self.folders_above(path)

    def folders_above(self, path: Path) -> list[Path]:
        """From the file's own folder up to the project's."""
        return [folder for folder in path.parents if folder.is_relative_to(self.folder)] or [path.parent]


def is_marked(store: Store, folder: Path) -> bool:
    return folder == store.top or any(
        store.is_file(folder / name) or store.is_folder(folder / name) for name in _MARKERS
    )


def project_folder(store: Store, folder: Path, working_folders: Sequence[Path]) -> Path:
    for above in (folder, *folder.parents):
        if is_marked(store, above):
            return above
    holding = [working for working in working_folders if folder.is_relative_to(working)]
    return max(holding, key=lambda working: len(working.parts), default=folder)


def open_project(store: Store, folder: Path, overrides: Layer, *, trusted: bool) -> Project:
    """Settings are read as saved: a half-typed citelsp.toml should not raise an error at each keystroke."""
    path = folder / SETTINGS_FILE
    layer = Layer()
    if store.is_file(path):
        try:
            if isinstance(text := store.read(path, MEGABYTE), NotAllUtf8):  # TOML forbids it
                raise CitelspError(f"{path}: not UTF-8 (see line {text.first_stray_line}); save it as UTF-8")
            layer = read_settings_file(text, path, trusted=trusted and store.top is None)
        except CitelspError as error:
            layer = Layer(problems=(str(error),))
    own = layer.over(Settings())
    settings = overrides.over(replace(own, zotero=False))
    return Project(folder, settings, layer.problems + overrides.problems, store, own.zotero)
