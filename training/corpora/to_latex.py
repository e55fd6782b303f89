"""Adapters that turn each corpus into LaTeX, so that `prose` reads it as it reads a manuscript."""

import re
from xml.etree.ElementTree import Element

from citelsp.reference import Reference

_ESCAPES = str.maketrans({char: f"\\{char}" for char in "%&#_${}"} | {"\\": " ", "~": "∼", "^": " ", "`": "'"})
_HEADINGS = ("section", "subsection", "subsubsection")
_JATS_NOT_PROSE = {"table", "label", "object-id", "supplementary-material", "media", "fn", "title", "code", "ref-list"}
_PHYSICS_MARK = re.compile(r"\[(?:\\(\w+)=([^\]]*)|(formula|null|table|figure))\]")
# Where inline maths was deleted upstream, two spaces or a space before punctuation remain.
_HOLE = re.compile(r"(?<=[a-z,] )(?= [a-z]|[.,]\s)|(?<= \()(?=\))")


def arxiv_to_latex(source: str) -> str:
    """Put maths back in its holes, which real drafts do not have."""
    return _HOLE.sub("$x$", source)


def physics_to_latex(text: str) -> str:
    paragraphs = []
    for paragraph in filter(None, map(str.strip, text.split("\n\n"))):
        is_heading = len(paragraph) < 70 and paragraph[0].isupper() and paragraph[-1].isalpha() and _is_title(paragraph)
        pieces = _PHYSICS_MARK.split(paragraph)
        latex = pieces[0].translate(_ESCAPES)
        for command, key, following in zip(pieces[1::4], pieces[2::4], pieces[4::4], strict=True):
            latex += (f"\\{command}{{{key}}}" if command else "$x$") + following.translate(_ESCAPES)
        if paragraph.startswith("[formula]") and len(paragraph) < 12:
            paragraphs.append(r"\[x\]")
        elif paragraph[0].islower():
            paragraphs.append(latex)  # the sentence runs on after displayed maths
        elif is_heading:
            paragraphs.append(f"\n\\section{{{latex}}}")
        else:
            paragraphs.append(f"\n{latex}")
    return "\n".join(paragraphs)


def _is_title(line: str) -> bool:
    """A line that leads into displayed maths also lacks a full stop."""
    return not re.search(r"\b(?:[Ww]e|is|are|be|Then|Thus|Hence|Let|have|gives?|where|that)\b|,|\b(?:by|as|to)$", line)


def jats_to_latex(element: Element, depth: int = 0) -> str:
    tag = element.tag
    if tag in _JATS_NOT_PROSE:
        return ""
    if tag == "xref" and element.get("ref-type") == "bibr":
        names_authors = any(char.isalpha() for char in _plain(element))
        return f"\\{'citet' if names_authors else 'cite'}{{{element.get('rid', '').replace(' ', ',')}}}"
    if tag in {"inline-formula", "disp-formula"}:
        return "$x$" if tag == "inline-formula" else r"\[x\]"
    if tag == "ext-link" and _plain(element).startswith(("http", "www")):
        return r"\url{link}"
    if tag == "p" and _plain(element).startswith("DOI:"):
        return ""
    inner = _escaped(element.text)
    for child in element:
        inner += jats_to_latex(child, depth + (tag == "sec")) + _escaped(child.tail)
    if tag == "sec":
        return f"\n\n\\{_HEADINGS[min(depth, 2)]}{{{_escaped(_plain(element.find('title')))}}}\n{inner}"
    if tag == "caption":
        return f"\n\n\\begin{{figure}}\\caption{{{' '.join(inner.split())}}}\\end{{figure}}\n\n"
    return f"\n\n{inner}\n\n" if tag == "p" else inner


def jats_references(article: Element) -> list[Reference]:
    return [
        Reference(
            key=entry.get("id", ""),
            title=_plain(entry.find(".//article-title")) or _plain(entry.find(".//source")),
            authors=tuple(map(_plain, entry.iter("surname"))),
            year=_plain(entry.find(".//year"))[:4],
            venue=_plain(entry.find(".//source")),
        )
        for entry in article.iterfind("back//ref")
    ]


def _plain(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _escaped(text: str | None) -> str:
    return re.sub(r"\s+", " ", text or "").translate(_ESCAPES)
