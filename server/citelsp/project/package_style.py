"""The citation style of a manuscript that has no citation yet, from its class and packages."""

import re
from collections.abc import Sequence

from citelsp.project.style import Style
from citelsp.prose.document import Outline

PANDOC = Style("[@]", " ")
MYST_ROLE = Style("{cite:p}", " ")

# Classes and styles that load natbib themselves, to print authors and years.
_LOADS_NATBIB = re.compile(
    r"natbib|acl.*|[en]a?acl.*|emnlp.*|coling.*|colm.*|neurips.*|nips.*|icml.*|iclr.*|tmlr|jmlr.*|aastex.*|emulateapj"
    r"|mnras|aa|jfm|copernicus|ametsoc.*|jss"
)
_SUPERSCRIPT_PACKAGES = frozenset({"achemso", "overcite", "rsc", "nature"})
_SUPERSCRIPT_OPTIONS = frozenset({"super", "superscript", "autocite=superscript"})
_BIBLATEX_SUPERSCRIPTS = frozenset({"style=nature", "style=chem-acs", "style=chem-rsc", "style=chem-angew"})


def style_from_packages(outlines: Sequence[Outline]) -> Style:
    loaded = [package for found in outlines for package in (found.document_class, *found.packages) if package]
    names = {package.name.rpartition("/")[2].lower() for package in loaded}
    options = {option.replace(" ", "") for package in loaded for option in package.options}
    if any(name.startswith("biblatex") for name in names):
        # \autocite moves past the punctuation by itself where the style wants that.
        return Style("autocite", "" if options & (_SUPERSCRIPT_OPTIONS | _BIBLATEX_SUPERSCRIPTS) else " ")
    is_revtex_with_superscripts = any(name.startswith("revtex") for name in names) and options & {"aip", "prb"}
    if names & _SUPERSCRIPT_PACKAGES or options & _SUPERSCRIPT_OPTIONS or is_revtex_with_superscripts:
        return Style("cite", "", after_punctuation=True)
    if "nonatbib" not in options and (
        any(map(_LOADS_NATBIB.fullmatch, names)) or options & {"natbibapa", "authoryear"}
    ):
        return Style("citep", "~")
    return Style("cite", "~")
