"""Whether the cursor is where a key goes, after an @ or in a role."""

import re

from citelsp.formats.markdown.citations import is_cross_reference
from citelsp.formats.markdown.lines import opens_prose
from citelsp.prose.blocks import paragraph_before
from citelsp.prose.sentence import Span

_OPEN_ROLE = re.compile(r"\{(?:foot)?cite[\w:]*\}`(?:[^`]*[\s,;}])?([^\s`,;{}]*)\Z")
_OPEN_KEY = re.compile(r"(?<![\w\\@/])(?<!\w\.)@(?:\{([^\s{}]*)|(\w[\w:.#$%&+?<>~/-]*|))\Z")
_REST = re.compile(r"(?:\w|[:.#$%&+?<>~/-](?=\w))*")
_FENCE = re.compile(r"^[ \t>]*(`{3,}|~{3,})(.*)", re.MULTILINE)


def key_at(source: str, offset: int) -> Span | None:
    typed = _typed_key(paragraph_before(source, offset))
    if typed is None or _in_code_block(source, offset):
        return None
    return Span(offset - len(typed), rest.end() if (rest := _REST.match(source, offset)) else offset)


def _typed_key(before: str) -> str | None:
    if role := _OPEN_ROLE.search(before):
        return role[1]
    key = _OPEN_KEY.search(before)
    line = before.rpartition("\n")[2]
    if not key or line.count("`") % 2 or before.rfind("<!--") > before.rfind("-->"):
        return None
    typed = key[1] or key[2] or ""
    return None if is_cross_reference(typed) else typed


def _in_code_block(source: str, offset: int) -> bool:
    """Not in a directive such as ```{note}, which holds prose."""
    fences: list[tuple[str, bool]] = []
    for fence, info in _FENCE.findall(source, 0, offset):
        if fences and fence.startswith(fences[-1][0]) and not info.strip():
            fences.pop()
        elif "`" not in info and not (fences and fences[-1][1]):
            fences.append((fence, not opens_prose(fence, info)))
    return bool(fences) and fences[-1][1]
