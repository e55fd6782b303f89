"""What tells one diagnostic from the next in a list."""

from citelsp.project.dismissals import sentence_id
from citelsp.prose.sentence import Sentence
from citelsp.review.diagnostic import Diagnostic
from citelsp.review.display import index_in_text
from citelsp.review.draft import Draft

_MOST_WORDS, _MOST_CHARACTERS = 5, 60


def headline(found: Diagnostic) -> str:
    """The message, with the confidence and the words before the place. Lists cut it short, so those come early."""
    quoted = _words_before(found)
    if found.confidence is None:
        return f'{found.message} After "{quoted}".' if quoted else found.message
    lead, colon, reason = found.message.removesuffix(".").partition(": ")
    return f'{lead} ({found.confidence:.0%}) after "{quoted}"{colon}{reason}.'


def id_of(found: Diagnostic) -> str:
    return sentence_id(found.identity)


def section_of(found: Diagnostic, draft: Draft) -> str:
    return _under_heading(found, draft).section


def is_in_section(found: Diagnostic, draft: Draft, name: str) -> bool:
    return lies_under(_under_heading(found, draft), name)


def lies_under(sentence: Sentence, name: str) -> bool:
    """A part of the heading is enough, in any case."""
    wanted = " ".join(name.split()).casefold()
    return any(wanted in heading.casefold() for heading in (sentence.section, sentence.chapter))


def _under_heading(found: Diagnostic, draft: Draft) -> Sentence:
    """What lies in no sentence, as in a table, goes with the prose before it."""
    if found.sentence.section or found.path != draft.path:
        return found.sentence
    index = draft.document.sentence_at(found.offset, or_before=True)
    return found.sentence if index is None else draft.sentences[index]


def _words_before(found: Diagnostic) -> str:
    sentence = found.sentence
    before = sentence.text[: index_in_text(sentence, found.offset)].rstrip()
    words = " ".join(before[-_MOST_CHARACTERS:].split(" ")[-_MOST_WORDS:])
    return words if words == before else f"…{words}"
