"""Magic comments: `% citelsp: off` in LaTeX, `<!-- citelsp: off -->` in Markdown."""

import re

from citelsp.prose.document import Problem, Switch
from citelsp.prose.sentence import Span

OFF, ON, IGNORE_NEXT, IGNORE_FILE = ACTIONS = ("off", "on", "ignore-next", "ignore-file")

_MAGIC = re.compile(r"[\s%!]*citelsp\s*:\s*([\w-]{1,40})", re.IGNORECASE)
_LINE_END = r"[ \t]*(?:\r\n?|\n)"
_COMMENT = re.compile(r"<!--.*?-->|/\*.*?\*/|[^\r\n]*", re.DOTALL)


def read_switch(comment: str, offset: int) -> Switch | Problem | None:
    """Any words after the action are the author's reason for it."""
    if not (magic := _MAGIC.match(comment)):
        return None
    if magic[1].lower() in ACTIONS:
        return Switch(offset, magic[1].lower())
    return Problem(offset, f"'citelsp: {magic[1]}' does nothing: the magic comments are {', '.join(ACTIONS)}")


def extent(switch: Switch, source: str) -> Span:
    """What to delete to be rid of it. A blank line after it goes too, unless that parts two paragraphs."""
    comment, before = _COMMENT.match(source, switch.offset), source[: switch.offset].lstrip("\ufeff")
    end = comment.end() if comment else switch.offset
    if before and before[-1] not in "\r\n":
        return Span(switch.offset, end)
    follows_blank = not "".join(before.splitlines()[-1:]).strip()
    rest = re.compile(f"(?:{_LINE_END}){{0,{1 + follows_blank}}}").match(source, end)
    return Span(switch.offset, rest.end() if rest else end)
