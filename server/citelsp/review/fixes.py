"""The edits that answer a finding. They need no model, so an editor gets them at once, on the current text."""

import re
from collections.abc import Sequence

from citelsp.project.style import Style
from citelsp.prose.sentence import Citation, Sentence
from citelsp.prose.switches import switch_off_file
from citelsp.review.draft import Draft
from citelsp.review.finding import NEEDED, Edit, Finding, Place

_EMPTY_BRACES = re.compile(r"\{(\s*)\}")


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
        return _fill(draft, finding.citation, style, keys)
    place = place or finding.place
    text = style.after(draft.source[place.insert_at - 1]).citation(keys)
    return Edit(place.insert_at, place.insert_at, text, len(text) - 1)


def switch_off(draft: Draft) -> Edit:
    offset, text = switch_off_file(draft.source, draft.language)
    return Edit(offset, offset, text, len(text))


def _style(draft: Draft, finding: Finding) -> Style:
    if finding.citation is None:
        return draft.style
    return Style("[@]" if finding.citation.command == "@" else finding.citation.command, "")


def _fill(draft: Draft, citation: Citation, style: Style, keys: Sequence[str]) -> Edit:
    """Only the reminder or the gap is replaced, so that real keys and page numbers beside it stay."""
    source = draft.source
    start, end = _reminder(source, citation) or _gap(source, citation)
    if style.language == "latex" and not source[citation.start : start].rstrip().endswith(("{", ",")):
        # The author's own macro holds the reminder, or the braces are not typed yet.
        text = Style(citation.command, "").citation(keys)
        return Edit(citation.start, citation.end, text, len(text) - 1)
    if style.language == "markdown" and source.endswith("@{", 0, start) and source.startswith("}", end):
        start, end = start - 1, end + 1
    text = style.written(keys)
    if style.language == "markdown" and source[start - 1 : start] == "@":
        text = text.removeprefix("@")
    return Edit(start, end, text, len(text))


def _reminder(source: str, citation: Citation) -> tuple[int, int] | None:
    for key in citation.keys:
        if key and citation._replace(keys=(key,)).unfinished:
            alone = re.compile(rf"(?<![^\s,;@{{`]){re.escape(key)}(?![^\s,;}}\]`.])")
            # From the keys on, since a note before them may say TODO as well.
            if match := alone.search(source, citation.keys_span.start, citation.end):
                return match.span()
    return None


def _gap(source: str, citation: Citation) -> tuple[int, int]:
    """Where a macro wraps the citation, `keys_span` is the whole of that macro."""
    braces = _EMPTY_BRACES.search(source, *citation.keys_span)
    takes_keys = braces and citation.keys_span.start == citation.start and not any(citation.keys)
    return braces.span(1) if braces and takes_keys else citation.keys_span


def _word_at(sentence: Sentence, offset: int) -> int:
    mapped = sentence.wording.mapped
    begun = [index for index, start in enumerate(mapped.starts) if sentence.base + start <= offset]
    return mapped.text.count(" ", 0, begun[-1] if begun else 0)
