"""The disk, with a record of all that a run asked of it, so that a later run can tell whether anything differs."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from citelsp.errors import CitelspError
from citelsp.project.disk import Disk
from citelsp.project.files import Listing

# What was asked, about which path, with which size limit; and a digest of the answer.
Answer = tuple[str, str, int, str]


class WatchedDisk:
    """A `Store`. As `Disk` never changes an answer, the record is of what the run saw, whenever it is drawn up."""

    top = None

    def __init__(self) -> None:
        self.tells_all = True  # false once the run depends on something that is not recorded
        self._disk = Disk()
        self._questions: set[tuple[str, Path, int]] = set()
        self._stamps: dict[Path, object] = {}

    def is_file(self, path: Path) -> bool:
        self._questions.add(("kind", path, 0))
        return self._disk.is_file(path)

    def is_folder(self, path: Path) -> bool:
        self._questions.add(("kind", path, 0))
        return self._disk.is_folder(path)

    def real(self, path: Path) -> Path:
        self._questions.add(("real", path, 0))
        return self._disk.real(path)

    def listing(self, folder: Path) -> Listing:
        self._questions.add(("listing", folder, 0))
        return self._disk.listing(folder)

    def read(self, path: Path, limit: int) -> str:
        self._questions.add(("read", path, limit))
        return self._disk.read(path, limit)

    def refreshed(self) -> Self:
        return self

    def watch_stamp(self, path: Path) -> None:
        """For a file that is about to be read in some other way."""
        self._questions.add(("stamp", path, 0))
        self._stamp(path)

    def answers(self) -> list[Answer]:
        return [(what, str(path), limit, self._digest(what, path, limit)) for what, path, limit in self._questions]

    def agrees_with(self, answers: Iterable[Answer]) -> bool:
        return all(self._digest(what, Path(path), limit) == digest for what, path, limit, digest in answers)

    def _digest(self, what: str, path: Path, limit: int) -> str:
        answer = self._answer(what, path, limit)
        return hashlib.sha256(str(answer).encode(errors="surrogatepass")).hexdigest()[:32]

    def _answer(self, what: str, path: Path, limit: int) -> object:
        match what:
            case "kind":
                return self._disk.is_file(path), self._disk.is_folder(path)
            case "real":
                return self._disk.real(path)
            case "listing":
                return self._disk.listing(path)
            case "stamp":
                return self._stamp(path)
        try:
            return self._disk.read(path, limit)
        except CitelspError as error:
            return error

    def _stamp(self, path: Path) -> object:
        return self._stamps.setdefault(path, stamp_of(path))


def stamp_of(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
