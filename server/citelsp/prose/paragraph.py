"""A format says which pieces of a paragraph are words, citations or markup; this makes sentences of them."""

import re
import sys
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from itertools import accumulate, islice, pairwise

from citelsp.prose.citation_removal import remove_citations
from citelsp.prose.mapped_text import MappedText
from citelsp.prose.marks import (
    ANY_MARK,
    CITED_FOOTNOTE,
    FIRST_CITATION,
    FOOTNOTE,
    MOST_CITATIONS,
    NO_BREAK,
    OPAQUE,
    RAISED,
)
from citelsp.prose.reminders import reminders_in
from citelsp.prose.sentence import REMINDER, TYPED, Citation, Group, GroupKind, Kind, Sentence, Span, Wording
from citelsp.prose.splitting import opens_plainly, sentence_ends
from citelsp.prose.stretch import is_replaceable, source_of
from citelsp.prose.typed_citations import find_raised_citations, find_typed_citations

__all__ = ["MATHS", "NO_BREAK", "ParagraphBuilder", "code_word", "lone_sentence"]

MATHS = "X"

_MOST_REMINDERS = 200  # in a paragraph
_MARKS = re.compile(ANY_MARK)
_OTHER_SPACE = re.compile(f"[^\\S {NO_BREAK}]")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]|(?<= ) +")
_LETTER_AND_ACCENTS = re.compile("\\w[\u0300-\u036f]+")
_BARE_MATHS = re.compile(f"{MATHS}{OPAQUE}(?= .)")
_SIMPLE_NAME = re.compile(r"([^\W_](?:[\w.+-]{0,40}[\w+])?)(?:\(\))?")
_HAS_WORD = re.compile(r"\w")


