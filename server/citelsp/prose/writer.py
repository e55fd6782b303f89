"""Collects what a format finds in one block: paragraphs go through `ParagraphBuilder`, all else becomes an event."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from citelsp.prose.blocks import Block
from citelsp.prose.definitions import Definitions, Macro
from citelsp.prose.document import Problem
from citelsp.prose.english import is_foreign
from citelsp.prose.events import Cited, Edge, Event, Passage, Reminder
from citelsp.prose.paragraph import MATHS, NO_BREAK, ParagraphBuilder
from citelsp.prose.reminders import asks_for_citation
from citelsp.prose.sentence import REMINDER, Citation, GroupKind, Kind, Span, Wording
from citelsp.prose.skipping import HEADING, NOT_ENGLISH, RAW_CODE, TOO_SHORT

LONGEST_PARAGRAPH = 50_000  # characters of prose
DEEPEST_NESTING = 40

_TWO_LETTERS = re.compile(r"[^\W\d_]{2}\S*")  # a real word, to its end
_FINISHED = re.compile(r"[.!?][\"'”’)\]]*$")
# What these count as, in a paragraph's size and as its last piece.
_DISPLAY, _CITATION = "\0", "@" * 20
_LABEL = re.compile(r"([A-Z][\w'’]+(?: [\w'’]+){0,3})(?:[.:] | ?[—–])")
_LONGEST_RUN_IN_HEADING = 8  # words


class UnreadableError(Exception):
    """A paragraph is past a limit. The message says which."""


class _Placeholder(str):
    """A captured word that stands for a formula or code, and knows where that is."""

    span: Span


@dataclass(slots=True)
class _Draft:
    kind: Kind = "body"
    # Text that is often no prose at all, such as the labels in a figure: only whole sentences are kept.
    doubtful: bool = False
    builder: ParagraphBuilder | None = None
    start: int = 0
    after: int = 0  # the end of the paragraph before
    size: int = 0
    heading_end: int = -1  # where the bold text that it starts with ends
    last: str = ""  # the last piece that is not space
    leads_on: bool = False  # it is only the heading of what follows
    label: str = ""  # such a heading before it
    carried: list[Citation] = field(default_factory=list)


class Writer:
    """With `prose` false only the events are kept, which is all that an outline needs."""

    def __init__(self, definitions: Definitions, prose: bool) -> None:
        self.events: list[Event] = []
        self._definitions = definitions
        self._asked: dict[str, Macro | None] = {}
        self._prose = prose
        self._draft = _Draft()
        self._captured: list[str] | None = None
        self._paragraphs = 0
        self._supported: list[tuple[int, int]] = []
        self._fragile: list[int] = []  # the starts of such markup that is open, as in the next
        self._raw: list[int] = []

    def lookup(self, name: str) -> Macro | None:
        self._asked[name] = macro = self._definitions.get(name)
        return macro

    @property
    def is_blank(self) -> bool:
        """Nothing has been written in this paragraph yet."""
        return not self._draft.size and self._captured is None

    @property
    def is_capturing(self) -> bool:
        return self._captured is not None

    @property
    def wants_text(self) -> bool:
        return self._prose or self._captured is not None

    @property
    def in_mid_sentence(self) -> bool:
        return self._captured is None and bool(self._draft.last) and self._draft.last.rstrip()[-1] not in ".!?”"

    @property
    def after_display(self) -> bool:
        return self._draft.last.startswith(_DISPLAY)

    def text(self, text: str, start: int) -> None:
        if builder := self._builder(text, start):
            builder.text(text, start)

    def atom(self, text: str, start: int, end: int) -> None:
        if builder := self._builder(text, start):
            builder.atom(text, start, end)

    def symbol(self, text: str, start: int, end: int) -> None:
        if self._captured is not None and text == MATHS:
            text = _Placeholder(text)
            text.span = Span(start, end)
        if builder := self._builder(text, start):
            builder.symbol(text, start, end)

    def raised(self, numbers: str, start: int, end: int) -> None:
        if builder := self._builder(numbers, start):
            builder.raised(numbers, start, end)

    def display(self, start: int, end: int, punctuation: str = "") -> None:
        if not self.is_blank and (builder := self._builder(_DISPLAY + punctuation, start)):
            builder.display(start, end, punctuation)

    def citation(self, citation: Citation) -> None:
        if self._prose:
            self.events.append(Cited(citation.start, citation))
        if self._captured is None and (builder := self._builder(_CITATION, citation.start)):
            builder.citation(citation)

    def remark(self, start: int, end: int, text: str, comment: bool) -> bool:
        """A comment, or an editorial note such as a to-do. Whether it asks for a citation."""
        if asks := self._prose and asks_for_citation(text, comment):
            self.events.append(Reminder(start, end, in_text=False))
        return asks

    def region(self, names: tuple[str, ...], start: int, end: int) -> None:
        self.events += [Edge(start, names, True), Edge(end, names, False)]

    def footnote(self, start: int, end: int, cited: bool) -> None:
        if self._captured is None and self._draft.builder:
            self._draft.builder.footnote(start, end, cited)

    def group(self, start: int, end: int, kind: GroupKind) -> None:
        if self._captured is None and self._draft.builder:
            self._draft.builder.group(start, end, kind)

    def run_in_heading(self, end: int, stands_apart: bool) -> None:
        """The paragraph is bold up to here. If a sentence plainly starts after it, it needs no full stop to end."""
        self._draft.heading_end = end
        if stands_apart:
            self._draft.leads_on = True
            self.end_paragraph()

    def carry_citations(self, since: int) -> None:
        """Those among the events from this index on, as in a theorem's title, support the next sentence."""
        found = (event.citation for event in self.events[since:] if isinstance(event, Cited))
        self._draft.carried += (citation._replace(grammatical=True) for citation in found)

    def restate_citations(self, since: int, start: int, end: int) -> None:
        """Those among the events from this index on were met in maths; they support this sentence."""
        for event in self.events[since:]:
            if isinstance(event, Cited) and self._captured is None and (builder := self._builder(_CITATION, start)):
                builder.citation(event.citation._replace(start=start, end=end, narrative=False))

    def support(self, start: int, end: int) -> None:
        """Every sentence that is yet to be finished here counts as cited, as in a quotation with its source."""
        self._supported.append((start, end))

    @contextmanager
    def fragile(self, start: int, end: int) -> Iterator[None]:
        """Markup within which a bare citation does not compile."""
        self._fragile.append(start)
        try:
            yield
        finally:
            self._fragile.pop()
        self.group(start, end, "fragile")

    @contextmanager
    def raw(self, start: int, end: int) -> Iterator[None]:
        """Another language: a citation goes after it, and a paragraph that ends within it is not checked."""
        before = self._draft, self._draft.size
        self._raw.append(start)
        try:
            yield
        finally:
            self._raw.pop()
        if self._draft is not before[0] or self._draft.size > before[1]:
            self.group(start, end, "sealed")

    def cites(self, since: int) -> bool:
        """Whether there is a citation among the events from this index on."""
        return any(
            isinstance(event, Cited) or (isinstance(event, Passage) and event.wording.cited)
            for event in self.events[since:]
        )

    def end_paragraph(self, next_kind: Kind | None = None) -> None:
        if self._captured is not None:
            self._captured.append(" ")
            return
        draft = self._draft
        if not draft.size:
            draft.kind = next_kind or draft.kind
            return
        self._draft = _Draft(next_kind or ("body" if draft.kind == "item" else draft.kind), draft.doubtful)
        if draft.size > LONGEST_PARAGRAPH:
            message = f"skipped a paragraph of more than {LONGEST_PARAGRAPH:,} characters"
            self.events.append(Problem(draft.start, message, unread=True))
        elif draft.builder:
            for start in self._fragile:
                draft.builder.group(start, sys.maxsize, "fragile")
            self._add_sentences(draft, list(draft.builder.finish(draft.after)))

    def abandon_paragraph(self, offset: int, why: UnreadableError) -> None:
        self._draft = _Draft()
        self.events.append(Problem(offset, f"skipped a paragraph: {why}", unread=True))

    @contextmanager
    def aside(self, kind: Kind, doubtful: bool = False) -> Iterator[None]:
        """Paragraphs of their own, such as a footnote's, after which the interrupted one goes on."""
        outer = self._draft, self._captured
        self._draft, self._captured = _Draft(kind, doubtful), None
        try:
            yield
            self.end_paragraph()
        finally:
            self._draft, self._captured = outer

    @contextmanager
    def capture(self) -> Iterator[list[str]]:
        """What is written meanwhile goes to the list instead of the paragraph."""
        outer, self._captured = self._captured, []
        try:
            yield self._captured
        finally:
            self._captured = outer

    def block(self, length: int, horizon: int | None) -> Block:
        self.end_paragraph()
        return Block(length, tuple(sorted(self.events, key=lambda event: event.offset)), horizon, self._asked)

    def _builder(self, text: str, start: int) -> ParagraphBuilder | None:
        if self._captured is not None:
            self._captured.append(text)
            return None
        draft = self._draft
        if not draft.size:
            if not text.strip():
                return None
            draft.start = start
            draft.builder = ParagraphBuilder(draft.kind) if self._prose else None
        draft.size += len(text)
        if text and not text.isspace():
            draft.last = text
        return draft.builder if draft.size <= LONGEST_PARAGRAPH else None

    def _add_sentences(self, draft: _Draft, wordings: list[Wording]) -> None:
        if draft.doubtful:
            wordings = [wording for wording in wordings if wording.cited or _FINISHED.search(wording.mapped.text)]
        if draft.carried and wordings:
            wordings[0] = replace(wordings[0], citations=(*draft.carried, *wordings[0].citations), cited=True)
        if not wordings:
            return
        self._draft.after = wordings[-1].span.end
        whole = " ".join(wording.mapped.text for wording in wordings)
        foreign = is_foreign(whole)
        if draft.leads_on:
            self._draft.label = whole
        # "Acknowledgements. We thank ..." is a section of one paragraph.
        label = draft.label or (found[1] if (found := _LABEL.match(whole)) else "")
        if label:
            self.events.append(Edge(wordings[0].span.start, (label,), True))
        for wording in wordings:
            text, skipped = wording.mapped.text, None
            if foreign:
                skipped = NOT_ENGLISH
            elif _is_too_short(text):
                skipped = TOO_SHORT
            elif wording is wordings[0] and _is_run_in_heading(wording, draft, alone=len(wordings) == 1):
                skipped = HEADING
            elif self._raw and wording.span.end > self._raw[0]:
                skipped = RAW_CODE
            if any(start < wording.span.end and wording.span.start < end for start, end in self._supported[-20:]):
                wording = replace(wording, cited=True)
            self.events.append(Passage(wording.span.start, wording, self._paragraphs, skipped))
            self.events += [Reminder(*one[:2], in_text=True) for one in wording.citations if one.command == REMINDER]
        if label:
            self.events.append(Edge(wordings[-1].span.start, (label,), False))
        self._paragraphs += 1


def plain_text(pieces: list[str]) -> str:
    return " ".join("".join(pieces).replace(NO_BREAK, " ").split())


def title_parts(pieces: list[str], offset: int) -> tuple[str | Span, ...]:
    """As in `Heading.parts`."""
    parts = tuple(
        Span(piece.span.start - offset, piece.span.end - offset) if isinstance(piece, _Placeholder) else piece
        for piece in pieces
    )
    return parts if Span in map(type, parts) else ()


def _is_too_short(text: str) -> bool:
    words = _TWO_LETTERS.finditer(text)
    return not (next(words, None) and next(words, None) and next(words, None))


def _is_run_in_heading(wording: Wording, draft: _Draft, alone: bool) -> bool:
    mapped = wording.mapped
    if alone and not draft.leads_on and _FINISHED.search(mapped.text):
        return False
    return mapped.starts[-2] < draft.heading_end and mapped.text.count(" ") < _LONGEST_RUN_IN_HEADING
