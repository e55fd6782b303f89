"""CommonMark knows nothing of citations, maths or directives, so they are masked before pyromark sees a block."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from citelsp.formats.latex.maths import final_punctuation
from citelsp.formats.latex.source import Source
from citelsp.prose.blocks import BLANK_LINE
from citelsp.prose.sentence import GroupKind
from citelsp.prose.writer import Writer

# Punctuation, as most of what is masked starts and ends with it, and emphasis depends on that.
_FILLER = "%"
_WITHIN_OPTION = re.compile(r"\\(?=\\)|\n?#\|\s*")  # R doubles a backslash
NOTE_OPENS, NOTE_CLOSES = "^[", "]"


class Insert(NamedTuple):
    """Something to write in place of masked text. Offsets are relative to the block."""

    start: int
    end: int
    # A note's opening and closing are named instead, as they change where the text goes.
    write: Callable[[int, int], object] | str | None


class Masking:
    """The state of one block's scan. Positions given to it are offsets into the file."""

    def __init__(self, file: Source, start: int, out: Writer) -> None:
        self.file, self.text, self.start, self.out = file, file.text, start, out
        self.held_until = start  # the block cannot end before this
        self.closers: dict[int, int] = {}  # the lines that close a directive which is open
        self.skips: dict[int, int] = {}  # what lies ahead and is masked already, from start to end
        self.attributes: dict[int, str] = {}  # by offset in the block, as are the next two
        self.supporting_links: set[int] = set()  # the ends of those to a DOI
        self.captions: list[tuple[int, int]] = []
        self.brackets: list[int] = []
        self.tags: dict[str, int] = {}  # where the HTML elements that are open start
        self.in_list = False
        self.display_end = -1  # of the last displayed maths, if its sentence goes on
        self.inserts: list[Insert] = []
        self._masks: list[tuple[int, str]] = []

    def insert(self, start: int, end: int, write: Callable[[int, int], object] | str | None = None) -> int:
        self.inserts.append(Insert(start - self.start, end - self.start, write))
        return self.overwrite(start, _FILLER * (end - start))

    def word(self, start: int, end: int, text: str) -> int:
        return self.insert(start, end, lambda first, last: self.out.symbol(text, first, last))

    def supports(self, start: int, end: int) -> int:
        """A citation that has no key: the sentence counts as cited."""
        return self.insert(start, end, lambda first, last: self.out.footnote(first, last, cited=True))

    def remark(self, start: int, end: int, text: str, comment: bool = True) -> None:
        self.out.remark(start - self.start, end - self.start, text, comment)

    def close(self, opener: int, start: int, end: int, kind: GroupKind) -> int:
        """The end of some markup that a new citation should stay out of."""
        return self.insert(start, end, lambda _, last: self.out.group(opener - self.start, last, kind))

    def all_but_captions(self, start: int, end: int, captions: Iterable[tuple[int, int]]) -> int:
        """A table or chunk whose only prose lies at these spans."""
        resume = start
        for first, last in captions:
            self.skips[start] = self.insert(start, first, lambda *_: self.out.end_paragraph("caption"))
            for markup in _WITHIN_OPTION.finditer(self.text, first, last):
                space = " " * markup[0].startswith("\n")
                self.skips[markup.start()] = self.insert(*markup.span(), partial(self.out.atom, space))
            start = last
        self.skips[start] = self.insert(start, end, lambda *_: self.out.end_paragraph("body"))
        return resume

    def blank(self, start: int, end: int) -> int:
        """Whole lines that are not prose."""
        return self.overwrite(start, " " * (end - start))

    def overwrite(self, start: int, mask: str) -> int:
        self._masks.append((start - self.start, mask))
        return start + len(mask)

    def begins_line(self, position: int) -> bool:
        return not self.text[max(0, position - 40) : position].rpartition("\n")[2].strip(" \t>\ufeff")

    def line_end(self, position: int) -> int:
        end = self.text.find("\n", position)
        return len(self.text) if end < 0 else end

    def paragraph_end(self, position: int) -> int:
        blank = self.file.search(BLANK_LINE, position)
        return blank.start() if blank else len(self.text)

    def search(self, pattern: re.Pattern[str], position: int) -> re.Match[str] | None:
        """Look ahead, perhaps beyond the block."""
        match = self.file.search(pattern, position)
        self.file.looked_at(match.end() if match else None)
        return match

    def display(self, start: int, end: int, formula: str) -> int:
        stop = final_punctuation(formula)
        self.display_end = end if stop != "." else -1
        return self.insert(start, end, lambda first, last: self.out.display(first, last, stop))

    def masked(self, end: int) -> str:
        """In ASCII, so that pyromark's byte offsets are ours."""
        masked = bytearray(self.text[self.start : end].encode("ascii", "replace").replace(b"\0", b"?"))
        for start, mask in self._masks:
            masked[start : start + len(mask)] = mask.encode()
        return masked.decode()
