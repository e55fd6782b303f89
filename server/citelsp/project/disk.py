"""The disk as it was when first asked, so that a keystroke never waits for it."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

from citelsp.errors import CitelspError
from citelsp.formats.unread import UNREAD_SUFFIXES
from citelsp.project.files import LISTED_SUFFIXES, Listing, check_file_size, decode


class _Content(NamedTuple):
    stamp: tuple[int, ...] | None
    text: str = ""
    error: str = ""


class Disk:
    top = None

    def __init__(self) -> None:
        self._types: dict[Path, int] = {}
        self._real: dict[Path, Path] = {}
        self._listings: dict[Path, Listing] = {}
        self._contents: dict[Path, _Content] = {}

    def is_file(self, path: Path) -> bool:
        return self._type(path) == stat.S_IFREG

    def is_folder(self, path: Path) -> bool:
        return self._type(path) == stat.S_IFDIR

    def real(self, path: Path) -> Path:
        return self._real.get(path) or self._real.setdefault(path, Path(os.path.realpath(path)))

    def listing(self, folder: Path) -> Listing:
        return self._listings.get(folder) or self._listings.setdefault(folder, _list(folder))

    def read(self, path: Path, limit: int) -> str:
        content = self._contents.get(path) or self._contents.setdefault(path, _read(path, limit))
        if content.error:
            raise CitelspError(content.error)
        return content.text

    def refreshed(self) -> "Disk":
        # Copies, because another thread may be asking new questions meanwhile.
        contents = self._contents.copy()
        unchanged = {path: content for path, content in contents.items() if content.stamp == _stamp(path)}
        if (
            len(unchanged) == len(contents)
            and all(_type(path) == known for path, known in self._types.copy().items())
            and all(_list(folder)[:2] == known[:2] for folder, known in self._listings.copy().items())
        ):
            return self
        fresh = Disk()
        fresh._contents = unchanged
        return fresh

    def _type(self, path: Path) -> int:
        known = self._types.get(path)
        return self._types.setdefault(path, _type(path)) if known is None else known


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except (OSError, ValueError):  # ValueError: a name that no file can have
        return None


def _type(path: Path) -> int:
    status = _status(path)
    return stat.S_IFMT(status.st_mode) if status else 0


def _stamp(path: Path) -> tuple[int, ...] | None:
    status = _status(path)
    return status and (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)


def _list(folder: Path) -> Listing:
    files, folders, unread = [], [], []
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.name)
                elif Path(entry.name).suffix.lower() in LISTED_SUFFIXES and _type(Path(entry.path)) == stat.S_IFREG:
                    files.append(entry.name)
                elif Path(entry.name).suffix.lower() in UNREAD_SUFFIXES:
                    unread.append(entry.name)
    except (OSError, ValueError):
        return Listing()
    return Listing(tuple(sorted(files)), tuple(sorted(folders)), tuple(sorted(unread)))


def _read(path: Path, limit: int) -> _Content:
    stamp = _stamp(path)  # taken first: a write during the read then shows as a change
    try:
        status = path.stat()
        # Opening a pipe or a device could wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise CitelspError(f"{path}: not a regular file")
        check_file_size(path, status.st_size, limit)
        return _Content(stamp, decode(path, path.read_bytes()))
    except CitelspError as error:
        return _Content(stamp, error=str(error))
    except FileNotFoundError:
        return _Content(stamp, error=f"{path}: no such file")
    except (OSError, ValueError) as error:
        return _Content(stamp, error=f"{path}: cannot be read: {getattr(error, 'strerror', error)}")
