"""A zip file as Overleaf downloads it, read in memory as if it were a folder of the same name."""

import zipfile
import zlib
from collections import defaultdict
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.formats.unread import UNREAD_SUFFIXES
from citelsp.project.files import LISTED_SUFFIXES, MEGABYTE, Listing, absolute, check_file_size, decode

TEXT_LIMIT = 200 * MEGABYTE  # unpacked; figures are never unpacked, so they do not count
MEMBER_LIMIT = 20_000
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1  # flag bits


class Archive:
    def __init__(self, path: Path) -> None:
        self.top = path
        self._contents: dict[Path, bytes] = {}
        self._texts: dict[Path, str] = {}
        self._files: set[Path] = set()
        try:
            with zipfile.ZipFile(path) as archive:
                self._unpack(archive)
        except _BROKEN as error:
            raise CitelspError(f"{path}: not a zip file that can be read: {error}") from None
        self._names: dict[Path, set[str]] = defaultdict(set, {path: set()})
        for file in self._files:
            for child in (file, *file.parents[: len(file.parts) - len(path.parts) - 1]):
                self._names[child.parent].add(child.name)

    def is_file(self, path: Path) -> bool:
        return path in self._files

    def is_folder(self, path: Path) -> bool:
        return path in self._names

    def real(self, path: Path) -> Path:
        return path

    def listing(self, folder: Path) -> Listing:
        paths = [folder / name for name in sorted(self._names.get(folder, ()))]
        files = (path.name for path in paths if path in self._files and path.suffix.lower() in LISTED_SUFFIXES)
        unread = (path.name for path in paths if path in self._files and path.suffix.lower() in UNREAD_SUFFIXES)
        return Listing(tuple(files), tuple(path.name for path in paths if path in self._names), tuple(unread))

    def read(self, path: Path, limit: int) -> str:
        if path not in self._contents:
            raise CitelspError(f"{path}: no such text file")
        check_file_size(path, len(self._contents[path]), limit)
        return self._texts.get(path) or self._texts.setdefault(path, decode(path, self._contents[path]))

    def refreshed(self) -> "Archive":
        return self

    def _unpack(self, archive: zipfile.ZipFile) -> None:
        if len(archive.infolist()) > MEMBER_LIMIT:
            raise CitelspError(f"{self.top}: holds more than the limit of {MEMBER_LIMIT:,} files")
        members = {absolute(_name(member), self.top): member for member in archive.infolist() if not member.is_dir()}
        self._files = {path for path in members if self.top in path.parents}
        texts = {path: members[path] for path in self._files if path.suffix.lower() in (*LISTED_SUFFIXES, ".toml")}
        if sum(member.file_size for member in texts.values()) > TEXT_LIMIT:
            raise CitelspError(f"{self.top}: holds more text than the limit of {TEXT_LIMIT // MEGABYTE} MB")
        for path, member in texts.items():
            if member.flag_bits & _ENCRYPTED:
                raise CitelspError(f"{self.top}: is encrypted; unpack it and check the folder")
            # Only with these does zipfile keep to the declared size while it unpacks.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise CitelspError(f"{self.top}: uses an unusual compression; unpack it and check the folder")
            with archive.open(member) as stream:
                self._contents[path] = stream.read(member.file_size)


def _name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and old Windows tools write backslashes."""
    name = member.filename.replace("\\", "/")
    return name if member.flag_bits & _UTF8_NAME else name.encode("cp437", "replace").decode("utf-8", "replace")
