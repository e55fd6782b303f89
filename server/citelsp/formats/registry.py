"""Every format. All are imported at start-up, so one that needs a slow library imports it when it first reads."""

from citelsp.formats.format import Format
from citelsp.formats.latex import LATEX
from citelsp.formats.markdown import MARKDOWN
from citelsp.formats.notebook import NOTEBOOK
from citelsp.formats.typst import TYPST
from citelsp.formats.word import WORD

FORMATS: dict[str, Format] = {format.name: format for format in (LATEX, MARKDOWN, TYPST, WORD, NOTEBOOK)}
PLAIN_TEXT: Format = MARKDOWN  # what reads a text that no format recognises
BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}
PACKED = {suffix: format for suffix, format in BY_SUFFIX.items() if format.packed_limit}
BY_PART_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.part_suffixes}


def format_in_editor(language_id: str, suffix: str) -> Format | None:
    """None for a file that is no manuscript."""
    if any(suffix in format.never_prose for format in FORMATS.values()):
        return None
    by_suffix = None if suffix in PACKED else BY_SUFFIX.get(suffix)  # a notebook's JSON is not its text
    return next((format for format in FORMATS.values() if language_id in format.language_ids), by_suffix)
