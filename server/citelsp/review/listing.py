"""What tells one diagnostic from the next in a list."""

from functools import lru_cache

from citelsp.project.dismissals import sentence_id
from citelsp.review.diagnostic import Diagnostic
from citelsp.review.display import index_in_text
from citelsp.review.draft import Draft

_MOST_WORDS, _MOST_CHARACTERS = 5, 60


def headline(found: Diagnostic) -> str:
    """The message, with the confidence and the words before the place. Lists cut it short, so those come early."""
    quoted = _words_before(found.sentence.text, index_in_text(found.sentence, found.offset))
    if found.confidence is None:
        return f'{found.message} After "{quoted}".' if quoted else found.message
    lead, colon, reason = found.message.removesuffix(".").partition(": ")
    return f'{lead} ({found.confidence:.0%}) after "{quoted}"{colon}{reason}.'


def id_of(found: Diagnostic) -> str:
    return sentence_id(found.identity)


def section_of(found: Diagnostic, draft: Draft) -> str:
    return _titles_over(found, draft)[-1]


def is_in_section(found: Diagnostic, draft: Draft, name: str) -> bool:
    return any(is_named(title, name) for title in _titles_over(found, draft))


def section_titles(draft: Draft) -> set[str]:
    return {heading.title for heading in (*draft.manuscript.headings_over(draft.path, 0), *draft.document.headings)}


def is_named(title: str, name: str) -> bool:
    """A part of the heading is enough, in any case."""
    return " ".join(name.split()).casefold() in title.casefold()


def _titles_over(found: Diagnostic, draft: Draft) -> list[str]:
    """The nearest last. A sentence knows it best: a footnote may be written far from its mark."""
    headings = draft.manuscript.headings_over(draft.path, found.offset) if found.path == draft.path else []
    titles, sentence = ["", *(heading.title for heading in headings)], found.sentence
    return titles if sentence.section in ("", titles[-1]) else [sentence.chapter, sentence.section]


@lru_cache(maxsize=8192)  # an editor is sent every headline again at each keystroke
def _words_before(text: str, index: int) -> str:
    before = text[:index].rstrip(" ([")
    words = " ".join(before[-_MOST_CHARACTERS:].split(" ")[-_MOST_WORDS:])
    return words if words == before else f"…{words}"
