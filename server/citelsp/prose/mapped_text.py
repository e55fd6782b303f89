"""Text that remembers, through every edit, which source characters it came from."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(slots=True)
class MappedText:
    """Character `i` of `text` stands for the source from `starts[i]` up to `ends[i]`."""

    text: str = ""
    starts: "array[int]" = field(default_factory=lambda: array("i"))
    ends: "array[int]" = field(default_factory=lambda: array("i"))

    def cut(self, start: int, end: int) -> "MappedText":
        return MappedText(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def replace(self, edits: Iterable[tuple[int, int, str]]) -> "MappedText":
        """Apply ordered, disjoint edits. New text stands for all the source of the text that it replaces."""
        edited, pieces, done = MappedText(), [], 0
        for start, end, new in edits:
            pieces += [self.text[done:start], new]
            edited.starts += self.starts[done:start] + self.starts[start : start + 1] * len(new)
            edited.ends += self.ends[done:start] + self.ends[end - 1 : end] * len(new)
            done = end
        if not pieces:
            return self
        edited.text = "".join(pieces) + self.text[done:]
        edited.starts += self.starts[done:]
        edited.ends += self.ends[done:]
        return edited

    def delete(self, pattern: re.Pattern[str]) -> "MappedText":
        return self.replace((*match.span(), "") for match in pattern.finditer(self.text))
