"""Between a notebook's JSON and the text of its cells."""

import json
import re
from collections.abc import Iterable
from itertools import product
from typing import Any

from citelsp.errors import CitelspError
from citelsp.prose.lines import Unpacked

_BETWEEN = "\n\n"
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def joined(cells: Iterable[tuple[str, str]]) -> Unpacked:
    """From the type and text of every cell. Quarto keeps its front matter in a raw cell."""
    texts: list[str] = []
    starts, offset = [], 0
    for number, (kind, text) in enumerate(cells, 1):
        if kind == "markdown" or (kind == "raw" and not texts and text.lstrip().startswith("---")):
            texts.append(text)
            starts.append((offset, number))
            # An LF after a cell's last CR would make one line end of the two.
            texts.append("\r" * text.endswith("\r") + _BETWEEN)
            offset += len(text) + len(texts[-1])
    whole = Unpacked(_LONE_SURROGATE.sub("\ufffd", "".join(texts[:-1])))
    whole.cells = tuple(starts)
    return whole


def unpack(content: bytes | str) -> Unpacked:
    return _text_of(_load(content))


def edited(saved: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Written as it was laid out, so that no line changes but those of the edits."""
    notebook = _load(saved)
    newline, body = "\r\n" if "\r\n" in saved else "\n", saved.lstrip("\ufeff").rstrip()
    layouts = product((1, 2, 4, "\t", None), (False, True), ((",", ": "), (", ", ": "), (",", ":")))

    def written(indent: int | str | None, in_ascii: bool, separators: tuple[str, str]) -> str:
        return json.dumps(notebook, indent=indent, ensure_ascii=in_ascii, separators=separators).replace("\n", newline)

    layout = next((layout for layout in layouts if written(*layout) == body), None)
    if layout is None:
        raise CitelspError("is laid out in a way that a fix would not keep; save it in Jupyter and try again")
    starts = _text_of(notebook).cells
    for start, end, new in sorted(edits, reverse=True):
        base, number = max(cell for cell in starts if cell[0] <= start)
        cell = notebook["cells"][number - 1]
        text = "".join(cell["source"])
        text = text[: start - base] + new + text[end - base :]
        cell["source"] = text if isinstance(cell["source"], str) else re.findall(r"[^\n]*\n|[^\n]+", text)
    return saved.replace(body, written(*layout), 1)


def _load(content: bytes | str) -> Any:
    try:
        return json.loads(content.lstrip("\ufeff") if isinstance(content, str) else content, strict=False)
    except (ValueError, RecursionError) as error:
        place = f" (see line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise CitelspError(f"not a notebook that can be read: it is not valid JSON{place}") from None


def _text_of(notebook: Any) -> Unpacked:
    try:
        return joined([(cell["cell_type"], "".join(cell.get("source", ""))) for cell in notebook["cells"]])
    except (LookupError, TypeError, AttributeError):
        raise CitelspError("not a notebook of format 4; open it in Jupyter and save it again") from None
