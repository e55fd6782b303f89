r"""Writing \cite and its kin, and choosing one from the class and packages."""

import re
from collections.abc import Sequence

from citelsp.formats.style import SETTING_START, Filling, Style, reminder_span
from citelsp.prose.document import Outline
from citelsp.prose.sentence import Citation

_SETTING = re.compile(SETTING_START + r"\\?(?P<command>[A-Za-z]*[Cc]ite[A-Za-z]*)(?:\{\})?")
# TeX takes these for syntax, and BibTeX ends a key at a comma or a space.
_KEY = re.compile(r"(?!.*\^\^)[^\s,{}%#\\~]+")
_EMPTY_BRACES = re.compile(r"\{(\s*)\}")
# Classes and styles that load natbib themselves, to print authors and years.
_LOADS_NATBIB = re.compile(
    r"natbib|acl.*|[en]a?acl.*|emnlp.*|coling.*|colm.*|neurips.*|nips.*|icml.*|iclr.*|tmlr|jmlr.*|aastex.*|emulateapj"
    r"|mnras|aa|jfm|copernicus|ametsoc.*|jss"
)
_SUPERSCRIPT_PACKAGES = frozenset({"achemso", "overcite", "rsc", "nature"})
_SUPERSCRIPT_OPTIONS = frozenset({"super", "superscript", "autocite=superscript"})
_BIBLATEX_SUPERSCRIPTS = frozenset({"style=nature", "style=chem-acs", "style=chem-rsc", "style=chem-angew"})


class LatexStyle(Style):
    spaces = ("~", " ", "\\,", "\\ ")
    asides = (
        *("cite", "citep", "parencite", "autocite", "footcite"),
        *("smartcite", "supercite", "footfullcite", "upcite", "sidecite"),
    )
    aside_for = dict.fromkeys(("citet", "citealt", "citealp"), "citep") | {"textcite": "autocite"}

    @classmethod
    def from_setting(cls, setting: str) -> Style | None:
        if not (match := _SETTING.fullmatch(setting)) or match["command"] == "nocite":
            return None
        return cls(match["command"], "~" if setting == match["command"] else match["space"], bool(match["stop"]))

    def holds(self, key: str) -> bool:
        return key.isprintable() and bool(_KEY.fullmatch(key))

    def citation(self, keys: Sequence[str] = ()) -> str:
        return f"{self.space}\\{self.command}{{{self.written(keys)}}}"

    def fill(self, source: str, citation: Citation, keys: Sequence[str]) -> Filling:
        # Where a macro wraps the citation, `keys_span` is the whole of that macro.
        is_wrapped = citation.keys_span.start == citation.start and not any(citation.keys)
        braces = _EMPTY_BRACES.search(source, *citation.keys_span) if is_wrapped else None
        start, end = reminder_span(source, citation) or (braces.span(1) if braces else citation.keys_span)
        if source[citation.start : start].rstrip().endswith(("{", ",")):
            return Filling(start, end, text := self.written(keys), len(text))
        # The author's own macro holds the reminder, or the braces are not typed yet.
        return Filling(citation.start, citation.end, text := self.citation(keys), len(text) - 1)


def style_from_packages(outlines: Sequence[Outline]) -> Style:
    loaded = [package for found in outlines for package in (found.document_class, *found.packages) if package]
    names = {package.name.rpartition("/")[2].lower() for package in loaded}
    options = {option.replace(" ", "") for package in loaded for option in package.options}
    if any(name.startswith("biblatex") for name in names):
        # \autocite moves past the punctuation by itself where the style wants that.
        return LatexStyle("autocite", "" if options & (_SUPERSCRIPT_OPTIONS | _BIBLATEX_SUPERSCRIPTS) else " ")
    is_revtex_with_superscripts = any(name.startswith("revtex") for name in names) and options & {"aip", "prb"}
    if names & _SUPERSCRIPT_PACKAGES or options & _SUPERSCRIPT_OPTIONS or is_revtex_with_superscripts:
        return LatexStyle("cite", "", after_punctuation=True)
    if "nonatbib" not in options and (
        any(map(_LOADS_NATBIB.fullmatch, names)) or options & {"natbibapa", "authoryear"}
    ):
        return LatexStyle("citep", "~")
    return LatexStyle("cite", "~")
