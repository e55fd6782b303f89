"""Magic comments: `% citelsp: off` in LaTeX, `<!-- citelsp: off -->` in Markdown."""

import re

from citelsp.prose.document import Problem
from citelsp.prose.events import Switch

OFF, ON, IGNORE_NEXT, IGNORE_FILE = ACTIONS = ("off", "on", "ignore-next", "ignore-file")

_MAGIC = re.compile(r"[\s%!]*citelsp\s*:\s*([\w-]{1,40})", re.IGNORECASE)


def read_switch(comment: str, offset: int) -> Switch | Problem | None:
    """Any words after the action are the author's reason for it."""
    if not (magic := _MAGIC.match(comment)):
        return None
    if magic[1].lower() in ACTIONS:
        return Switch(offset, magic[1].lower())
    return Problem(offset, f"'citelsp: {magic[1]}' does nothing: the magic comments are {', '.join(ACTIONS)}")
