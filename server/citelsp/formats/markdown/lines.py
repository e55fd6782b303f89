"""What is known by the start of its line: fences, directives, divs, chunks, comments, labels and Pandoc's tables."""

import re
from functools import lru_cache

from citelsp.formats.latex import chunks
from citelsp.formats.latex.commands import read_fragment
from citelsp.formats.latex.source import Cursor
from citelsp.formats.latex.words import reference_word
from citelsp.formats.markdown import annotations, citations
from citelsp.formats.markdown.front_matter import front_matter_end
from citelsp.formats.markdown.masking import Masking
from citelsp.prose.assembly import ALIAS
from citelsp.prose.blocks import BLANK_LINE
from citelsp.prose.definitions import Macro
from citelsp.prose.document import BibliographyFile, Include
from citelsp.prose.events import Defined, Edge
from citelsp.prose.switches import read_switch

_MOST_FENCES_SHOWN = 5  # as text, within another
_MARGIN = r"[ \t>]*+"
_LINE = re.compile(
    rf"{_MARGIN}(?:(?:(?:[-*+]|\d{{1,9}}[.)]) +)?(?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+(?![^\n]*~)|:{{3,}})"
    r"|(?P<comment>%)"
    r"|(?P<label>\([^\s()]+\)=[ \t]*$)"
    r"|(?P<part>\+\+\+(?=\s|$))"
    r"|(?P<alias>\[@[^\s\]]+\]:[ \t]+\S+[ \t]*$)"
    r"|(?P<table>\+[-=:]{2,}+[-=:+]*+[ \t]*$|-{3,}+(?:[ \t]+-{2,}+)+[ \t]*$)"
    r"|(?P<rule>-{3,}[ \t]*$)"
    r"|(?P<caption>(?:[Tt]able)?:[ \t]+(?=\S))"
    r"|(?P<fancy>\(@[\w-]*\) +|(?:\(?(?:[a-z#]|[ivx]{2,4}|\d{1,2})\)|(?:[a-z#]|[ivx]{2,4})\.|[A-Z][.)] ) +(?=\S))"
    r"|(?P<item>(?:[-*+~]|\d{1,9}[.)]|\[\^[^\s\]]+\]:)(?=\s))"
    r"|(?P<alert>\[![A-Za-z]+\][^\n]*|\[(?:TOC|\[_?TOC_?\])\]))",
    re.MULTILINE,
)
# The chunks in which bookdown has prose. Unlike directives, they take options within their braces.
_BOOKDOWN = """theorem lemma corollary proposition conjecture definition example exercise hypothesis proof remark
    solution block block2 asis""".split()
_DIRECTIVE = re.compile(rf"[ \t]*\{{(?=(?:{'|'.join(_BOOKDOWN)})[ ,]|[a-zA-Z][\w:-]*\}})([\w:-]+)(?:[ ,].*)?\}}[ \t]*")
_OPTIONS = re.compile(
    r"\n[ \t]*---[ \t]*(?:\n(?![ \t]*---).+){0,50}\n[ \t]*---[ \t]*|(?:\n[ \t]*:[\w-]+:.*(?:\n {4,}\w.*)*)*"
)
_NAMED = re.compile(r"^[ \t]*:?(?:label|name):[ \t]*(\S+)", re.MULTILINE)
_CHUNK = re.compile(r" ?\{[a-zA-Z]")
_DIV_NAME = re.compile(r"(?:^|[\s{])[.#]?([a-zA-Z][\w-]*+)(?!=)")
_NEVER_SHOWN = re.compile(r"(?:\{ ?\.)?(?:content-hidden|hidden|comment)(?: ?\})?")
_DIVS = re.compile(r"^[ \t]*:{3,}+(?:[ \t]*$(?P<close>)|(?P<open>))", re.MULTILINE)
_QUOTED = re.compile(r'"[^"]*"')
_PART = re.compile(r'"part"\s*:\s*"([^"]+)"')
_TABLE_END = re.compile(r"^[ \t]*-{3,}[ \t-]*$(?=\n[ \t]*\n|\n?\Z|\n(?:Table)?:)|^#", re.MULTILINE)
_CAPTION = re.compile(r"\n(?:Table)?: ")
_COLUMNS = re.compile(r"(?:\n.+){1,4}?\n[ \t]*-{3,}+(?:[ \t]+-{2,}+)+[ \t]*\n")


