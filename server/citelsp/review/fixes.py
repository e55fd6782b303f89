"""The edits that answer a finding. They need no model, so an editor gets them at once, on the current text."""

import re
from collections.abc import Sequence

from citelsp.project.style import Style
from citelsp.prose.sentence import Citation, Sentence
from citelsp.prose.switches import switch_off_file
from citelsp.review.draft import Draft
from citelsp.review.finding import NEEDED, Edit, Finding, Place


def finding_at(draft: Draft, offset: int) -> Finding | None:
    """The unfinished citation here; else what would be found if the model chose the word here."""
    for finding in draft.unfinished:
        if finding.place.span.start <= offset <= finding.place.span.end:
            return finding
    holding = [index for index in draft.wanted if draft.sentences[index].start <= offset <= draft.sentences[index].end]
    if not holding:
        return None
    index = max(holding, key=lambda index: draft.sentences[index].start)  # a footnote, rather than its sentence
    sentence = draft.sentences[index]
    place = draft.place(sentence, _word_at(sentence, offset))
    return Finding("citation-needed", draft.path, sentence, index, place, 0.0, NEEDED)


def can_cite(draft: Draft, finding: Finding, key: str) -> bool:
    return _style(draft, finding).holds(key)


def fix(draft: Draft, finding: Finding, keys: Sequence[str] = (), place: Place | None = None) -> Edit:
    """Insert a citation, at one of `finding.also` if that is given; or fill an unfinished one."""
    style = _style(draft, finding)
    if finding.citation is not None:
        return _fill(draft.source, finding.citation, style, keys)
    place = place or finding.place
    text = style.citation(keys)
    return Edit(place.insert_at, place.insert_at, text, len(text) - 1)


def switch_off(draft: Draft) -> Edit:
    offset, text = switch_off_file(draft.source, draft.language)
    return Edit(offset, offset, text, len(text))


def _style(draft: Draft, finding: Finding) -> Style:
    if finding.citation is None:
        return draft.style
    return Style("[@]" if finding.citation.command == "@" else finding.citation.command, "")


def _fill(source: str, citation: Citation, style: Style, keys: Sequence[str]) -> Edit:
    """Only the reminder or the gap is replaced, so that real keys and page numbers beside it stay."""
    start, end = citation.keys_span
    for key in citation.keys:
        if key and citation._replace(keys=(key,)).unfinished:
            reminder = re.compile(rf"(?<![^\s,;@{{`]){re.escape(key)}(?![^\s,;}}\]`.])")
            if match := reminder.search(source, start, citation.end) or reminder.search(source, citation.start, end):
                start, end = match.span()
                break
    else:
        start = end if source[start:end].strip(" \t\r\n@") else start
    text = style.written(keys)
    if style.command == "[@]" and source[start - 1 : start] == "@":
        text = text.removeprefix("@")
    return Edit(start, end, text, len(text))


def _word_at(sentence: Sentence, offset: int) -> int:
    mapped = sentence.wording.mapped
    begun = [index for index, start in enumerate(mapped.starts) if sentence.base + start <= offset]
    return mapped.text.count(" ", 0, begun[-1] if begun else 0)
