"""Gold files: a sentence a line, with ` [1]` where a citation belongs."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from citelsp.errors import CitelspError

_MARK = "[1]"
_MARK_AND_SPACE = re.compile(r" ?\[1\]")


class GoldSentence(NamedTuple):
    text: str  # without its marks, in single spaces
    places: frozenset[int] = frozenset()  # the indexes in `text.split()` of the words that a citation follows


def read_gold(path: Path) -> list[GoldSentence]:
    """The file's sentences in order. Blank lines are passed over."""
    try:
        content = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CitelspError(f"{path}: cannot be read ({error.strerror})") from error
    except UnicodeDecodeError as error:
        raise CitelspError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    if "\0" in content:
        raise CitelspError(f"{path}: not UTF-8 text; save it as UTF-8")
    sentences = []
    # Not splitlines(), which also cuts at the form feeds and separators that text copied from a PDF holds.
    for number, line in enumerate(content.split("\n"), start=1):
        if line.lstrip().startswith(_MARK):
            raise CitelspError(f"{path}:{number}: {_MARK} must follow the word that it belongs to")
        if line.strip():
            sentences.append(parse_line(line))
    if not sentences:
        raise CitelspError(f"{path}: holds no sentences")
    return sentences


def parse_line(line: str) -> GoldSentence:
    """Take the marks out so that they leave no trace: `works [1].` reads `works.`"""
    text, *pieces = _MARK_AND_SPACE.split(" ".join(unicodedata.normalize("NFC", line).split()))
    places = set()
    for piece in pieces:
        places.add(text.count(" "))
        text += f" {piece}" if piece[:1].isalnum() or piece.startswith("(") else piece
    return GoldSentence(text, frozenset(places))
