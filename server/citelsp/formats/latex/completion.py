"""Whether the cursor is where a citation key goes, in a citation that may well be half typed."""

import re

from citelsp.formats.latex.citations import NOT_CITATIONS, is_citation, takes_key_lists
from citelsp.formats.latex.macros import alias_of
from citelsp.prose.blocks import paragraph_before
from citelsp.prose.definitions import Definitions
from citelsp.prose.sentence import Span

_NOTE = r"\s*(?:\[[^\[\]]*\]|\([^()]*\)|<[^<>]*>)"
_OPEN_ARGUMENT = re.compile(
    rf"\\([a-zA-Z]+)\*?((?:{_NOTE}|\s*\{{[^{{}}]*\}})*+)\s*\{{(?:[^{{}}\\]*[,\s])?\*?([^\s,{{}}\\]*)\Z"
)
_ARGUMENT = re.compile(rf"{_NOTE}|(\{{[^{{}}]*\}})")
_IN_COMMENT = re.compile(r"(?:^|[^\\\n])(?:\\\\)*%[^\n]*\Z", re.MULTILINE)
_REST = re.compile(r"[^\s,{}\\%]*(?=\s*[,}%])|[\w:-]*")
_WRAPPED = re.compile(rf"\\([a-zA-Z]+)\*?(?:{_NOTE})*\s*\{{[^{{}}#]*#(\d)")


def key_at(source: str, offset: int, definitions: Definitions, comments: bool = True) -> Span | None:
    before = paragraph_before(source, offset)
    match = _OPEN_ARGUMENT.search(before)
    if not match or (comments and _IN_COMMENT.search(before)):
        return None
    if not _holds_keys(match[1], sum(map(bool, _ARGUMENT.findall(match[2]))), definitions):
        return None
    return Span(offset - len(match[3]), rest.end() if (rest := _REST.match(source, offset)) else offset)


def _holds_keys(command: str, group: int, definitions: Definitions, depth: int = 0) -> bool:
    """Of the command's arguments in braces, counted from 0."""
    macro = definitions.get(f"\\{command}")
    if macro and depth < 4:
        if alias := alias_of(macro):
            return _holds_keys(alias, group, definitions, depth + 1)
        mandatory = [number for number, kind in enumerate(macro.signature, 1) if kind not in "os(<"]
        for inner, number in _WRAPPED.findall(macro.body):
            if mandatory[group : group + 1] == [int(number)] and _holds_keys(inner, 0, definitions, depth + 1):
                return True
        if not mandatory and (last := re.search(rf"\\([a-zA-Z]+)\*?(?:{_NOTE})*$", macro.body[-200:])):
            return _holds_keys(last[1], group, definitions, depth + 1)
    if command.endswith("cquote"):
        return group == command.startswith(("foreign", "hyphen", "hybrid"))
    if "volcite" in command:
        return group % 2 == 1
    if command in NOT_CITATIONS:
        return command == "nocite"
    return is_citation(command) and (group == 0 or takes_key_lists(command))
