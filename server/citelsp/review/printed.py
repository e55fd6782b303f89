"""All of a draft that gets printed: its sentences, whether checked or skipped, and the rows of its tables."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import cast

from citelsp.formats.format import Format
from citelsp.prose.definitions import Definitions
from citelsp.prose.document import Document, Reminder
from citelsp.prose.paragraph import lone_sentence
from citelsp.prose.sentence import Sentence, Span
from citelsp.prose.skipping import SWITCHED_OFF
from citelsp.review.draft import Draft

_LINE = re.compile(r"[^\s>][^\r\n]{0,5000}")
# Most rows are figures. One is read only if it may hold a typed citation, an author's name or a reminder.
_WORTH_READING = re.compile(r"(?i)(?:1[6-9]|20)\d\d[a-z]?[)\],;:]|et.{1,2}al|10\.\d{4,9}/|arxiv|[(\[%{ ](?:cit|ref|\?)")
_MOST_ROWS = 2000  # of a table


def rows(draft: Draft) -> list[tuple[int, Document]]:
    """Lines of tables, each read as a file of its own, and where each starts."""
    if rows not in draft.memo:
        definitions = draft.manuscript.definitions
        draft.memo[rows] = [
            (table.start + start, row)
            for table in draft.document.tables
            if (read := _rows(draft.format, draft.source[table.start : table.end], definitions))
            and not _is_switched_off(draft, table)
            for start, row in read
        ]
    return cast(list[tuple[int, Document]], draft.memo[rows])


def printed_sentences(draft: Draft) -> list[Sentence]:
    """In tables too, unless they are switched off."""
    if printed_sentences not in draft.memo:
        in_tables = (moved(sentence, start) for start, row in rows(draft) for sentence in row.sentences)
        draft.memo[printed_sentences] = [one for one in (*draft.sentences, *in_tables) if one.skipped != SWITCHED_OFF]
    return cast(list[Sentence], draft.memo[printed_sentences])


def reminders(draft: Draft) -> Iterator[tuple[Reminder, Sentence | None, bool]]:
    """Each with the sentence that it speaks of, and whether it is in a table."""
    for start, document in ((0, draft.document), *rows(draft)):
        for offset, end, in_text, index in document.reminders:
            sentence = None if index is None else moved(document.sentences[index], start)
            yield Reminder(start + offset, start + end, in_text), sentence, document is not draft.document


def sentence_to_report(draft: Draft, span: Span) -> Sentence | None:
    """Where there is none, as in a heading, the span's own text stands in. None where the checks are switched off."""
    index = draft.document.sentence_at(span.start + 1)
    if index is None:
        return None if _is_switched_off(draft, span) else stand_in(draft.source[span.start : span.end], span.start)
    return None if draft.sentences[index].skipped == SWITCHED_OFF else draft.sentences[index]


def stand_in(text: str, offset: int) -> Sentence:
    return moved(lone_sentence(text), offset)


def _is_switched_off(draft: Draft, span: Span) -> bool:
    """What lies in no sentence, as in a table or heading, is off if the sentences on both sides of it are."""
    sentences = draft.sentences
    following = bisect_left(sentences, span.start, key=lambda sentence: sentence.start)
    return {one.skipped for one in sentences[max(following - 1, 0) : following + 1]} == {SWITCHED_OFF}


def moved(sentence: Sentence, by: int) -> Sentence:
    return sentence._replace(base=sentence.base + by) if by else sentence


@lru_cache(maxsize=256)
def _rows(format: Format, table: str, definitions: Definitions) -> tuple[tuple[int, Document], ...]:
    lines = [line for line in _LINE.finditer(table) if _WORTH_READING.search(line[0])][:_MOST_ROWS]
    read = ((line.start(), format.parse(line[0], definitions)) for line in lines)
    return tuple((start, row) for start, row in read if row.sentences or row.reminders)
