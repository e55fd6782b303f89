"""Where the key of a work that is yet to be looked up will go."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from citelsp.errors import CitelspError
from citelsp.identifiers import Identifier, Written, find_identifiers, parse_identifier
from citelsp.prose.paragraph import lone_sentence
from citelsp.prose.sentence import Sentence, Span
from citelsp.review.check import diagnose
from citelsp.review.diagnostic import Diagnostic, Edit
from citelsp.review.draft import Draft
from citelsp.review.rewriting import aside_for

_NEAR = 1000  # characters
_TRIAL_KEY = "citelspTrial"
# What goes with a link, from the inside out: a pattern for the text before it, and one for the text after.
_WRAPPERS = [
    (re.compile(f"(?:{before})\\Z", re.IGNORECASE), re.compile(after))
    for before, after in (
        (r"\\(?:url|doi|nolinkurl|texttt)\{", r"\}"),
        (r"\\href\{[^{}]*\}\{", r"\}"),
        (r"\\href\{", r"\}\{(?:\\\w+\{)?(?i:doi|arxiv|pmid|http|10\.)[^{}]*\}{1,2}"),
        (r"\[", r"\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)?\)"),
        (r"\[(?:doi|arxiv|pmid|http|10\.)[^\[\]]*\]\(", r"\)"),
        (r"\[\]\(", r"\)"),
        (r'#link\("', r'"\)(?!\[)'),
        ("<", ">"),
        (r"\b(?:doi|arxiv):[ ~]?", ""),
        (r"(?<!\])\(", r"\)"),
        (r"(?<![\^\w])\[", r"\](?![(\[{])"),
    )
]
# The rest of a link whose words are the author's own, and stay.
_WORDED_LINKS = [
    (re.compile(f"(?:{before})\\Z"), re.compile(after))
    for before, after in ((r"\]\(", r"\)"), (r"\\href\{", r"\}\{[^{}]*\}"), (r'#link\("', r'"\)\[[^\[\]]*\]'))
]


class Spot(NamedTuple):
    """An empty citation in a text as it was."""

    source: str
    edits: tuple[Edit, ...]  # none where no citation can stand, as in a comment
    cursor: int  # where the key goes in the first edit's text
    sentence: Sentence

    def citing(self, draft: Draft, key: str) -> list[Edit]:
        """In the draft's text, which may have been typed on since."""
        if not self.edits:
            return []
        first, *others = self.edits
        at = first.start + self.cursor
        written = self.source[: first.start] + first.text + self.source[first.end :]
        if (text := draft.format.completed(written, Span(at, at), key)) is None:
            raise CitelspError(f"The key {key!r} cannot be written in a citation; rename it in the bibliography.")
        first = first._replace(text=first.text[: self.cursor] + text + first.text[self.cursor :])
        return [_moved(edit, self.source, draft.source) for edit in (first, *others)]


def at_finding(draft: Draft, found: Diagnostic) -> Spot | None:
    empty = next((fix for fix in found.rule.fixes(found, draft) if fix.cursor is not None), None)
    return empty and Spot(draft.source, empty.edits, empty.cursor or 0, found.sentence)


def at_cursor(draft: Draft, offset: int) -> Spot:
    """In the citation that is being typed, or else after the word there."""
    if typed := draft.format.key_at(draft.source, offset, draft.manuscript.definitions):
        if (key := draft.source[typed.start : typed.end]) and any(key in one.keys for one in draft.document.citations):
            raise CitelspError("Put the cursor after a word, or where a new key goes.")
        return Spot(draft.source, (Edit(draft.path, *typed, ""),), 0, _sentence(draft, offset))
    while draft.source[offset : offset + 1].isalnum():
        offset += 1
    return _replacing(draft, Span(offset, offset))


def identifier_at(draft: Draft, asked: Span) -> Written | None:
    """One that is pasted there, or typed as a key."""
    start = max(0, asked.start - _NEAR)
    for found in _identifiers(draft, start, min(asked.end, asked.start + _NEAR) + _NEAR):
        span = _as_key(draft, found) or _with_wrappers(draft.source, Span(found.start, found.end))
        around = next((one for one in draft.document.citations if one.start <= found.start < one.end), None)
        start, end = (around.start, around.end) if around and len(around.keys) == 1 else span
        if start <= asked.end and asked.start <= end:
            return found
    return None