# The words after these on the opening line are prose; after other directives they are a title or a path.
_ADMONITIONS = frozenset("note warning tip hint important caution danger error attention seealso".split())
_PROSE = _ADMONITIONS | frozenset(
    """admonition figure table margin sidebar aside dropdown card grid topic epigraph blockquote div container only
    abstract toggle glossary subfigure""".split()
    + _BOOKDOWN
)
_NOT_PROSE = frozenset(
    """code code-block code-cell sourcecode literalinclude raw raw-cell eval-rst math mermaid graphviz tikz list-table
    csv-table bibliography footbibliography toctree tableofcontents contents image iframe embed index include comment
    todo jupyter-execute prf:algorithm parsed-literal""".split()
)


def scan_line(scan: Masking, start: int) -> int:
    """Returns where to go on reading."""
    if start in scan.closers:
        _edge(scan, start, (), opens=False)
        return scan.blank(start, scan.closers[start])
    if not (match := _LINE.match(scan.text, start)):
        return start
    kind, end = match.lastgroup or "", scan.line_end(start)
    first, offset = match.start(kind), start - scan.start
    if kind == "fence":
        return _fence(scan, match, end)
    if kind == "comment":
        return _comment(scan, first, end)
    if kind == "label":
        scan.out.events.append(Defined(offset, f"label:{match[kind].strip()[1:-2]}", Macro("")))
    elif kind == "part":
        scan.out.events.append(Edge(offset, ("+++",), False))
        if part := _PART.search(scan.text, start, end):
            scan.out.events.append(Edge(offset, ("+++", part[1].replace("_", " ")), True))
    elif kind == "alias":
        name, target = match[kind][2:].split("]:", 1)
        scan.out.events.append(Defined(offset, ALIAS + name, Macro(target.strip())))
    elif kind in ("table", "rule"):
        return _table_or_rule(scan, start, end, kind == "table")
    elif kind != "alert":
        return _marker(scan, match, kind)
    return scan.blank(first, end)


def _comment(scan: Masking, start: int, end: int) -> int:
    if scan.text[max(scan.start, start - 3) : start].strip()[-1:].isdigit():
        return start  # a per cent sign, wrapped away from its number
    if annotations.comment_end(scan, start):
        return start
    if switch := read_switch(scan.text[start:end], start - scan.start):
        scan.out.events.append(switch)
    scan.remark(start, start + len(comment := scan.text[start:end].rstrip()), comment)
    return scan.blank(start, end) if start == scan.start else scan.insert(start, end)


def _marker(scan: Masking, match: re.Match[str], kind: str) -> int:
    """Pandoc's lists and definitions are shown to pyromark as bullets."""
    (start, end), marker = match.span(kind), match[kind]
    begins_block = not scan.text[scan.start : min(start, scan.start + 200)].strip()
    if kind == "caption" and ((begins_block and marker == ": ") or len(marker.strip()) > 1):
        scan.captions.append((start - scan.start, scan.paragraph_end(start) - scan.start))
    elif kind == "fancy" and not (
        begins_block or scan.in_list or scan.text.endswith(":", 0, max(0, match.start() - 1))
    ):
        return match.start()
    scan.in_list = True
    if marker.startswith("(@"):
        scan.out.events.append(Defined(start - scan.start, f"label:{marker.strip()[2:-1]}", Macro("1")))
    if kind != "item" or marker[0] == "~":
        scan.overwrite(start, "-".ljust(min(len(marker), 4)))
        scan.insert(min(end, start + 4), end)
    return end


def _table_or_rule(scan: Masking, start: int, end: int, is_table: bool) -> int:
    text, first = scan.text, start
    at_top = not text[scan.start : min(start, scan.start + 200)].strip()
    ends_here = bool(BLANK_LINE.match(text, end))
    if not is_table and at_top and not ends_here and _COLUMNS.match(text, end) is None:
        last = front_matter_end(text, start)  # Pandoc allows more of it anywhere
        if last > start:
            scan.file.looked_at(None if last == len(text) else last + 1000)
            return scan.blank(start, len(text[start:last].rstrip()) + start)
    if (ends_here and at_top) or not (is_table or (at_top and _COLUMNS.match(text, end))):
        return start
    last = scan.paragraph_end(start)
    is_grid = "+" in text[start:end]
    if not is_grid and not at_top:  # under the headings of a simple table
        first = text.rfind("\n", scan.start, start - 1) + 1 or scan.start
    elif not is_grid and (closing := scan.search(_TABLE_END, end + 1)) and closing[0] != "#":
        last = closing.end()
    caption = _CAPTION.search(text, end, last)
    last = caption.start() if caption else last
    citations.note_citations(scan, start, last)
    return scan.blank(first, last)


