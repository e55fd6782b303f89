"""Only a reference manager can write a field, so the style says no more than where one goes."""

from collections.abc import Sequence

from citelsp.formats.style import Filling, Style
from citelsp.prose.sentence import Citation

FIELD = "field"


class WordStyle(Style):
    asides = (FIELD,)
    aside_for = {}  # noqa: RUF012  (a ClassVar of Style)

    @classmethod
    def from_setting(cls, setting: str) -> Style | None:
        return None

    def holds(self, key: str) -> bool:
        return True

    def citation(self, keys: Sequence[str] = ()) -> str:
        return f"{self.space}[{self.written(keys)}]"

    def fill(self, source: str, citation: Citation, keys: Sequence[str]) -> Filling:
        return Filling(citation.start, citation.end, text := f"[{self.written(keys)}]", len(text) - 1)
