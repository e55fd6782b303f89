"""Writes a Word file's paragraphs as sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, takewhile

from citelsp.formats.word.structure import CAPTION_LABEL, Role, is_entry, roles_of
from citelsp.formats.word.style import FIELD
from citelsp.formats.word.text import OUR_NAME, Paragraph, Piece, WordText
from citelsp.prose.assembly import QUOTATION
from citelsp.prose.definitions import NO_DEFINITIONS
from citelsp.prose.document import BibliographyItem
from citelsp.prose.events import Edge, Event, FrontMatter, Heading, Note
from citelsp.prose.paragraph import MATHS, code_word
from citelsp.prose.sentence import Citation, Span
from citelsp.prose.skipping import reason_to_skip
from citelsp.prose.splitting import after_run_in_heading
from citelsp.prose.switches import read_switch
from citelsp.prose.typed_citations import RAISED_NUMBERS
from citelsp.prose.writer import Writer

_ROUND_NUMBERS = r"(?<=[^\s,;:.]\s)\([1-9]\d{0,2}(?:\s?[,;–-]\s?[1-9]\d{0,2})*\)"
_SPECIAL = re.compile(
    rf"""(?P<link>(?:https?://|www\.)[^\s<>]*[^\s<>.,;:)\]])
    | (?P<source>\[[^\[\]@]{{0,80}}(?<![\w.])@\w[^\[\]]{{0,500}}\] | \\cite[a-z]*\{{[^{{}}]+\}}  # Pandoc's and LaTeX's
        | \{{[^{{}}]{{2,500}}\ \#\d+[^{{}}]{{0,80}}\}})                                       # EndNote's, unformatted
    | (?P<author>(?<![\w.])@[A-Za-z][\w:-]*\d\w*)
    | (?P<numbers>{_ROUND_NUMBERS})""",
    re.VERBOSE,
)
_NOT_BEFORE_NUMBERS = re.compile(r"(?i)\b(?:eqs?\.?|equations?|formula|examples?|steps?|model|and|or|to)\s\Z")
_ENDS_A_CLAUSE = re.compile(rf"{_ROUND_NUMBERS}[.,;]")
_APOSTROPHE = re.compile(r"’(?=\w)")
_PLAIN_NUMBER = re.compile(r"[-+<>∼≈≤≥±]?\d+(?:[.,]\d+)*[%°×]?")
_ENTRY_NUMBER = re.compile(r"\s*\[?(\d{1,3})[.\])]?\s*(?=\D)")
_SOURCE_IN_NOTE = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d\)|, (?:1[6-9]|20)\d\d[.,]|\b(?:[Ii]bid|op\. cit|doi|pp?\. ?\d)")
_NEW_SENTENCE = after_run_in_heading()
_FEWEST_ROUND_NUMBERS = 3


def read_blocks(source: WordText, prose: bool) -> Iterator[tuple[int, tuple[Event, ...]]]:
    paragraphs, roles = source.paragraphs, roles_of(source.paragraphs)
    starts = [0, *accumulate(len(paragraph.text) + 1 for paragraph in paragraphs)]
    entries = [at for at, role in enumerate(roles) if role.kind == "entry"]
    # A typed list stands in for the works that fields would hold.
    typed = [_item(paragraphs[at], starts[at], n) for n, at in enumerate(() if source.works else entries, 1)]
    yield 0, (FrontMatter(0, {"references": source.works}), *typed)
    if prose:
        yield from _Reader(source, roles, starts).blocks()


def _item(entry: Paragraph, offset: int, place: int) -> BibliographyItem:
    number = _ENTRY_NUMBER.match(entry.text)
    return BibliographyItem(offset, f"ref{number[1] if number else place}", entry.text[number.end() if number else 0 :])


class _Reader:
    def __init__(self, source: WordText, roles: Sequence[Role], starts: Sequence[int]) -> None:
        self._paragraphs, self._roles, self._starts = source.paragraphs, roles, starts
        self._out = Writer(NO_DEFINITIONS, prose=True)
        # "(3)" is a citation only in a manuscript that cites so; elsewhere it counts or labels something.
        body = (paragraph for paragraph, role in zip(source.paragraphs, roles, strict=True) if role.kind == "body")
        texts = (
            one.text[piece.start : piece.end]
            for one in body
            for piece in _joined(one.pieces)
            if piece.kind in ("text", "bold")
        )
        found = (match for text in texts for match in _ENDS_A_CLAUSE.finditer(text))
        self._cites_by_round_numbers = sum(map(_may_cite, found)) >= _FEWEST_ROUND_NUMBERS
        self._cited_notes = {paragraph.note for paragraph in source.paragraphs if paragraph.note and _cites(paragraph)}

    def blocks(self) -> Iterator[tuple[int, tuple[Event, ...]]]:
        in_references = False
        followers = [*self._paragraphs[1:], None]
        for paragraph, following, role, start in zip(
            self._paragraphs, followers, self._roles, self._starts, strict=False
        ):
            out, end = self._out, start + len(paragraph.text)
            if role.kind == "heading":
                in_references = bool(reason_to_skip(paragraph.text, ("references",)))
                out.events.append(Heading(start, role.level, " ".join(paragraph.text.split())))
            elif in_references and (role.kind == "caption" or paragraph.place == "box"):
                in_references = False
                out.events.append(Heading(start, 1, ""))
            if paragraph.note:
                out.events.append(Note(start, paragraph.note, end - start + 1))
            for comment in paragraph.comments:
                out.events += filter(None, [read_switch(comment.text, start + comment.start)])
                if comment.author != OUR_NAME:
                    out.remark(start + comment.start, start + comment.end, comment.text, comment=True)
            if role.kind in ("heading", "entry", "none"):
                with out.capture():
                    self._write(paragraph, paragraph.pieces, start)
            else:
                if out.is_blank:
                    out.end_paragraph(role.kind)
                label = CAPTION_LABEL.match(paragraph.text) if role.kind == "caption" else None
                self._write_prose(paragraph, start, label.end() if label else 0)
            if "quot" in paragraph.style or paragraph.style == "block text":
                out.region(QUOTATION, start, end)
            if role.region:
                out.events.insert(0, Edge(start, (role.region,), True))
                out.events.append(Edge(end, (role.region,), False))
            if following and (paragraph.runs_on or (out.in_mid_sentence and _shares_a_formula(paragraph, following))):
                out.atom(" " * (not paragraph.runs_on), end, end + 1)
            else:
                yield 0, out.block(0, None).events
                self._out = Writer(NO_DEFINITIONS, prose=True)

    def _write_prose(self, paragraph: Paragraph, base: int, skip: int) -> None:
        bold = list(takewhile(lambda piece: piece.kind == "bold", paragraph.pieces))
        end = len(paragraph.text[: bold[-1].end].rstrip()) if bold else 0
        stands_apart = end > skip and self._out.is_blank and bool(_NEW_SENTENCE.match(paragraph.text, end))
        self._write(paragraph, bold if stands_apart else paragraph.pieces, base, skip)
        if bold:
            self._out.run_in_heading(base + bold[-1].end, stands_apart)
        if stands_apart:
            self._write(paragraph, paragraph.pieces[len(bold) :], base)

    def _write(self, paragraph: Paragraph, pieces: Sequence[Piece], base: int, skip: int = 0) -> None:
        out = self._out
        for piece in (piece._replace(start=max(piece.start, skip)) for piece in _joined(pieces) if piece.end >= skip):
            text, start, end = paragraph.text[piece.start : piece.end], base + piece.start, base + piece.end
            first, last = end - len(text.lstrip()), start + len(text.rstrip())
            if piece.kind == "note":
                out.events.append(Note(start, piece.names[0]))
                out.footnote(start, end, piece.names[0] in self._cited_notes)
            elif piece.kind == "display":
                out.display(start, end, text[-1] if text.endswith((".", ",")) else "")
            elif piece.kind == "maths":
                out.symbol(text if _PLAIN_NUMBER.fullmatch(text) else MATHS, start, end)
            elif piece.kind in ("citation", "source", "code") or (
                piece.kind == "raised" and RAISED_NUMBERS.fullmatch(text.strip())
            ):
                out.text(text[: first - start], start)
                self._write_whole(piece, text.strip(), first, max(first, last))
                out.text(text[max(first, last) - start :], max(first, last))
            elif piece.kind != "hidden":
                self._write_text(text, start)

    def _write_whole(self, piece: Piece, text: str, start: int, end: int) -> None:
        if piece.kind == "citation":
            is_narrative = text[:1].isalpha()
            self._out.citation(Citation(start, end, piece.names, FIELD, Span(start, end), is_narrative))
        elif piece.kind == "source":
            self._out.footnote(start, end, cited=True)
        elif piece.kind == "raised":
            self._out.raised(text, start, end)
        elif text:
            self._out.symbol(code_word(text), start, end)

    def _write_text(self, text: str, base: int) -> None:
        # Word curls every apostrophe, and the model knows them straight.
        out, done, text = self._out, 0, _APOSTROPHE.sub("'", text)
        for found in _SPECIAL.finditer(text):
            kind, (start, end) = found.lastgroup, found.span()
            if kind == "numbers" and not (self._cites_by_round_numbers and _may_cite(found)):
                continue
            out.text(text[done:start], base + done)
            if kind in ("link", "author"):
                out.symbol("URL" if kind == "link" else "Author", base + start, base + end)
            if kind != "link":
                out.footnote(base + start, base + end, cited=True)
            done = end
        out.text(text[done:], base + done)


def _joined(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Word cuts text into runs wherever it was edited or checked for spelling."""
    for kind, alike in groupby(pieces, lambda piece: "text" if piece.kind == "bold" else piece.kind):
        run = list(alike)
        if kind in ("text", "raised", "code"):
            yield run[0]._replace(end=run[-1].end)
        else:
            yield from run


def _shares_a_formula(paragraph: Paragraph, following: Paragraph) -> bool:
    """A displayed formula has a paragraph to itself, though a sentence runs through it."""
    is_display, leads_to_display = (
        [piece.kind for piece in one.pieces[:1]] == ["display"] for one in (paragraph, following)
    )
    return leads_to_display or (is_display and following.text[:1].islower())


def _may_cite(numbers: re.Match[str]) -> bool:
    return not _NOT_BEFORE_NUMBERS.search(numbers.string, max(0, numbers.start() - 12), numbers.start())


def _cites(note: Paragraph) -> bool:
    """In the humanities a note's own words are the reference."""
    has_field = any(piece.kind in ("citation", "source") for piece in note.pieces)
    return has_field or is_entry(note.text) or bool(_SOURCE_IN_NOTE.search(note.text))