@lru_cache(maxsize=64)
def _fences(fence: str) -> re.Pattern[str]:
    """The line that closes this fence, or one that opens another just like it."""
    mark, count = re.escape(fence[0]), len(fence)
    return re.compile(
        rf"\n{_MARGIN}(?:{mark}{{{count},}}+[ \t]*$|{mark}{{{count}}}(?P<opens> ?[{{\w][^\n`]*$))", re.MULTILINE
    )


def _closing_line(scan: Masking, fence: str, position: int) -> re.Match[str] | None:
    """None for a fence left open, which shows when the next one is opened in a later paragraph."""
    paragraph_end = scan.paragraph_end(position)
    for _ in range(_MOST_FENCES_SHOWN):
        line = scan.search(_fences(fence), position)
        if line is None or not line["opens"]:
            return line
        if line.start() >= paragraph_end:
            break
        position = line.end()
    return None


def opens_prose(fence: str, info: str) -> bool:
    """A directive that is not known holds prose between colons; between backticks it may be a chunk's language."""
    directive = _DIRECTIVE.match(info)
    name = directive[1].lower() if directive else ""
    return name not in _NOT_PROSE and (fence[0] == ":" or name in _PROSE or ":" in name or "-" in name)


def _fence(scan: Masking, match: re.Match[str], end: int) -> int:
    text, fence, start = scan.text, match["fence"], match.start("fence")
    directive = _DIRECTIVE.match(text, match.end(), end)
    name, colons = directive[1].lower() if directive else "", fence[0] == ":"
    if colons and not directive:
        info = _QUOTED.sub("", text[match.end() : end]).strip(": \t")
        if _NEVER_SHOWN.fullmatch(info) and (closer := scan.file.partner(_DIVS, start, end)):
            return scan.blank(start, closer[1])
        _edge(scan, start, tuple(_DIV_NAME.findall(info)), opens=bool(info))
        return scan.blank(start, end)
    is_prose = opens_prose(fence, text[match.end() : end])
    closing = None if is_prose and colons and "figure" not in name else _closing_line(scan, fence, end)
    last = closing.end() if closing else scan.paragraph_end(end)
    options = _OPTIONS.match(text, end, closing.start() if closing else last) if directive else None
    body = options.end() if options else end
    for label in _NAMED.findall(text, end, body):
        scan.out.events.append(Defined(start - scan.start, f"label:{label}", Macro(f"{reference_word(name)} 1")))
    if directive and is_prose:
        return _prose_directive(scan, start, directive, body, closing)
    offset = start - scan.start
    if directive and name == "include" and not re.search(":(?:literal|code|lang(?:uage)?):", text[end:body]):
        path = text[directive.end() : end].strip()
        if re.search(r"(?i)\.(?:\w*md|markdown|myst|txt|tex)$|^[^.]+$", path):
            scan.out.events.append(Include(offset, "myst", path))
    elif name == "math":
        return scan.display(start, last, text[body : closing.start() if closing else last])
    elif directive and name in ("list-table", "csv-table"):
        citations.note_citations(scan, end, last)
        if directive.end() < end < last:
            return scan.all_but_captions(start, last, [(directive.end(), end)])
    elif directive and name == "bibliography":
        scan.out.events += [BibliographyFile(offset, path) for path in text[directive.end() : end].split()]
    elif closing and text[match.end() : end].strip() in ("{=latex}", "{=tex}"):
        with scan.out.raw(offset, last - scan.start), scan.out.capture():
            read_fragment(Cursor(scan.file, end, closing.start()), scan.out)
    elif _CHUNK.match(text, match.end()):
        scan.out.events += chunks.children(text[start:last], offset)
        if captions := list(chunks.captions(text, start, closing.start() if closing else start)):
            return scan.all_but_captions(start, last, captions)
    return scan.blank(start, last)


def _prose_directive(
    scan: Masking, start: int, directive: re.Match[str], body: int, closing: re.Match[str] | None
) -> int:
    name, end = directive[1].lower(), scan.line_end(start)
    _edge(scan, start, (name.rpartition(":")[2],), opens=True)
    if closing:
        scan.closers[closing.start() + 1] = closing.end()
        scan.held_until = max(scan.held_until, closing.end())
        if "figure" in name:
            scan.captions.append((start - scan.start, closing.end() - scan.start))
    if name in _ADMONITIONS or name == "table":
        if name == "table":
            scan.captions.append((start - scan.start, end - scan.start))
        scan.skips[end] = body
        if directive.end() < end:
            scan.insert(end, body)
            return scan.insert(start, directive.end())
    return scan.blank(start, body)


def _edge(scan: Masking, start: int, names: tuple[str, ...], opens: bool) -> None:
    scan.out.events.append(Edge(start - scan.start, ("", *names), opens))
