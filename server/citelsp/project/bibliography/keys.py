"""Which keys a manuscript can hold, and under which names it cites an entry."""

import re
from collections.abc import Iterable
from dataclasses import replace

from citelsp.reference import Reference

_IN_LATEX = re.compile(r"[^\s,{}%#\\~$^\"]+")
_IN_MYST_ROLE = re.compile(r"[^\s,;{}`]+")
# Pandoc ends a bare key at any punctuation that is not followed by a letter or digit.
_BARE_IN_PANDOC = re.compile(r"\w+(?:(?:[:.#$%&\-+?<>~/]|://)\w+)*")
_BRACED_IN_PANDOC = re.compile(r"[^\s{}]+")
_MANUBOT_ALIAS = re.compile(r"^\[@([^\s\]]+)\]: +(\S+)[ \t\r]*$", re.MULTILINE)


def written_key(key: str, command: str) -> str | None:
    """The key as it goes into a citation, quoted if need be, or None if the syntax cannot hold it.

    `command` is as in `Citation.command`: "citep", "[@]", "@" or "{cite:p}".
    """
    if not key.isprintable():
        return None
    if "@" not in command:
        return key if (_IN_MYST_ROLE if command.startswith("{") else _IN_LATEX).fullmatch(key) else None
    if _BARE_IN_PANDOC.fullmatch(key):
        return key
    return f"{{{key}}}" if _BRACED_IN_PANDOC.fullmatch(key) else None


def aliases_in(markdown: str) -> dict[str, str]:
    """Manubot's definitions such as `[@tag:name]: doi:10.1/x`, from the identifier to its alias."""
    return {target: alias for alias, target in _MANUBOT_ALIAS.findall(markdown)} if "]: " in markdown else {}


def with_aliases(references: Iterable[Reference], aliases: dict[str, str]) -> tuple[Reference, ...]:
    """Entries take the names by which the manuscript cites them. DOIs ignore case."""
    folded = {target.lower(): alias for target, alias in aliases.items()}
    return tuple(
        replace(reference, key=alias) if (alias := folded.get(reference.key.lower())) else reference
        for reference in references
    )
