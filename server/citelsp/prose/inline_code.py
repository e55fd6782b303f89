"""How inline code reads in a sentence."""

import re

from citelsp.prose.paragraph import MATHS

_SIMPLE_NAME = re.compile(r"([^\W_](?:[\w.+-]{0,40}[\w+])?)(?:\(\))?")


def code_word(code: str) -> str:
    """A simple name is kept, since a package may well need a citation. Anything else is a placeholder."""
    name = _SIMPLE_NAME.fullmatch(code.strip())
    return name[1] if name else MATHS
