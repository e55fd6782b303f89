"""What will typeset a manuscript's bibliography, and so what a new entry may hold."""

from typing import Literal, NamedTuple


class BibReader(NamedTuple):
    """The defaults are for a bibliography whose manuscript is not known."""

    markup: Literal["tex", "pandoc", "none"] = "tex"  # pandoc knows \textit, and needs no command for a letter
    dialect: Literal["bibtex", "biblatex"] | None = None  # None: as the file's other entries
    letters: Literal["OT1", "T1", "any"] = "any"  # the font encoding; pdfLaTeX stops at a letter outside it
    verbatim_links: bool = True  # else a style prints a DOI or URL as text, and stops at its underscore
    hayagriva: bool = False  # what an empty YAML file is meant to be
