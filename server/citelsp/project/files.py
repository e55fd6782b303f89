"""A snapshot of files: the editor's buffers, over the disk or an archive."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Protocol

from citelsp.errors import CitelspError
from citelsp.formats.format import Format
from citelsp.formats.registry import BY_PART_SUFFIX, BY_SUFFIX, FORMATS, PACKED, PLAIN_TEXT
from citelsp.prose.lines import LineIndex

# No such file exists. A buffer by this name holds the running Zotero's library, as CSL JSON.
ZOTERO_LIBRARY = Path(os.path.abspath("/Zotero.json"))  # noqa: PTH100
MEGABYTE = 1 << 20
MANUSCRIPT_LIMIT = 20 * MEGABYTE
BIBLIOGRAPHY_LIMIT = 100 * MEGABYTE
BIBLIOGRAPHY_SUFFIXES = frozenset({".bib", ".bibtex", ".json", ".yaml", ".yml", ".ris"})
# Other files are not listed, so that the litter of a LaTeX run does not look like a change to the project.
LISTED_SUFFIXES = BY_SUFFIX.keys() | BY_PART_SUFFIX.keys() | BIBLIOGRAPHY_SUFFIXES
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Listing(NamedTuple):
    """Sorted names. Links to folders are left out, so that a walk ends and stays where it began."""

    files: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()  # files of `UNREAD_SUFFIXES`, which may come and go without changing a project


class Store(Protocol):
    """Where saved files lie. It gives the same answer to the same question for as long as it lives."""

    @property
    def top(self) -> Path | None:
        """The archive that holds all of it, if it is one."""

    def is_file(self, path: Path) -> bool: ...

    def is_folder(self, path: Path) -> bool: ...

    def real(self, path: Path) -> Path: ...

    def listing(self, folder: Path) -> Listing: ...

    def read(self, path: Path, limit: int) -> str: ...

    def refreshed(self) -> "Store":
        """Itself, unless one of its answers would now differ."""


class Buffer(NamedTuple):
    text: str
    format: Format | None = None


@dataclass(frozen=True, eq=False)
class Files:
    """Paths are absolute and normalised. Text keeps its line ends, so offsets are those of the editor."""

    store: Store
    buffers: Mapping[Path, Buffer] = field(default_factory=dict)

    def with_buffer(self, path: Path, text: str, format: Format | None = None) -> "Files":
        return replace(self, buffers={**self.buffers, path: Buffer(text, format)})

    def without_buffer(self, path: Path) -> "Files":
        return replace(self, buffers={other: buffer for other, buffer in self.buffers.items() if other != path})

    def is_file(self, path: Path) -> bool:
        return path in self.buffers or self.store.is_file(path)

    def read(self, path: Path, limit: int = MANUSCRIPT_LIMIT) -> str:
        """The same object for as long as the text is unchanged. Raises CitelspError, which names the file."""
        buffer = self.buffers.get(path)
        if buffer is None:
            return self.store.read(path, limit)
        check_size(path, len(buffer.text), limit)
        return buffer.text

    def text_or_empty(self, path: Path, limit: int = MANUSCRIPT_LIMIT) -> str:
        """For a search, which passes over what cannot be read."""
        try:
            return self.read(path, limit)
        except CitelspError:
            return ""

    def format(self, path: Path) -> Format:
        """What the editor says, else the suffix, else what the text looks like."""
        buffer = self.buffers.get(path)
        if known := (buffer and buffer.format) or BY_SUFFIX.get(path.suffix.lower()):
            return known
        if path.suffix in BY_PART_SUFFIX and path.suffix != ".txt":
            return BY_PART_SUFFIX[path.suffix]
        text = self.text_or_empty(path)
        return next((known for known in FORMATS.values() if any(sign in text for sign in known.signs)), PLAIN_TEXT)


def absolute(path: str | os.PathLike[str], base: Path | None = None) -> Path:
    """Links stay as they are, since the editor knows a file by the path that it opened."""
    return Path(os.path.abspath(path if base is None else base / path))  # noqa: PTH100


def users_path(written: str, base: Path) -> Path:
    """A path from a setting or front matter, which may begin with ~."""
    return absolute(os.path.expanduser(written), base)  # noqa: PTH111  (pathlib's raises on an unknown user)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts the file's name before what a format says is wrong with it."""
    try:
        yield
    except CitelspError as error:
        raise CitelspError(f"{path}: {error}") from None


def check_file_size(path: Path, size: int, limit: int) -> None:
    """A packed file may be larger than its text, as it holds pictures too."""
    packed = PACKED.get(path.suffix.lower())
    check_size(path, size, packed.packed_limit if packed else limit)


def check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise CitelspError(f"{path}: larger than the limit of {limit // MEGABYTE} MB")


class NotAllUtf8(str):
    """Each stray byte shows as one character, which any output can hold. `saving.edit_file` keeps the bytes."""

    first_stray: int
    first_stray_line: int  # from 1
    warning = "Not all of this file is UTF-8. Such bytes are shown as Latin-1, and are never changed."


def decode(path: Path, content: bytes) -> str:
    if packed := PACKED.get(path.suffix.lower()):
        with naming(path):
            unpacked = packed.unpack(content)
        check_size(path, len(unpacked), MANUSCRIPT_LIMIT)
        return unpacked
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise CitelspError(f"{path}: not UTF-8 but UTF-16; save it as UTF-8")
    if b"\0" in content:
        raise CitelspError(f"{path}: not a text file")
    text = content.decode("utf-8-sig", "surrogateescape")
    shown, strays = _STRAY_BYTE.subn(lambda byte: bytes([ord(byte[0]) & 0xFF]).decode("cp1252", "replace"), text)
    if not strays:
        return text
    marked = NotAllUtf8(shown)
    marked.first_stray = next(_STRAY_BYTE.finditer(text)).start()
    marked.first_stray_line = len(LineIndex(text[: marked.first_stray]).starts)
    return marked
