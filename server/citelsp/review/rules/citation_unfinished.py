"""An empty citation, or the author's reminder to cite. Also in tables and skipped parts, since those get printed."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from citelsp.prose.document import Reminder
from citelsp.prose.reminders import is_placeholder_key
from citelsp.prose.sentence import Citation, Sentence, Span
from citelsp.prose.skipping import SWITCHED_OFF
from citelsp.review.citing import Written, citing_fixes
from citelsp.review.diagnostic import Diagnostic, Edit, Fix, Place, Rule
from citelsp.review.display import index_in_text
from citelsp.review.draft import Draft
from citelsp.review.keys import entries_of
from citelsp.review.printed import reminders, sentence_to_report, stand_in
from citelsp.review.rewriting import aside_after, aside_for, removal

_REFERENCE_LEVEL = re.compile(r"\((?:[Rr]ef\.?|[Rr]eference)\)")  # in a table of odds or of coefficients
_MARKUP = re.compile(r"\\[a-zA-Z]+(?:\[[^\]]*\])?|[^\w\s'’.-]|(?<!\w)[.-]+")
_REMINDER = "This reminder asks for a citation."
_MOST_HINTED = 200  # characters


def _check(draft: Draft) -> Iterator[Diagnostic]:
    for citation in draft.document.citations:
        if not citation.unfinished or _has_real_keys(draft, citation):
            continue
        if holder := sentence_to_report(draft, span := Span(citation.start, citation.end)):
            message = f"This citation {'has a reminder in place of a key' if any(citation.keys) else 'has no key'}."
            hint = " ".join(re.findall(r"[^\W_]+", " ".join(filter(is_placeholder_key, citation.keys))))
            place = Place(span, citation.keys_span.start, "", hint)
            yield Diagnostic(RULE, draft.path, span, message, holder, places=(place,))
    for reminder, sentence, in_table in reminders(draft):
        span, written = Span(*reminder[:2]), draft.source[reminder.offset : reminder.end]
        if (sentence and sentence.skipped == SWITCHED_OFF) or (in_table and _REFERENCE_LEVEL.search(written)):
            continue
        is_elsewhere = sentence and sentence.text and not reminder.in_text
        at = _insertion(draft, sentence, span.start).start if sentence and is_elsewhere else span.start
        place = Place(span, at, "", " ".join(_MARKUP.sub(" ", written).split())[:_MOST_HINTED])
        quoted = sentence or stand_in(written, span.start)
        yield Diagnostic(RULE, draft.path, span, _REMINDER, quoted, places=(place,))


def _has_real_keys(draft: Draft, citation: Citation) -> bool:
    """Some bibliographies do have an entry called `ref`."""
    entries = entries_of(draft) if citation.keys else None
    return entries is not None and all(map(entries.find, filter(is_placeholder_key, citation.keys)))


def _fixes(diagnostic: Diagnostic, draft: Draft) -> list[Fix]:
    start, place = diagnostic.span.start, diagnostic.places[0]
    if citation := next((one for one in draft.document.citations if one.unfinished and one.start == start), None):
        return citing_fixes(draft, place, draft.format.style_of(citation), partial(_filled, draft, citation))
    reminder, sentence, _ = next(found for found in reminders(draft) if found[0].offset == start)
    return citing_fixes(draft, place, draft.style, partial(_replaced, draft, reminder, sentence)) if sentence else []


def _filled(draft: Draft, citation: Citation, keys: Sequence[str]) -> Written:
    start, end, text, cursor = draft.format.style_of(citation).fill(draft.source, citation, keys)
    return Written((Edit(draft.path, start, end, text),), cursor)


def _replaced(draft: Draft, reminder: Reminder, sentence: Sentence, keys: Sequence[str]) -> Written:
    span = Span(reminder.offset, reminder.end)
    around = draft.source[span.start - 1 : span.start] + draft.source[span.end : span.end + 1]
    if not reminder.in_text and around in ("()", "[]"):
        return aside_for(draft, sentence, Span(span.start - 1, span.end + 1), keys)  # they hold nothing else
    index = index_in_text(sentence, span.start)
    follows_sentence = index == len(sentence.text) and sentence.text.endswith((".", "!", "?"))
    if not sentence.text or (reminder.in_text and not follows_sentence):
        return aside_for(draft, sentence, span, keys)
    (cited,), cursor = aside_after(draft, sentence, _word_before(sentence, span.start), keys)
    if index_in_text(sentence, span.end) > index and not reminder.in_text:
        return Written((cited,), cursor)  # the macro that holds the note prints words too
    gone = removal(draft, span)
    if gone.start <= cited.start <= gone.end:
        return Written((gone._replace(text=cited.text + gone.text),), cursor)
    return Written((cited, gone), cursor)


def _insertion(draft: Draft, sentence: Sentence, offset: int) -> Edit:
    return aside_after(draft, sentence, _word_before(sentence, offset), ()).edits[0]


def _word_before(sentence: Sentence, offset: int) -> int:
    """A note that stands before its sentence is about all of it."""
    before = sentence.text[: index_in_text(sentence, offset)].rstrip()
    return (before or sentence.text).count(" ")


def _identity(found: Diagnostic) -> str:
    """An accepted sentence that gains an empty citation is a new finding. Two reminders in one are told apart."""
    word = f" {_word_before(found.sentence, found.span.start)}" if found.message == _REMINDER else ""
    return f"(unfinished{word}) {found.sentence.text}"


RULE = Rule(
    code="citation-unfinished",
    title="Unfinished citation",
    noun="unfinished citation",
    advice="The citation is empty, or a reminder such as (ref) or TODO stands for it. Fill it in.",
    check=_check,
    fixes=_fixes,
    identity=_identity,
    listed_under="unfinished",
)