def at_identifier(draft: Draft, identifier: Identifier, near: int) -> Spot:
    """In its place, wherever that has moved to."""
    same = [found for found in _identifiers(draft, 0, len(draft.source)) if found.identifier == identifier]
    if not same:
        raise CitelspError(f"{identifier} is no longer in {draft.path.name}, so nothing was changed.")
    found = min(same, key=lambda one: abs(one.start - near))
    if key := _as_key(draft, found):
        return Spot(draft.source, (Edit(draft.path, *key, ""),), 0, _sentence(draft, found.start))
    holding = (one for one in diagnose(draft) if one.span.start <= found.start and found.end <= one.span.end)
    reminders = (at_finding(draft, one) for one in holding if one.places and one.path == draft.path)
    if reminder := next(filter(None, reminders), None):  # as in "% TODO cite doi:..."
        return reminder
    span = _with_wrappers(draft.source, Span(found.start, found.end))
    if link := next(filter(None, (_widened(draft.source, span, *ends) for ends in _WORDED_LINKS)), None):
        span = Span(link.end, link.end)
    return _replacing(draft, span)


def _identifiers(draft: Draft, start: int, end: int) -> Iterator[Written]:
    for identifier, first, last in find_identifiers(draft.source[start:end]):
        yield Written(identifier, start + first, start + last)
    for citation in draft.document.citations:
        for key in citation.keys if start <= citation.start < end else ():
            at = draft.source.find(key, citation.keys_span.start, citation.end)
            if at >= 0 and (bare := parse_identifier(key)):
                yield Written(bare, at, at + len(key))


def _as_key(draft: Draft, found: Written) -> Span | None:
    source, (_, start, end) = draft.source, found
    if source.endswith("@{", 0, start) and source.startswith("}", end):
        return Span(start - 1, end + 1)
    in_citation = any(one.keys_span.start <= start < one.keys_span.end for one in draft.document.citations if one.keys)
    is_typed = draft.format.key_at(source, start, draft.manuscript.definitions) is not None
    return Span(start, end) if is_typed or (in_citation and source[start - 1] in '@{,`<"') else None


def _with_wrappers(source: str, span: Span) -> Span:
    for before, after in _WRAPPERS:
        span = _widened(source, span, before, after) or span
    return span


def _widened(source: str, span: Span, before: re.Pattern[str], after: re.Pattern[str]) -> Span | None:
    opening = before.search(source, max(0, span.start - 300), span.start)
    closing = opening and after.match(source, span.end)
    return Span(opening.start(), closing.end()) if opening and closing else None


def _replacing(draft: Draft, span: Span) -> Spot:
    sentence = _sentence(draft, span.start)
    (edit, *_), _ = aside_for(draft, sentence, span, [_TRIAL_KEY])
    tried = draft.source[: edit.start] + edit.text + draft.source[edit.end :]
    if not any(_TRIAL_KEY in one.keys for one in draft.format.parse(tried, draft.manuscript.definitions).citations):
        return Spot(draft.source, (), 0, sentence)
    empty = edit._replace(text=edit.text.replace(_TRIAL_KEY, ""))
    return Spot(draft.source, (empty,), edit.text.index(_TRIAL_KEY), sentence)


def _sentence(draft: Draft, offset: int) -> Sentence:
    index = draft.document.sentence_at(offset, or_before=True)
    return lone_sentence("") if index is None else draft.sentences[index]


def _moved(edit: Edit, old: str, new: str) -> Edit:
    """Where the text before it, or the text after it, is as it was."""
    if old == new or (edit.end < len(old) and new.startswith(old[: edit.end + 1])):
        return edit
    if edit.start and new.endswith(old[edit.start - 1 :]):
        return edit._replace(start=edit.start + len(new) - len(old), end=edit.end + len(new) - len(old))
    raise CitelspError("The text has changed at that place, so nothing was added; search again.")
