"""BibTeX or biber, and with which fonts, as far as the preamble says."""

import re
from collections.abc import Sequence

from citelsp.formats.bib_reader import BibReader
from citelsp.prose.document import Outline

_OTHER_SCRIPTS = re.compile(r"fontspec|mathspec|polyglossia|unicode-math|(?:xe)?cjk.*|ctex.*|luatex.*|kotex|l?t?js.*")
_OTHER_ENCODINGS = frozenset({"t2a", "lgr", "russian", "ukrainian", "bulgarian", "greek"})
_WITH_URL = frozenset({"url", "xurl", "hyperref", "doi", "beamer", "acmart"})


def reader_of(outlines: Sequence[Outline]) -> BibReader:
    loaded = [package for found in outlines for package in (found.document_class, *found.packages) if package]
    names = {package.name.rpartition("/")[2].lower() for package in loaded}
    options = {option.strip().lower() for package in loaded for option in package.options}
    is_unicode = any(map(_OTHER_SCRIPTS.fullmatch, names)) or options & _OTHER_ENCODINGS
    reader = BibReader(letters="any" if is_unicode else "T1" if "t1" in options else "OT1")
    if any(name.startswith("biblatex") for name in names):
        return reader._replace(dialect="biblatex")
    # A class that is not in the project may load either.
    is_bibtex = "natbib" in names or any(found.bibliography_style for found in outlines)
    return reader._replace(dialect="bibtex" if is_bibtex else None, verbatim_links=bool(names & _WITH_URL))
