"""Read and write s2orc-9K-style sets, and take their subsets."""

import csv
import hashlib
import io
import tarfile
from collections.abc import Iterable
from pathlib import Path

MARK = "[cit]"
ARCHIVE = Path("paper/s2orc-9k.tar.xz")
SUBSET_MEGABYTES = (5, 11, 21, 43)
HELD_OUT_ONE_IN = 32


class _Spark(csv.excel):
    """The dialect of the authors' files, which Spark wrote."""

    escapechar = "\\"
    doublequote = False
    lineterminator = "\n"


def _rows(content: bytes, name: str) -> list[str]:
    csv.field_size_limit(2**30)
    rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), _Spark)
    if next(rows, None) != ["text"]:
        raise ValueError(f"{name} is not a CSV file with the one column `text`")
    return [row[0] for row in rows if row]


def read_paragraphs(path: Path) -> list[str]:
    """Read a data folder's s2orc-9K, or one CSV file of the same form."""
    if not path.is_dir():
        return _rows(path.read_bytes(), str(path))
    paragraphs = []
    with tarfile.open(path / ARCHIVE) as archive:
        for member in archive:
            if member.name.endswith(".csv") and (file := archive.extractfile(member)):
                paragraphs += _rows(file.read(), member.name)
    return paragraphs


def write_paragraphs(paragraphs: Iterable[str], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, _Spark)
        writer.writerow(["text"])
        writer.writerows([paragraph] for paragraph in paragraphs)


def split_held_out(paragraphs: Iterable[str]) -> tuple[list[str], list[str]]:
    """Distinct paragraphs in the order of their hashes: (for training, held out).

    The set does not say which paper a paragraph is from, so it cannot be split by paper.
    """
    shuffled = sorted(set(paragraphs), key=lambda text: hashlib.sha256(text.encode()).digest())
    count = len(shuffled) // HELD_OUT_ONE_IN
    return shuffled[count:], shuffled[:count]


def take_megabytes(paragraphs: Iterable[str], megabytes: float) -> list[str]:
    """The first paragraphs that fit, so that each subset holds the smaller ones."""
    taken, room = [], megabytes * 1_000_000
    for paragraph in paragraphs:
        room -= len(paragraph.encode())
        if room < 0:
            break
        taken.append(paragraph)
    return taken


def megabytes_of(paragraphs: Iterable[str]) -> float:
    return sum(len(paragraph.encode()) for paragraph in paragraphs) / 1_000_000
