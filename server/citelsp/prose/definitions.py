"""What a manuscript defines for itself: macros, environments, acronyms and switches."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

_ENVIRONMENT_EDGE = re.compile(r"\\(begin|end)\s*\{([^{}]+)\}")
_IN_PATH = re.compile(r"(\\[a-zA-Z@]+)(?:\{\}|[ \t]*)")
_PATH_WRAPPER = re.compile(r"\\(?:subfix|detokenize|string|protect)\b\s*|[{}\"]|\\(?=[_ ])")
_LONGEST_PATH = 1000


class Macro(NamedTuple):
    body: str
    # A letter for each parameter, as in `Cursor.arguments`: "om" is an optional one and then a mandatory one.
    signature: str = ""
    defaults: tuple[str, ...] = ()  # of the optional parameters, in order
    weak: bool = False  # as \providecommand: any other definition wins
    delimiters: tuple[str, ...] = ()  # of a \def: the text before its first parameter, and that after each


UNDECIDED = Macro("")


class Definitions:
    r"""Immutable, and hashed once.

    A command is filed under its name with the backslash. All else has a prefix: "begin:proof", "flag:draft".
    """

    def __init__(self, entries: Iterable[tuple[str, Macro]] = ()) -> None:
        table: dict[str, Macro] = {}
        for name, macro in entries:
            known = table.get(name)
            if known is None or known.weak > macro.weak:
                table[name] = macro
            elif not macro.weak:
                # A switch that is set both ways could be either at any one place.
                table[name] = UNDECIDED if name.startswith("flag:") and known != macro else macro
        self._table = table

    @classmethod
    def merged(cls, parts: Iterable["Definitions"]) -> "Definitions":
        """Those of several files. Later ones win."""
        return cls(entry for part in parts for entry in part.items())

    def items(self) -> Iterable[tuple[str, Macro]]:
        return self._table.items()

    def get(self, name: str) -> Macro | None:
        if name.startswith("closers:"):
            return self._closers.get(name)
        return self._table.get(name)

    @cached_property
    def _closers(self) -> dict[str, Macro]:
        r"""For each environment, the names of the commands that end it, as \ee often ends an equation."""
        names: dict[str, list[str]] = {}
        for name, macro in self._table.items():
            if name.startswith("\\") and "\\end" in macro.body:
                for environment in unbalanced_environments(macro.body)[1]:
                    names.setdefault(f"closers:{environment}", []).append(name)
        return {key: Macro(" ".join(sorted(found))) for key, found in names.items()}

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self._table.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Definitions) and self._table == other._table)

    def __len__(self) -> int:
        return len(self._table)


NO_DEFINITIONS = Definitions()


def unbalanced_environments(body: str) -> tuple[list[str], list[str]]:
    """Those that a definition opens without closing, and those that it closes without opening."""
    opened: list[str] = []
    closed: list[str] = []
    for edge, name in _ENVIRONMENT_EDGE.findall(body):
        if edge == "begin":
            opened.append(name)
        elif opened and opened[-1] == name:
            opened.pop()
        else:
            closed.append(name)
    return opened, closed


def expand_path(written: str, lookup: Callable[[str], Macro | None]) -> str:
    def expanded(match: re.Match[str]) -> str:
        macro = lookup(match[1])
        return macro.body.strip()[:_LONGEST_PATH] if macro and not macro.signature else match[0]

    for _ in range(5):
        if "\\" in written and len(written) < _LONGEST_PATH:
            written = _IN_PATH.sub(expanded, written)
    return _PATH_WRAPPER.sub("", written).strip()