class ParagraphBuilder:
    """Takes a paragraph's pieces in source order. Offsets may be relative to any base."""

    def __init__(self, kind: Kind = "body") -> None:
        self._kind: Kind = kind
        self._pieces: list[str] = []
        self._starts = array("i")
        self._ends = array("i")
        self._citations: list[Citation] = []
        self._groups: list[Group] = []

    def text(self, text: str, start: int) -> None:
        """Source text, character for character."""
        self._pieces.append(_MARKS.sub("\ufffd", text))
        self._starts.extend(range(start, start + len(text)))
        self._ends.extend(range(start + 1, start + len(text) + 1))

    def atom(self, text: str, start: int, end: int) -> None:
        """Text that stands for markup, such as an accent or an expanded macro. Nothing is inserted within it."""
        self._stand_in(_MARKS.sub("\ufffd", text), start, end)

    def symbol(self, text: str, start: int, end: int) -> None:
        """A word that stands for maths, code or a label, and is never read as an initial or a typed citation."""
        self.atom(text, start, end)
        self._stand_in(OPAQUE, start, end)

    def raised(self, numbers: str, start: int, end: int) -> None:
        """Superscript numbers. What stands round them decides whether they are a citation."""
        self._stand_in(f"{RAISED}{numbers}{OPAQUE}", start, end)

    def display(self, start: int, end: int, punctuation: str = "") -> None:
        """Displayed maths, with the full stop or comma that it ends in."""
        self._stand_in(f" {MATHS}{OPAQUE}{punctuation} ", start, end)
        self._groups.append(Group(start, end, "display"))

    def citation(self, citation: Citation) -> None:
        if len(self._citations) < MOST_CITATIONS:
            self._stand_in(chr(FIRST_CITATION + len(self._citations)), citation.start, citation.end)
            self._citations.append(citation)

    def footnote(self, start: int, end: int, cited: bool) -> None:
        self._stand_in(CITED_FOOTNOTE if cited else FOOTNOTE, start, end)

    def group(self, start: int, end: int, kind: GroupKind) -> None:
        self._groups.append(Group(start, end, kind))

    def finish(self, after: int = 0) -> tuple[Wording, ...]:
        """Markup that opened before `after`, where the last paragraph ended, is no part of a sentence here."""
        joined = _OTHER_SPACE.sub(" ", "".join(self._pieces))
        if not joined.strip():
            return ()
        whole = MappedText(joined, self._starts, self._ends).delete(_INVISIBLE)
        if not joined.isascii():
            accented = _LETTER_AND_ACCENTS.finditer(whole.text)
            whole = whole.replace((*match.span(), unicodedata.normalize("NFC", match[0])) for match in accented)
            whole = whole.replace((*span, CITED_FOOTNOTE) for span in find_raised_citations(whole.text))
        whole = whole.replace(self._reminders(whole))
        parts = [_stripped(whole, start, end) for start, end in pairwise([0, *self._breaks(whole), len(whole.text)])]
        parts = [part for part in parts if part.text]
        groups: list[list[Group]] = [[] for _ in parts]
        starts = [part.starts[0] for part in parts]
        for group in self._groups if parts else ():
            last = max(0, bisect_left(starts, group.end) - 1)
            first = max(0, bisect_right(starts, group.start) - 1) if group.kind == "fragile" else last
            for index in range(first, last + 1):
                groups[index].append(group)
        previous_ends = [after, *(part.ends[-1] for part in parts)]
        wordings = map(self._wording, parts, groups, previous_ends, [*starts[1:], sys.maxsize - 1])
        return tuple(wording for wording in wordings if wording.citations or _HAS_WORD.search(wording.mapped.text))

    def _stand_in(self, text: str, start: int, end: int) -> None:
        self._pieces.append(text)
        self._starts.extend([start] * len(text))
        self._ends.extend([end] * len(text))

    def _reminders(self, whole: MappedText) -> list[tuple[int, int, str]]:
        """Each becomes an empty citation, unless it is a link's text or a few of a macro's words."""
        marks = []
        for start, end in islice(reminders_in(whole.text), _MOST_REMINDERS):
            span = source_of(whole, self._groups, start, end)
            first, last = whole.starts[start], whole.ends[end - 1]
            is_link = any(one.kind == "sealed" and first < one.start and one.end < last for one in self._groups)
            if not is_link and is_replaceable(whole, self._groups, start, end, span):
                whole.starts[start], whole.ends[end - 1] = span
                marks.append((start, end, chr(FIRST_CITATION + len(self._citations))))
                self._citations.append(Citation(*span, (), REMINDER, span))
        return marks

    def _breaks(self, whole: MappedText) -> list[int]:
        """Sentence ends, but for those within a link or a macro's expansion, where no citation could go."""
        links = sorted(group for group in self._groups if group.kind in ("sealed", "label"))
        link_starts = [link.start for link in links]
        reach = [0, *accumulate((link.end for link in links), max)]
        breaks = []
        for end in sorted([*sentence_ends(whole.text, self._citations), *self._ends_at_displays(whole)]):
            following = end + 1 if whole.text[end + 1] not in f" {NO_BREAK}" else min(end + 2, len(whole.text) - 1)
            last_end, next_start = whole.ends[end - 1], whole.starts[following]
            if max(last_end, reach[bisect_left(link_starts, last_end)]) <= next_start:
                breaks.append(end)
        return breaks

    def _ends_at_displays(self, whole: MappedText) -> list[int]:
        """Many authors leave the full stop out of displayed maths."""
        displays = {group.start for group in self._groups if group.kind == "display"}
        return [
            maths.end()
            for maths in (_BARE_MATHS.finditer(whole.text) if displays else ())
            if whole.starts[maths.start()] in displays and opens_plainly(whole.text, maths.end() + 1)
        ]

    def _wording(self, marked: MappedText, groups: list[Group], previous_end: int, next_start: int) -> Wording:
        start, end = marked.starts[0], marked.ends[-1]
        groups = [group for group in groups if group.kind != "style" or group.start > start or group.end < end]
        own = [group for group in groups if group.kind != "fragile" or group.end <= next_start]
        start = min([start, *(group.start for group in own if group.start >= previous_end)])
        end = max([end, *(group.end for group in own)])
        plain, citations = remove_citations(marked, self._citations)
        for first, last in find_typed_citations(marked.text):
            typed = Span(marked.starts[first], marked.ends[last - 1])
            citations.append(Citation(*typed, (), TYPED, typed, grammatical=True))
        placed = tuple(citation._replace(word=_word_of(plain, citation)) for citation in sorted(citations))
        cited = bool(placed) or CITED_FOOTNOTE in marked.text
        return Wording(plain, Span(start, end), placed, tuple(groups), cited, self._kind)


def lone_sentence(text: str) -> Sentence:
    """Plain text as one uncited sentence with the same words."""
    text = " ".join(text.split())
    mapped = MappedText(text, array("i", range(len(text))), array("i", range(1, len(text) + 1)))
    return Sentence(Wording(mapped, Span(0, len(text)), (), (), False, "body"))


def code_word(code: str) -> str:
    """A simple name is kept, since a package may well need a citation. Anything else is a placeholder."""
    name = _SIMPLE_NAME.fullmatch(code.strip())
    return name[1] if name else MATHS


def _stripped(whole: MappedText, start: int, end: int) -> MappedText:
    text = whole.text[start:end]
    start += len(text) - len(text.lstrip())
    return whole.cut(start, start + len(text.strip()))


def _word_of(plain: MappedText, citation: Citation) -> int:
    index = max(0, bisect_right(plain.starts, citation.start) - 1)
    # One that is typed stays in the text; in brackets it is still about the word before it.
    is_aside = citation.command == TYPED and index > 0 and plain.text[index] in "(["
    return plain.text.count(" ", 0, index - is_aside)
