"""Other languages within Markdown's running text: HTML, addresses, templates, shortcodes and attributes."""

import re
from functools import lru_cache, partial

from citelsp.formats.latex.maths import numbers_in
from citelsp.formats.markdown import citations
from citelsp.formats.markdown.masking import Masking
from citelsp.prose.blocks import BLANK_LINE
from citelsp.prose.definitions import Macro
from citelsp.prose.document import Include
from citelsp.prose.events import Defined
from citelsp.prose.paragraph import MATHS, code_word
from citelsp.prose.switches import read_switch

_R_PACKAGE = re.compile(r"\{([a-zA-Z][\w.]*)\}(?!`)")
_URL = re.compile(r"<(?:[a-z][\w+.-]+:|[\w.+-]+@)[^\s<>]*>|(?:[^\s<>()\[\]`*]++|\([^\s()]*+\))++")
_AUTOLINK = re.compile(r"<(?:[a-z][\w+.-]+:|[\w.+-]+@)[^\s<>]*>")
DOI = re.compile(r"[(<]*(?:doi:|https?://(?:dx\.)?doi\.org/)")
_SETTING = r"""(?:[#.][\w:.-]+|[\w:-]+=(?:"[^"]{0,1000}"|'[^'\n]*'|[^\s{}"']*)|-)"""
ATTRIBUTES = re.compile(rf"\{{:?\s*+(?:{_SETTING}\s*+)++\}}")
_IDENTIFIER = re.compile(r"[{\s]#([\w:.-]+)")
_SHORTCODE = re.compile(r"\{\{\{?[<%][ \t]*(/?[\w-]*)[ \t]*([^\n]{0,500}?)[ \t]*[>%]\}\}\}?")
_VARIABLE = re.compile(r"\{\{([^{}\n]{0,200})\}\}")
_EDITORIAL = re.compile(r"\{%[^\n]{0,500}?%\}")
_SCRIPT = re.compile(r"\^[^\s^\[\]]{1,30}\^|(?<!~)~[^\s~]{1,30}~(?!~)")
_SUPERSCRIPT = re.compile(r"\^((?:\\ |[^\s^]){1,300}+)\^|<sup>((?:[^<>\n]|</?a\b[^<>\n]*+>){1,300}+)</sup>")
_LINK = re.compile(r"\[(\[?[\d,–-]+\]?)\]\([^()]*\)|</?a\b[^<>]*>")  # from a number to its entry
_CAPTION = re.compile(r"<caption\b[^<>]*>\s*((?:(?!</caption>|\n[ \t]*\n).){1,5000}?)\s*</caption>", re.DOTALL)
_TAG = re.compile(r"""<(/?)([a-zA-Z][a-zA-Z\d-]*+)(?:\s++[\w:-]++(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))?)*+\s*+/?>""")
_OPAQUE_TAGS = re.compile(r"table|script|style|pre|svg|math|code|kbd|h[1-6]|head|video|iframe|summary|del|s|strike")
_SEALED_TAGS = ("sub", "sup", "a", "abbr", "tt", "var", "samp")
_BLOCK_TAGS = re.compile(r"p|div|li|[uod]l|d[td]|hr|blockquote|figure|figcaption|section|details|center|aside|t[rdh]")
_COMMENTS = {"<!--": re.compile("-->|<!--"), "{##": re.compile(r"##\}|\{##")}


def url(scan: Masking, start: int) -> int | None:
    if not (match := _URL.match(scan.text, start)):
        return None
    end = start + len(match[0].rstrip(".,;:!?'\"”’_"))

    def write(first: int, last: int) -> None:
        scan.out.symbol("URL", first, last)
        if DOI.match(match[0]):
            scan.out.footnote(first, last, cited=True)

    return scan.insert(start, end, write)


