"""What part each paragraph plays. Styles say so where the author uses them; many set headings and lists by hand."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from citelsp.formats.word.text import Paragraph
from citelsp.prose.assembly import RUN_IN_LEVEL
from citelsp.prose.skipping import reason_to_skip

_NOT_PROSE = re.compile(
    r"^(?:sub)?title$|(?<![a-z])(?:authors?|authornames|affiliations?|date|address)$|^(?:toc|index)\b"
    r"|table of |source ?code|^code|preformatted"
)
_ENTRY_STYLE = re.compile(r"bibliograph|(?<!note )(?<!annotation )references?(?: ?(?:item|list|text))?$")
_LABEL = (
    r"\s*(?:(?:Supp\w*\.?|Extended Data|S\d+) )?(?i:figure|fig\.(?=\s?[A-Z]?\.?\d)|fig|table|scheme|box)"
    r"(?:\s?[A-Z]?\.?\d+(?:[.–-]\d+)*[a-zA-Z]?)?"
)
_MARKED_LABEL = re.compile(rf"(?>{_LABEL})\s?[.:|–—]")  # "Fig. 1 shows" and "Table 2.1 lists" open a sentence
CAPTION_LABEL = re.compile(rf"(?>{_LABEL})(?:\s?[.:|–—]|(?<=\d)(?=\s+[A-Z]))")
_SECTION = re.compile(
    r"(?:[\dIVX]+\.?\s+)?(?:introduction|background|main(?: text)?|(?:materials? (?:and|&) )?methods?|results"
    r"|(?:results (?:and|&) )?discussion|conclusions?|(?:figure )?(?:legends|captions)|figures|tables"
    r"|appendix\b(?!.{5,}\.$).{0,60})[.:]?",
    re.IGNORECASE,
)
_SENTENCES = re.compile(r"[a-z)\]]\. [A-Z][a-z]* [a-z]")
_YEAR = r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)"
_SURNAME = r"(?:[a-z]{2,3} ){0,2}[A-ZÀ-ÞĀ-ſ][\w'’-]+(?: [A-Z][\w'’-]+)?"
_ENTRY = re.compile(
    rf"\s*(?:\[?\d{{1,3}}[.\])]?\s*)?(?:{_SURNAME},? (?:[A-Z]\.[ -]?|[A-Z]{{1,3}}[,. ])"
    rf"|(?:[A-Z]\.[ -]?){{1,3}}{_SURNAME},).*{_YEAR}"
)
_LONGEST_HEADING, _LONGEST_STYLED_HEADING = 14, 50  # words
_LONGEST_ENTRY = 1000
_LONGEST_TITLE_PAGE = 60  # paragraphs
_FEWEST_ENTRIES = 3


class Role(NamedTuple):
    kind: Literal["body", "item", "caption", "footnote", "heading", "entry", "none"]
    level: int = 0
    region: str = ""  # a name by which it is skipped


def is_entry(text: str) -> bool:
    """It reads like a reference: a name with initials, and a year."""
    return len(text) < _LONGEST_ENTRY and bool(_ENTRY.match(text))


def roles_of(paragraphs: Sequence[Paragraph]) -> list[Role]:
    roles = list(map(_own_role, paragraphs))
    _mark_reference_lists(paragraphs, roles)
    opening = zip(paragraphs[:_LONGEST_TITLE_PAGE], roles, strict=False)
    first = next((at for at, (paragraph, role) in enumerate(opening) if _ends_title_page(paragraph, role)), 0)
    if not any(_is_main_text(paragraphs[at], roles[at], paragraphs[first].text) for at in range(first)):
        roles[:first] = [role._replace(region=role.region or "title page") for role in roles[:first]]
    return roles


def _is_main_text(paragraph: Paragraph, role: Role, next_heading: str) -> bool:
    """A summary may also come last, and an introduction may have no heading."""
    words = paragraph.text.split()
    is_prose = _SENTENCES.search(paragraph.text) and 2 * sum(map(str.islower, words)) > len(words)
    return bool(
        any(piece.kind == "citation" for piece in paragraph.pieces)
        or (role.kind == "heading" and _SECTION.fullmatch(paragraph.text.strip()))
        or (is_prose and next_heading.strip().lower().startswith("summary"))
    )


def _ends_title_page(paragraph: Paragraph, role: Role) -> bool:
    return role.region == "abstract" or bool(re.match(r"\s*(?:abstract|summary)\s*(?:[.:—–-]|$)", paragraph.text, re.I))


def _own_role(paragraph: Paragraph) -> Role:
    text, style = paragraph.text.strip(), paragraph.style
    if paragraph.place == "note":
        return Role("footnote")
    if not text and not paragraph.pieces:
        return Role("none")
    if paragraph.place == "contents" or _NOT_PROSE.search(style):
        return Role("none")
    if "caption" in style or "legend" in style or (_MARKED_LABEL.match(text) and not paragraph.level):
        return Role("caption")
    if paragraph.place != "table" and text and (level := _heading_level(paragraph, text)):
        return Role("heading", level)
    if paragraph.place == "references" or _ENTRY_STYLE.search(style):
        return Role("entry")
    if paragraph.place == "table":
        return Role("none")
    return Role("item" if paragraph.is_item else "body", region="abstract" * ("abstract" in style))


def _heading_level(paragraph: Paragraph, text: str) -> int | None:
    words = len(text.split())
    if paragraph.level:
        return paragraph.level if words <= _LONGEST_STYLED_HEADING else None
    if words > _LONGEST_HEADING or paragraph.place == "box":
        return None
    if _SECTION.fullmatch(text):
        return 1
    if paragraph.place == "references":
        return None
    is_bold = all(
        piece.kind != "text" or paragraph.text[piece.start : piece.end].isspace() for piece in paragraph.pieces
    )
    is_bold = is_bold and any(piece.kind == "bold" for piece in paragraph.pieces)
    is_named = words < 6 and reason_to_skip(text, ("abstract", "references", "acknowledgements"))
    return RUN_IN_LEVEL if is_named or ((is_bold or text.isupper()) and text[-1] not in ".?!") else None


def _mark_reference_lists(paragraphs: Sequence[Paragraph], roles: list[Role]) -> None:
    """All under such a heading, up to the next or to the captions that often follow; and any run of entries."""
    is_listed = False
    run: list[int] = []
    for at, (paragraph, role) in enumerate(zip(paragraphs, roles, strict=True)):
        if role.kind in ("heading", "caption"):
            is_listed = role.kind == "heading" and bool(reason_to_skip(paragraph.text, ("references",)))
            run = []
        elif role.kind in ("body", "item") and paragraph.place == "body":
            run = [*run[-_FEWEST_ENTRIES:], at] if is_entry(paragraph.text) else []
            for entry in [at] if is_listed else run if len(run) >= _FEWEST_ENTRIES else ():
                roles[entry] = Role("entry")
