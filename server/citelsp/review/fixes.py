"""The edits that answer a finding. They need no model, so an editor gets them at once, on the current text."""

from collections.abc import Sequence

from citelsp.formats.style import Style
from citelsp.prose.sentence import Sentence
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
        return Edit(*style.fill(draft.source, finding.citation, keys))
    place = place or finding.place
    text = style.after(draft.source[place.insert_at - 1]).citation(keys)
    return Edit(place.insert_at, place.insert_at, text, len(text) - 1)


def switch_off(draft: Draft) -> Edit:
    offset, text = draft.format.switch_off(draft.source)
    return Edit(offset, offset, text, len(text))


def _style(draft: Draft, finding: Finding) -> Style:
    if finding.citation is None:
        return draft.style
    return draft.format.style_of(finding.citation)


def _word_at(sentence: Sentence, offset: int) -> int:
    mapped = sentence.wording.mapped
    begun = [index for index, start in enumerate(mapped.starts) if sentence.base + start <= offset]
    return mapped.text.count(" ", 0, begun[-1] if begun else 0)
