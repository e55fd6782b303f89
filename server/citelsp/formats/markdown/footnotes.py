"""A sentence is cited if its footnote is, and in Markdown the footnote's text may be anywhere in the file."""

from bisect import bisect_left
from dataclasses import replace

from citelsp.prose.assembly import Blocks
from citelsp.prose.events import Event, Note, Passage


def with_footnotes_followed(blocks: Blocks) -> Blocks:
    noted = [(base, events, [event for event in events if type(event) is Note]) for base, events in blocks]
    cited = {note.label for _, _, notes in noted for note in notes if note.cited}
    for base, events, notes in noted:
        marks = [note.offset for note in notes if not note.length and note.label in cited]
        yield base, tuple(_cited_if_marked(event, marks) for event in events) if marks else events


def _cited_if_marked(event: Event, marks: list[int]) -> Event:
    if type(event) is Passage:
        start, end = event.wording.span
        if bisect_left(marks, start) < bisect_left(marks, end):
            return event._replace(wording=replace(event.wording, cited=True))
    return event
