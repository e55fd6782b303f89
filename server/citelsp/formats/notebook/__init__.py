"""Jupyter notebooks: their Markdown cells, read as one document."""

from collections.abc import Iterable

from citelsp.formats.markdown import Markdown
from citelsp.formats.notebook import cells
from citelsp.prose.lines import Unpacked


class Notebook(Markdown):
    name = "notebook"
    suffixes = (".ipynb",)
    knitted_suffixes = ()
    language_ids = ()
    may_include = None  # so that no search for a root unpacks every notebook
    packed_limit = 200 << 20

    def unpack(self, content: bytes) -> Unpacked:
        return cells.unpack(content)

    def edited(self, saved: str, edits: Iterable[tuple[int, int, str]]) -> str:
        return cells.edited(saved, edits)


NOTEBOOK = Notebook()
