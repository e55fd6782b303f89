"""Writes a project's file so that a kill, a full disk or a second writer loses nothing."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.formats.registry import BY_SUFFIX, PLAIN_TEXT
from citelsp.project.files import decode, naming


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


def write_atomically(path: Path, content: str | bytes) -> None:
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
            file.write(content.encode(errors="surrogateescape") if isinstance(content, str) else content)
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
    if str(decode(path, content)) != str(as_read):
        raise CitelspError(f"{path}: has changed since it was read, so it is left as it is; try again")
    text = content.decode(errors="surrogateescape")
    with naming(path):
        return text, BY_SUFFIX.get(path.suffix.lower(), PLAIN_TEXT).edited(text, edits)
