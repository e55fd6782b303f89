"""Magic comments: `% citelsp: off` in LaTeX, `<!-- citelsp: off -->` in Markdown."""

import re

from citelsp.prose.document import Problem
from citelsp.prose.events import Switch
from citelsp.prose.markdown.front_matter import front_matter_end
from citelsp.prose.sentence import Language

OFF, ON, IGNORE_NEXT, IGNORE_FILE = ACTIONS = ("off", "on", "ignore-next", "ignore-file")

_MAGIC = re.compile(r"[\s%!]*citelsp\s*:\s*([\w-]{1,40})", re.IGNORECASE)
_MAGIC_LINES = re.compile(r"(?:%\s*[!&][^\n]*\n)*")


def read_switch(comment: str, offset: int) -> Switch | Problem | None:
    """Any words after the action are the author's reason for it."""
    if not (magic := _MAGIC.match(comment)):
        return None
    if magic[1].lower() in ACTIONS:
        return Switch(offset, magic[1].lower())
    return Problem(offset, f"'citelsp: {magic[1]}' does nothing: the magic comments are {', '.join(ACTIONS)}")


def switch_off_file(source: str, language: Language) -> tuple[int, str]:
    """Where to insert what, so that none of the file is checked. What must come first in a file stays first."""
    start = int(source.startswith("\ufeff"))
    newline = "\r\n" if "\r\n" in source else "\n"
    if language == "latex":
        leading = _MAGIC_LINES.match(source, start)
        return leading.end() if leading else start, f"% citelsp: {IGNORE_FILE}{newline}"
    end = front_matter_end(source, start)
    before = "" if end == start else newline if source[end - 1] == "\n" else newline * 2
    return end, f"{before}<!-- citelsp: {IGNORE_FILE} -->{newline}{newline}"
