"""Edits that put a citation where the author typed something else."""

from collections.abc import Sequence
from dataclasses import replace

from citelsp.formats.style import Style
from citelsp.prose.placement import Placement, place_after
from citelsp.prose.sentence import Sentence, Span
from citelsp.review.citing import Written
from citelsp.review.diagnostic import Edit
from citelsp.review.draft import Draft

_SPACES = " \t~\u00a0"
_NEWLINES = "\r\n"


def aside_after(draft: Draft, sentence: Sentence, word: int, keys: Sequence[str]) -> Written:
    at, style = draft.style.placed(draft.source, sentence, place_after(sentence, word))
    text = style.citation(keys)
    return Written((Edit(draft.path, at, at, text),), len(text) - style.tail)


def aside_for(draft: Draft, sentence: Sentence, span: Span, keys: Sequence[str]) -> Written:
    """In place of the span, spaced as the author's other citations are, and on their side of a full stop."""
    start, end, moved, style = _surroundings(draft, sentence, span)
    text = moved + style.citation(keys)
    return Written((Edit(draft.path, start, end, text),), len(text) - style.tail)


def annotated_for(
    draft: Draft, sentence: Sentence, span: Span, keys: Sequence[str], notes: tuple[str, str]
) -> Edit | None:
    """As `aside_for`, with notes before and after the keys. None where the style cannot hold them."""
    start, end, moved, style = _surroundings(draft, sentence, span)
    text = style.annotated(keys, *notes) if any(notes) else style.citation(keys)
    return Edit(draft.path, start, end, moved + text) if text else None


def removal(draft: Draft, span: Span) -> Edit:
    """With the space before it; with its line if it has one to itself, so that no paragraph is parted."""
    source = draft.source
    start, end = _space_before(source, span.start), span.end
    rest = len(source[end : end + 200]) - len(source[end : end + 200].lstrip(_SPACES)) + end
    if source[start - 1 : start] not in _NEWLINES:
        return Edit(draft.path, span.start if source[end : end + 1].isalnum() else start, end, "")
    if source[rest : rest + 1] not in _NEWLINES:
        return Edit(draft.path, span.start, rest, "")
    return Edit(draft.path, start, min(rest + 1 + source.startswith("\r\n", rest), len(source)), "")


def _surroundings(draft: Draft, sentence: Sentence, span: Span) -> tuple[int, int, str, Style]:
    """What is replaced, the punctuation that must move ahead of the citation, and the style for that spot."""
    source, end = draft.source, span.end
    start = _space_before(source, span.start)
    _, style = draft.style.placed(source, sentence, Placement(span, max(start, 1), max(start, 1)))
    if source[start - 1 : start] in "\r\n([{|&>" or span.start <= sentence.start:
        return span.start, end, "", replace(style, space="")
    stop = source[end : end + 1]
    if style.after_punctuation and stop in (".", ",") and not source[end + 1 : end + 2].strip():
        return start, end + 1, stop, style
    return start, end, "", style


def _space_before(source: str, offset: int) -> int:
    before = source[max(0, offset - 200) : offset]
    kept = before.rstrip(_SPACES)
    return offset - len(before) + len(kept.removesuffix("\\") if kept != before and kept[-2:] != "\\\\" else kept)
