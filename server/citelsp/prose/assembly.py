"""Puts a file's blocks together: where each sentence lies, under which heading, and whether it is checked."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from citelsp.prose.definitions import Definitions, Macro
from citelsp.prose.document import (
    BibliographyFile,
    BibliographyItem,
    Context,
    Document,
    Include,
    Outline,
    Package,
    Problem,
)
from citelsp.prose.events import (
    Cited,
    Declared,
    Defined,
    Edge,
    Event,
    FrontMatter,
    Heading,
    Hidden,
    Listed,
    Note,
    Passage,
    Reminder,
    Switch,
)
from citelsp.prose.sentence import Citation, Sentence, Span, Wording
from citelsp.prose.skipping import HEADING, SWITCHED_OFF, TOO_SHORT, reason_to_skip
from citelsp.prose.switches import IGNORE_FILE, IGNORE_NEXT, OFF, ON

Blocks = Iterable[tuple[int, tuple[Event, ...]]]

DOCUMENT, QUOTATION, CELLS = ("document",), ("quote",), ("table cells",)  # names of regions
RUN_IN_LEVEL = 7  # of \paragraph, below Markdown's six
ALIAS = "alias:"
ASSIGNED = "assigned:"  # what a macro defines when it is used, which counts only for the paths that follow


def assemble_outline(blocks: Blocks) -> Outline:
    found: defaultdict[type, list[Any]] = defaultdict(list)
    assigned: list[tuple[str, Macro]] = []
    for base, events in blocks:
        for event in events:
            if type(event) is Defined:
                assigned.append((event.name.removeprefix(ASSIGNED), event.macro))
            elif type(event) is Include and assigned:
                event, assigned = event._replace(assigned=tuple(assigned)), []
            is_placed = type(event) in (Include, BibliographyFile, BibliographyItem)
            found[type(event)].append(event._replace(offset=base + event.offset) if is_placed else event)

    def declared(what: str) -> list[Package]:
        return [event.value for event in found[Declared] if event.what == what]

    return Outline(
        root=next((root.name for root in declared("root")), None),
        document_class=next(iter(declared("class")), None),
        has_document=any(edge.opens and edge.names[:1] == DOCUMENT for edge in found[Edge]),
        packages=tuple(declared("package")),
        bibliography_style=next((style.name for style in declared("style")), None),
        search_folders=tuple(folder.name for folder in declared("folder")),
        includes=tuple(found[Include]),
        bibliographies=tuple(found[BibliographyFile]),
        bibliography_items=tuple(found[BibliographyItem]),
        definitions=Definitions(event[1:] for event in found[Defined] if not event.name.startswith((ALIAS, ASSIGNED))),
        front_matter=next((event.fields for event in found[FrontMatter]), {}),
        aliases={name.removeprefix(ALIAS): macro.body for _, name, macro in found[Defined] if name.startswith(ALIAS)},
    )


class Assembly:
    def __init__(self, skip_sections: tuple[str, ...], context: Context) -> None:
        self._skip_sections = skip_sections
        self._sentences: list[Sentence] = []
        self._citations: list[Citation] = []
        self._warnings: list[Problem] = []
        self._contexts: dict[int, Context] = {}
        self._headings: list[Heading] = []
        self._switches: list[Switch] = []
        self._reminders: dict[int, tuple[Reminder, int]] = {}  # by offset, each with the start of its block
        self._listed: list[Citation] = []
        self._regions: dict[tuple[str, ...], list[Span]] = {QUOTATION: [], CELLS: []}
        self._region_starts: dict[tuple[str, ...], list[int]] = {QUOTATION: [], CELLS: []}
        self._hidden: set[int] = set()
        self._section, self._chapter = context.section, context.chapter
        self._chapter_level = 0 if context.chapter and context.chapter != context.section else RUN_IN_LEVEL + 1
        self._off = context.skipped == SWITCHED_OFF
        # The section being skipped and its level. One that began in the including file ends at any heading.
        self._skipped_section = None if self._off else context.skipped
        self._skipped_level = RUN_IN_LEVEL + 1
        self._ignore_next = self._ignore_file = self._began = False
        # Footnotes are often gathered under the last heading, but belong where their marks are.
        self._at_mark: dict[str, tuple[str | None, str, str]] = {}  # the reason to skip, the section and the chapter
        self._note_end = 0
        self._note_skipped: str | None = None
        self._note_place = ("", "")
        self._open: list[tuple[tuple[str, ...], int, int]] = []  # names, and how many sentences and includes precede

    def document(self, blocks: Blocks) -> Document:
        sentences, paragraphs = self._sentences, 0
        for base, events in blocks:
            first = paragraphs
            for event in events:
                if type(event) is Passage:
                    _, wording, paragraph, skipped = event
                    if self._off or self._ignore_next or self._skipped_section:
                        skipped = self._reason(skipped, base + event.offset)
                    paragraph += first
                    if paragraph >= paragraphs:
                        paragraphs = paragraph + 1
                    # The quickest way to make one, and this is done for every sentence on every keystroke.
                    fields = (wording, base, paragraph, self._section, self._chapter, skipped)
                    if base + event.offset < self._note_end:
                        fields = (wording, base, paragraph, *self._note_place, skipped)
                    sentences.append(tuple.__new__(Sentence, fields))
                elif type(event) is Cited:
                    self._citations.append(event.citation.moved(base))
                elif type(event) is Reminder:
                    reminder = Reminder(base + event.offset, base + event.end, event.in_text)
                    self._reminders[reminder.offset] = reminder, base
                elif type(event) is Listed:
                    self._listed.append(event.citation.moved(base))
                else:
                    self._follow(event, base + event.offset)
        if self._ignore_file:
            sentences = [sentence._replace(skipped=SWITCHED_OFF) for sentence in sentences]
            self._excuse_unread()
        for offset in self._hidden & self._contexts.keys():
            self._contexts[offset] = Context(prose=False)
        document = Document(
            tuple(sentences),
            tuple(self._warnings),
            tuple(self._citations),
            self._contexts,
            headings=tuple(self._headings),
            switches=tuple(self._switches),
            listed=tuple(self._listed),
            quotations=tuple(self._regions[QUOTATION]),
            tables=tuple(self._regions[CELLS]),
        )
        return _with_reminders(document, self._reminders.values()) if self._reminders else document

    def _reason(self, own: str | None, offset: int) -> str | None:
        if self._ignore_next and own not in (TOO_SHORT, HEADING):
            self._ignore_next = False
            return SWITCHED_OFF
        section = self._note_skipped if offset < self._note_end else self._skipped_section
        return SWITCHED_OFF if self._off else section or own

    def _follow(self, event: Event, offset: int) -> None:
        if type(event) is Edge:
            self._edge(event)
            self._region(event, offset)
        elif type(event) is Heading:
            self._headings.append(Heading(offset, *event[1:]))
            self._heading(event)
        elif type(event) is Switch:
            self._switches.append(Switch(offset, event.action))
            self._off = event.action == OFF or (self._off and event.action != ON)
            self._ignore_next |= event.action == IGNORE_NEXT
            self._ignore_file |= event.action == IGNORE_FILE
        elif type(event) is Include:
            skipped = SWITCHED_OFF if self._off else self._skipped_section
            self._contexts[offset] = Context(self._section, self._chapter, skipped)
        elif type(event) is Note and event.length:
            at_mark = self._at_mark.get(event.label, (None, self._section, self._chapter))
            self._note_end, self._note_skipped, self._note_place = offset + event.length, at_mark[0], at_mark[1:]
        elif type(event) is Note:
            self._at_mark[event.label] = self._skipped_section, self._section, self._chapter
        elif type(event) is Hidden:
            self._hidden.add(offset)
        elif type(event) is Problem:
            self._warnings.append(
                Problem(offset, event.message, event.unread and not (self._off or self._skipped_section))
            )

    def _heading(self, heading: Heading) -> None:
        self._section = heading.title
        if heading.level <= self._chapter_level:
            self._chapter, self._chapter_level = heading.title, heading.level
        # Authors often set the abstract's heading larger than those of the sections after it.
        if heading.level <= self._skipped_level or heading.title.casefold().endswith("introduction"):
            self._skipped_section = None
        if self._skipped_section is None:
            self._skipped_section = self._reason_for((heading.title, heading.label))
            self._skipped_level = heading.level

    def _edge(self, edge: Edge) -> None:
        """A region is marked once it closes, so that one left open while typing does not silence the rest."""
        if edge.names[:1] == DOCUMENT:
            if edge.opens and not self._began:
                self._drop_preamble()
        elif edge.opens:
            # Markdown's closing fences have no names, so every one of its regions is kept track of.
            if edge.names[0] == "" or self._reason_for(edge.names):
                self._open.append((edge.names, len(self._sentences), len(self._contexts)))
        elif self._open and self._open[-1][0][0] == edge.names[0]:
            names, sentences, includes = self._open.pop()
            if reason := self._reason_for(names):
                self._skip_since(sentences, includes, reason)

    def _region(self, edge: Edge, offset: int) -> None:
        name = QUOTATION if edge.names[0].endswith(("quote", "quotation", "quoting")) else edge.names[:1]
        if (starts := self._region_starts.get(name)) is None:
            return
        if edge.opens:
            starts.append(offset)
        elif starts:
            self._regions[name].append(Span(starts.pop(), offset))

    def _reason_for(self, names: tuple[str, ...]) -> str | None:
        for name in names:
            if name and (reason := reason_to_skip(name, self._skip_sections)):
                return reason
        return None

    def _skip_since(self, sentences: int, includes: int, reason: str) -> None:
        if len(self._open) > 8:
            return  # one further out will mark these again; this keeps deep nesting linear
        for index in range(sentences, len(self._sentences)):
            sentence = self._sentences[index]
            if sentence.skipped != SWITCHED_OFF:
                self._sentences[index] = tuple.__new__(Sentence, (*sentence[:-1], reason))
        for offset, _ in zip(reversed(self._contexts), range(len(self._contexts) - includes), strict=False):
            context = self._contexts[offset]
            self._contexts[offset] = context._replace(skipped=context.skipped or reason)

    def _excuse_unread(self) -> None:
        """What was past a limit so far would not have been checked anyway."""
        self._warnings[:] = [warning._replace(unread=False) for warning in self._warnings]

    def _drop_preamble(self) -> None:
        """Some classes want the abstract there, and that stays."""
        self._began = True
        self._sentences[:] = [sentence for sentence in self._sentences if sentence.skipped in self._skip_sections]
        self._hidden.update(offset for offset, context in self._contexts.items() if not context.skipped)
        self._citations.clear()
        self._headings.clear()
        self._reminders = {at: kept for at, kept in self._reminders.items() if kept[0].in_text}
        self._excuse_unread()
        self._open.clear()
        self._skipped_section = None


def _with_reminders(document: Document, found: Iterable[tuple[Reminder, int]]) -> Document:
    """A sentence with a reminder counts as cited, as one with an empty citation does."""
    sentences, reminders = list(document.sentences), []
    for reminder, base in found:
        if (index := _sentence_meant(document, reminder, base)) is not None:
            sentences[index] = sentences[index]._replace(wording=_as_cited(sentences[index].wording))
        if index is not None or not reminder.in_text:
            reminders.append(reminder._replace(sentence=index))
    return replace(document, sentences=tuple(sentences), reminders=tuple(reminders))


def _sentence_meant(document: Document, reminder: Reminder, base: int) -> int | None:
    """The one that holds it or precedes it; but at the top of a paragraph or a section, the one that follows."""
    sentences, offset = document.sentences, reminder.offset
    if reminder.in_text:
        return document.sentence_at(offset + 1)
    before, after = (
        document.sentence_at(offset, or_before=True),
        bisect_left(sentences, offset, key=lambda one: one.start),
    )
    if before is not None:
        heading = bisect_left(document.headings, offset, key=lambda heading: heading.offset)
        under_heading = heading and document.headings[heading - 1].offset >= sentences[before].end
        opens_block = sentences[before].base != base and after < len(sentences) and sentences[after].base == base
        if not (under_heading or opens_block):
            return before
    return after if after < len(sentences) else None


@lru_cache(maxsize=512)
def _as_cited(wording: Wording) -> Wording:
    return wording if wording.cited else replace(wording, cited=True)
