"""Writes a project's file so that a kill, a full disk or a second writer loses nothing."""

import os
import shutil
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.project.files import decode


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Locks the folder itself, which leaves no lock file behind. Windows and some network drives have no such lock."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def write_atomically(path: Path, text: str) -> None:
    """A link at `path` is replaced, not followed, so nothing is ever written outside its folder."""
    # What a kill leaves behind is hidden from git, and goes with the next save.
    staging = path.with_name(f".{path.name}.saving")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    try:
        (staging / ".gitignore").write_bytes(b"*\n")
        new = staging / os.urandom(4).hex()
        with new.open("xb") as file:
            if path.is_file() and not path.is_symlink():
                shutil.copymode(path, new)
            file.write(text.encode(errors="surrogateescape"))
            file.flush()
            os.fsync(file.fileno())
        new.replace(path)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def edit_file(path: Path, as_read: str, edits: Iterable[tuple[int, int, str]]) -> None:
    """Make disjoint edits, with offsets into the text as it was read. No other byte changes, and a link stays one."""
    try:
        real = path.resolve()
        with locked(real.parent):
            _, new = edited(path, as_read, edits)
            if not os.access(real, os.W_OK):
                raise CitelspError(f"{path}: cannot be written: it is read-only")
            write_atomically(real, new)
    except OSError as error:
        raise CitelspError(f"{path}: cannot be written: {error.strerror}") from None


def edited(path: Path, as_read: str, edits: Iterable[tuple[int, int, str]]) -> tuple[str, str]:
    """The file before and after such edits, with its byte order mark, and its stray bytes as surrogates."""
    content = path.read_bytes()
    if decode(path, content) != as_read:
        raise CitelspError(f"{path}: has changed since it was read, so it is left as it is; try again")
    text, mark = content.decode(errors="surrogateescape"), int(content.startswith(BOM_UTF8))
    pieces, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[done : mark + start], new]
        done = mark + end
    return text, "".join(pieces) + text[done:]
