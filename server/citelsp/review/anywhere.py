"""Citing where the author asks to, whether or not anything was found there."""

from collections.abc import Sequence

from citelsp.prose.names import name_before
from citelsp.prose.sentence import TYPED, Citation, Sentence, Span
from citelsp.review.citing import Written, citing_fixes, inserting_fixes, place_in
from citelsp.review.diagnostic import Edit, Fix, Place
from citelsp.review.display import index_in_text
from citelsp.review.draft import Draft
from citelsp.review.suggestions import named

_TITLE = "Cite a reference here"
_STAND_IN_KEY = "citelspkey"


def cite_here(draft: Draft, asked: Span) -> list[Fix]:
    """The fixes that a finding there would have. None outside prose."""
    selected = draft.source[asked.start : asked.end]
    end = asked.start + len(selected.rstrip())
    index = draft.document.sentence_at(end)
    if index is None and selected:
        index = draft.document.sentence_at(end, or_before=True)
    if index is None or draft.sentences[index].end < asked.start or not draft.sentences[index].text:
        return []
    sentence = draft.sentences[index]
    word = _word_meant(draft, sentence, end, is_selection=bool(selected))
    there = [one for one in sentence.citations if one.word == word and one.command != TYPED]
    if any(one.unfinished for one in there):
        return []  # it has fixes of its own
    fixes = (there and _joining_fixes(draft, sentence, there[-1])) or inserting_fixes(
        draft, place_in(draft, sentence, word)
    )
    return [fix if fix.key else fix._replace(title=_TITLE) for fix in fixes]


def _word_meant(draft: Draft, sentence: Sentence, offset: int, is_selection: bool) -> int:
    """The last that is selected, or that the cursor has just left; the name that it is in; else the sentence's last."""
    text, at = sentence.text, index_in_text(sentence, offset)
    word = text.count(" ", 0, max(at - 1, 0))
    in_citation = any(one.start <= offset - sentence.base < one.end for one in sentence.citations)
    if is_selection or in_citation or (at and text[at - 1] != " " and not text[at : at + 1].isalnum()):
        return word
    name = name_before(text, text.count(" ", 0, at), named(draft).plain)
    return name.place if name else text.count(" ")


def _joining_fixes(draft: Draft, sentence: Sentence, citation: Citation) -> list[Fix]:
    """The key joins the citation that is there, if that is written as plainly as a fix would write it."""
    style, span = draft.format.style_of(citation), Span(sentence.base + citation.start, sentence.base + citation.end)
    if citation.narrative or not all(map(style.holds, citation.keys)):
        return []
    if "".join(draft.source[span.start : span.end].split()) != "".join(style.citation(citation.keys).split()):
        return []

    def write(keys: Sequence[str]) -> Written:
        before, _, after = style.citation([*citation.keys, *keys, _STAND_IN_KEY]).rpartition(_STAND_IN_KEY)
        text = style.citation([*citation.keys, *keys]) if keys else before + after
        return Written((Edit(draft.path, *span, text),), len(before))

    return citing_fixes(draft, Place(span, span.start + 1, ""), style, write)
