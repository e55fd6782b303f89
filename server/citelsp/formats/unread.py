"""Manuscripts in formats that are not read. Each is told what to do instead; none is guessed at."""

import re
import shlex
from pathlib import Path

_BY_PANDOC = (".odt", ".rtf", ".rst", ".org", ".adoc", ".asciidoc", ".textile")
_ADVICE = {
    **dict.fromkeys((".doc", ".docm", ".pages", ".fodt", ".wpd"), "save it as .docx and check that"),
    ".gdoc": "download it as .docx and check that",
    ".lyx": "export it as LaTeX and check that",
    ".pdf": "check the file that it was made from, or open it in Word and save it as .docx",
}
UNREAD_SUFFIXES = frozenset({*_BY_PANDOC, *_ADVICE})
_NAMED_LIKE_A_MANUSCRIPT = re.compile(
    r"paper|manuscript|thesis|dissertation|draft|chapter|article|^main", re.IGNORECASE
)


def advice_for(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix in (*_BY_PANDOC, ".html", ".htm", ".epub"):
        return f"convert it with `pandoc {shlex.quote(path.name)} -o {shlex.quote(path.stem + '.md')}` and check that"
    return _ADVICE.get(
        suffix, "citelsp reads .tex, .md, .qmd, .Rmd, .typ, .docx, .ipynb and .txt, or what pandoc makes of it"
    )


def may_be_manuscript(path: Path, has_source: bool) -> bool:
    """Most PDFs in a project are its output, its figures or other people's work."""
    return path.suffix.lower() != ".pdf" or (not has_source and bool(_NAMED_LIKE_A_MANUSCRIPT.search(path.stem)))
