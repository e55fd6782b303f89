"""Whether the cursor is where a citation key goes, in a citation that may well be half typed."""

import re

from citelsp.prose.blocks import BLANK_LINE
from citelsp.prose.definitions import Definitions
from citelsp.prose.latex.citations import NOT_CITATIONS, is_citation, takes_key_lists
from citelsp.prose.latex.macros import alias_of
from citelsp.prose.markdown.citations import is_cross_reference
from citelsp.prose.markdown.lines import opens_prose
from citelsp.prose.sentence import Language, Span

_REACH = 2000  # characters before the cursor
_NOTE = r"\s*(?:\[[^\[\]]*\]|\([^()]*\)|<[^<>]*>)"
_OPEN_ARGUMENT = re.compile(
    rf"\\([a-zA-Z]+)\*?((?:{_NOTE}|\s*\{{[^{{}}]*\}})*+)\s*\{{(?:[^{{}}\\]*[,\s])?\*?([^\s,{{}}\\]*)\Z"
)
_ARGUMENT = re.compile(rf"{_NOTE}|(\{{[^{{}}]*\}})")
_IN_COMMENT = re.compile(r"(?:^|[^\\\n])(?:\\\\)*%[^\n]*\Z", re.MULTILINE)
_LATEX_REST = re.compile(r"[^\s,{}\\%]*(?=\s*[,}%])|[\w:-]*")
_WRAPPED = re.compile(rf"\\([a-zA-Z]+)\*?(?:{_NOTE})*\s*\{{[^{{}}#]*#(\d)")
_OPEN_ROLE = re.compile(r"\{(?:foot)?cite[\w:]*\}`(?:[^`]*[\s,;}])?([^\s`,;{}]*)\Z")
_OPEN_KEY = re.compile(r"(?<![\w\\@/])(?<!\w\.)@(?:\{([^\s{}]*)|(\w[\w:.#$%&+?<>~/-]*|))\Z")
_MARKDOWN_REST = re.compile(r"(?:\w|[:.#$%&+?<>~/-](?=\w))*")
_FENCE = re.compile(r"^[ \t>]*(`{3,}|~{3,})(.*)", re.MULTILINE)


def citation_at(source: str, offset: int, language: Language, definitions: Definitions) -> Span | None:
    """The key that the cursor is in, which may be empty as yet."""
    before = BLANK_LINE.split(source[max(0, offset - _REACH) : offset].replace("\r", " "))[-1]
    typed, rest = _latex_key(before, definitions, language), _LATEX_REST
    if typed is None and language == "markdown" and not _in_code_block(source, offset):
        typed, rest = _markdown_key(before), _MARKDOWN_REST
    if typed is None:
        return None
    after = rest.match(source, offset)
    return Span(offset - len(typed), after.end() if after else offset)


def _latex_key(before: str, definitions: Definitions, language: Language) -> str | None:
    match = _OPEN_ARGUMENT.search(before)
    if not match or (language == "latex" and _IN_COMMENT.search(before)):
        return None
    groups = sum(map(bool, _ARGUMENT.findall(match[2])))
    return match[3] if _holds_keys(match[1], groups, definitions) else None


def _holds_keys(command: str, group: int, definitions: Definitions, depth: int = 0) -> bool:
    """Of the command's arguments in braces, counted from 0."""
    macro = definitions.get(f"\\{command}")
    if macro and depth < 4:
        if alias := alias_of(macro):
            return _holds_keys(alias, group, definitions, depth + 1)
        mandatory = [number for number, kind in enumerate(macro.signature, 1) if kind not in "os"]
        for inner, number in _WRAPPED.findall(macro.body):
            if mandatory[group : group + 1] == [int(number)] and _holds_keys(inner, 0, definitions, depth + 1):
                return True
        if not mandatory and (last := re.search(rf"\\([a-zA-Z]+)\*?(?:{_NOTE})*$", macro.body[-200:])):
            return _holds_keys(last[1], group, definitions, depth + 1)
    if "volcite" in command:
        return group % 2 == 1
    if command in NOT_CITATIONS:
        return command == "nocite"
    return is_citation(command) and (group == 0 or takes_key_lists(command))


def _markdown_key(before: str) -> str | None:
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