def angle_bracket(scan: Masking, start: int) -> int | None:
    text = scan.text
    if text.startswith("<!--", start):
        return _comment(scan, start, "<!--")
    if _AUTOLINK.match(text, start):
        return url(scan, start)
    if end := _superscript(scan, start):
        return end
    tag = _TAG.match(text, start)
    if not tag or BLANK_LINE.search(tag[0]) or (" " in tag[0].rstrip(" />") and "=" not in tag[0] and len(tag[2]) < 3):
        return scan.overwrite(start, "=")  # so that pyromark sees no HTML of its own
    name = tag[2].lower()
    if "data-cite=" in tag[0] and (closer := scan.file.partner(_element(name), *tag.span())):  # as nbconvert cites
        return scan.insert(start, closer[1], lambda first, last: scan.out.footnote(first, last, cited=True))
    if not tag[1] and _OPAQUE_TAGS.fullmatch(name) and (closer := scan.file.partner(_element(name), *tag.span())):
        if name in ("code", "kbd", "math"):
            return scan.word(start, closer[1], code_word(text[tag.end() : closer[0]]))
        if name in ("del", "s", "strike"):
            return scan.insert(start, closer[1])
        if name == "table":
            caption = _CAPTION.search(text, start, closer[0])
            citations.note_citations(scan, caption.end() if caption else start, closer[0])
            return scan.all_but_captions(start, closer[1], [caption.span(1)] if caption else [])
        return scan.insert(start, closer[1], lambda *_: scan.out.end_paragraph())
    if _BLOCK_TAGS.fullmatch(name):
        return scan.insert(*tag.span(), lambda *_: scan.out.end_paragraph())
    if tag[1] and name in scan.tags:
        return scan.close(scan.tags.pop(name), *tag.span(), "sealed" if name in _SEALED_TAGS else "style")
    scan.tags[name] = start
    return scan.insert(*tag.span(), (lambda first, last: scan.out.atom(" ", first, last)) if name == "br" else None)


@lru_cache(maxsize=32)
def _element(name: str) -> re.Pattern[str]:
    return re.compile(rf"<{name}\b(?P<open>)|</{name}>(?P<close>)", re.IGNORECASE)


def _comment(scan: Masking, start: int, opener: str) -> int:
    position, paragraph_end = start + len(opener), None
    while (edge := scan.search(_COMMENTS[opener], position)) and edge[0] == opener:
        paragraph_end = paragraph_end or scan.paragraph_end(start)
        if edge.start() > paragraph_end:
            edge = None  # this one was left open
            break
        position = edge.end()
    end = edge.end() if edge else scan.paragraph_end(start)
    if switch := read_switch(scan.text[start + len(opener) : end].removesuffix("-->").lstrip("-"), start - scan.start):
        scan.out.events.append(switch)
    scan.remark(start, end, scan.text[start + len(opener) : end].removesuffix("-->").removesuffix("##}"))
    alone = start == scan.start and not scan.text[end : scan.line_end(end)].strip()
    return scan.blank(start, end) if alone else scan.insert(start, end)


def brace(scan: Masking, start: int) -> int | None:
    text = scan.text
    if text.startswith("{##", start):
        return _comment(scan, start, "{##")
    if shortcode := _SHORTCODE.match(text, start):
        name, argument = shortcode[1], shortcode[2].strip("\"'")
        if name == "include" and not shortcode[0].startswith("{{{"):
            return scan.insert(*shortcode.span(), lambda first, _: _include(scan, first, argument))
        if name in ("var", "meta", "env", "param"):
            return _variable(scan, shortcode.span(), argument)
        return (Masking.supports if name == "cite" else Masking.insert)(scan, *shortcode.span())
    if variable := _VARIABLE.match(text, start):
        return _variable(scan, variable.span(), variable[1].strip())
    if editorial := _EDITORIAL.match(text, start):
        return (Masking.supports if editorial[0].startswith("{% cite") else Masking.insert)(scan, *editorial.span())
    if (attributes := ATTRIBUTES.match(text, start)) and not BLANK_LINE.search(attributes[0]):
        scan.attributes[start - scan.start] = attributes[0]
        for label in _IDENTIFIER.findall(attributes[0]):
            scan.out.events.append(Defined(start - scan.start, f"label:{label}", Macro("")))
        if not text[max(scan.start, start - 1) : start].strip():
            return scan.insert(*attributes.span())
        return scan.close(start - 1, *attributes.span(), "sealed")  # they must stay with what they follow
    if package := _R_PACKAGE.match(text, start):
        return scan.word(*package.span(), package[1])
    return None


def _include(scan: Masking, offset: int, path: str) -> None:
    scan.out.end_paragraph()
    if path:
        scan.out.events.append(Include(offset, "quarto", path))


def _variable(scan: Masking, span: tuple[int, int], name: str) -> int:
    value = scan.out.lookup(f"variable:{name}")
    return scan.word(*span, value.body if value and value.body else MATHS)


def raised(scan: Masking, span: tuple[int, int], written: str) -> int | None:
    numbers = numbers_in(_LINK.sub(r"\1", re.sub(r"\\(?=[\[\] ])", "", written)))
    return scan.insert(*span, partial(scan.out.raised, numbers)) if numbers else None


def _superscript(scan: Masking, start: int) -> int | None:
    match = _SUPERSCRIPT.match(scan.text, start)
    return raised(scan, match.span(), match[1] or match[2]) if match else None


def script_marks(scan: Masking, start: int) -> int | None:
    if end := _superscript(scan, start):
        return end
    script = _SCRIPT.match(scan.text, start)
    return scan.word(*script.span(), script[0][1:-1]) if script and "@" not in script[0] else None
