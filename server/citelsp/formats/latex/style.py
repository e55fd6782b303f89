r"""Writing \cite and its kin, and choosing one from the class and packages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from citelsp.formats.latex.source import Cursor, Source
from citelsp.formats.style import SETTING_START, Filling, Style, reminder_span
from citelsp.prose.document import Outline
from citelsp.prose.placement import Placement
from citelsp.prose.sentence import Citation, Kind, Sentence

_SETTING = re.compile(
    SETTING_START
    + r"(?P<opening>\(|\\footnote\{|)\\?(?P<command>[A-Za-z]*[Cc]ite[A-Za-z]*)(?:\{\})?(?P<closing>\)|\.?\}|)"
)
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_FOOTNOTE = "\\footnote{"
_CLOSINGS = {"": ("",), "(": (")",), _FOOTNOTE: ("}", ".}")}
_OPENING = re.compile(r"(?:(\()|\\footnote\{\s*(?:(?:See|Cf\.|Vgl\.)[\s~]+)?)\Z")
_MORE_CITATIONS = r"(?:[,;\s]*(?:and\s)?\\\w*cite\w*(?:\[[^\[\]]*\])*\{[^{}]*\})*"
_CLOSING = re.compile(rf"{_MORE_CITATIONS}(\)|\.?\s*\}})")
# TeX takes these for syntax, and BibTeX ends a key at a comma or a space.
_KEY = re.compile(r"(?!.*\^\^)[^\s,{}%#\\~]+")
_EMPTY_BRACES = re.compile(r"\{(\s*)\}")
# Classes and styles that load natbib themselves, to print authors and years.
_LOADS_NATBIB = re.compile(
    r"natbib|acl.*|[en]a?acl.*|emnlp.*|coling.*|colm.*|neurips.*|nips.*|icml.*|iclr.*|tmlr|jmlr.*|aastex.*|emulateapj"
    r"|mnras|aa|jfm|copernicus|ametsoc.*|jss"
)
_WITHOUT_AUTHORS = frozenset("plain unsrt abbrv alpha acm siam ieeetr IEEEtran splncs04 naturemag vancouver".split())
_SUPERSCRIPT_PACKAGES = frozenset({"achemso", "overcite", "rsc", "nature"})
_SUPERSCRIPT_OPTIONS = frozenset({"super", "superscript"})
_BIBLATEX_SUPERSCRIPTS = re.compile(r"autocite=superscript|(?:cite)?style=(?:nature|chem-(?:acs|rsc|angew))")
_BIBLATEX_NOTES = re.compile(r"autocite=footnote|(?:cite)?style=(?:ext-)?(?:verbose|authortitle|oxnotes|oscola|mhra).*")


@dataclass(frozen=True)
class LatexStyle(Style):
    biblatex: bool | None = None  # whether it is loaded; None without a preamble to tell
    autocite_in_notes: bool = False
    knows_authors: bool = field(default=True, compare=False)  # else natbib's \citet prints "(author?)"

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
        space = "~" if setting == match["command"] else match["space"]
        style = cls(match["command"], space, bool(match["stop"]), (match["opening"], match["closing"]))
        return style if match["closing"] in _CLOSINGS[match["opening"]] else None

    @classmethod
    def wrapping_of(cls, source: str, start: int, end: int) -> tuple[int, tuple[str, str]]:
        closing = _CLOSING.match(source, end)
        opening = closing and _OPENING.search(source, max(0, start - 24), start)
        if not (opening and closing) or bool(opening[1]) != (closing[1] == ")"):
            return start, ("", "")
        return opening.start(), (opening[1] or _FOOTNOTE, "".join(closing[1].split()))

    def given(self, usual: Style, only_narrative: bool) -> Style:
        assert isinstance(usual, LatexStyle)
        if only_narrative and self.command == "autocite" and usual.biblatex is False:
            return usual  # REVTeX has a \textcite too
        known = replace(self, biblatex=usual.biblatex, autocite_in_notes=usual.autocite_in_notes)
        return replace(known, knows_authors=usual.knows_authors)

    def placed(self, source: str, sentence: Sentence, placement: Placement) -> tuple[int, Style]:
        style, wording = self._without_a_note(sentence.wording.kind), sentence.wording
        offset = placement.after_punctuation if style.after_punctuation else placement.insert_at
        for group in wording.groups:
            if group.kind == "fragile" and group.start < offset - sentence.base < group.end:
                return offset, style._within_fragile(source, sentence.base + group.start, offset)
        return offset, style

    def _within_fragile(self, source: str, start: int, offset: int) -> "LatexStyle":
        """Such markup is closed for the citation and opened again. Where that cannot be done, a box shields it."""
        command, whole = _COMMAND.match(source, start), Cursor(Source(source), start, len(source))
        whole.position = command.end() if command else start
        if command and (text := whole.arguments("oG")[-1]) and not source.startswith("{", whole.position):
            passed = re.sub(r"\\.|%.*", "", source[text.position : offset])
            if offset <= text.end and passed.count("{") == passed.count("}"):
                closing = self.wrapping[1] + source[start : text.position]
                return replace(self, space="}" + self.space, wrapping=(self.wrapping[0], closing))
        style = self._without_a_note("caption")  # a box would swallow the note
        return replace(style, wrapping=(f"\\mbox{{{style.wrapping[0]}", f"{style.wrapping[1]}}}"))

    def _without_a_note(self, kind: Kind) -> "LatexStyle":
        """A footnote in a caption does not compile or is lost, and so is one within a footnote."""
        is_smart = self.command == "smartcite" or (self.command == "autocite" and self.autocite_in_notes)
        in_note = self.wrapping[0] == _FOOTNOTE or self.command.startswith(("foot", "side"))
        if not ((in_note and kind in ("caption", "footnote")) or (is_smart and kind == "caption")):
            return self
        return LatexStyle("parencite", " ") if self.biblatex else LatexStyle("cite", "~")

    def holds(self, key: str) -> bool:
        return key.isprintable() and bool(_KEY.fullmatch(key))

    def citation(self, keys: Sequence[str] = ()) -> str:
        return f"{self.space}{self.wrapping[0]}\\{self.command}{{{self.written(keys)}}}{self.wrapping[1]}"

    def annotated(self, keys: Sequence[str], before: str, after: str) -> str | None:
        if before and not (self.biblatex or self.command == "citep"):
            return None  # LaTeX's own \cite takes one note
        notes = f"[{before}][{after}]" if before else f"[{after}]"
        return self.citation(keys).replace(f"\\{self.command}{{", f"\\{self.command}{notes}{{", 1)

    def narrative(self, keys: Sequence[str], after: str = "") -> str | None:
        is_biblatex = self.biblatex or self.command in ("autocite", "parencite")
        command = "textcite" if is_biblatex else "citet" if self.command == "citep" and self.knows_authors else None
        return command and f"\\{command}{f'[{after}]' if after else ''}{{{self.written(keys)}}}"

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
    """An option counts for the package that it is given to; those of the class count for all."""
    classes = [found.document_class for found in outlines if found.document_class]
    shared = {option.replace(" ", "") for named in classes for option in named.options}
    options: dict[str, set[str]] = {}
    for package in (*classes, *(package for found in outlines for package in found.packages)):
        name = package.name.rpartition("/")[2].lower()
        options.setdefault(name, set(shared)).update(option.replace(" ", "") for option in package.options)

    def of(names: str) -> set[str]:
        return {option for name, given in options.items() if re.fullmatch(names, name) for option in given}

    # A class may be able to load either, and \bibliographystyle is an error with biblatex.
    if any(name.startswith("biblatex") for name in options) and not any(found.bibliography_style for found in outlines):
        given = of("biblatex.*")
        in_notes = any(map(_BIBLATEX_NOTES.fullmatch, given)) or (
            "biblatex-chicago" in options and "authordate" not in given
        )
        in_notes = in_notes and not given & {"autocite=inline", "autocite=plain"}
        # \autocite moves past the punctuation by itself where the style wants that.
        space = "" if any(map(_BIBLATEX_SUPERSCRIPTS.fullmatch, given)) else " "
        return LatexStyle("autocite", space, biblatex=True, autocite_in_notes=in_notes)
    biblatex = False if classes else None
    asks_for_superscripts = (shared | of("natbib|cite")) & _SUPERSCRIPT_OPTIONS or of("revtex.*") & {"aip", "prb"}
    if asks_for_superscripts or options.keys() & _SUPERSCRIPT_PACKAGES:
        return LatexStyle("cite", "", after_punctuation=True, biblatex=biblatex)
    has_natbib = any(_LOADS_NATBIB.fullmatch(name) and "nonatbib" not in given for name, given in options.items())
    has_natbib = has_natbib or "natbibapa" in of("apacite") or "authoryear" in shared
    knows_authors = not any(found.bibliography_style in _WITHOUT_AUTHORS for found in outlines)
    return LatexStyle("citep" if has_natbib else "cite", "~", biblatex=biblatex, knows_authors=knows_authors)
