"""The YAML at the top of a Markdown file."""

import re

_OPENING = re.compile(r"\s*?^---[ \t\r]*\n(?![ \t\r]*\n[ \t\r]*[^\s:]+ [^:\n]*$)".replace("^---", "---"), re.MULTILINE)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t\r]*(?:\n|\Z)", re.MULTILINE)


def front_matter_end(source: str, start: int) -> int:
    """Where the text starts, which is `start` if there is no front matter."""
    opening = _OPENING.match(source, start)
    closing = opening and _CLOSING.search(source, opening.end())
    return closing.end() if closing else start
