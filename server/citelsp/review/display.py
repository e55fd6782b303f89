"""A sentence as a person should see it, where that differs from what the model reads."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from citelsp.prose.citation_removal import AUTHOR
from citelsp.prose.paragraph import MATHS
from citelsp.prose.sentence import TYPED, Sentence
from citelsp.prose.skipping import HEADING, TOO_SHORT

_LONGEST_MARKUP = 40
_STAND_IN = re.compile(rf"\b(?:{MATHS}|{AUTHOR}|1|URL)\b")
_COMMENT = re.compile(r"(?<!\\)%|<!--")


def index_in_text(sentence: Sentence, offset: int) -> int:
    """How much of the sentence's plain text comes before an offset into the file."""
    return bisect_left(sentence.wording.mapped.starts, offset - sentence.base)


def why_skipped(sentence: Sentence) -> str | None:
    """Only where a reader would wonder."""
    return None if sentence.skipped in (HEADING, TOO_SHORT) else sentence.skipped


def cited_keys(sentence: Sentence) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The keys of each citation, and the index in the text where they stood."""
    for citation in sentence.citations:
        if citation.command != TYPED and not citation.unfinished:
            yield index_in_text(sentence, sentence.base + citation.end), citation.keys


def stand_ins(sentence: Sentence, source: str) -> Iterator[tuple[int, int, str]]:
    """The model reads "X" for maths and "1" for any cross-reference. A person is better served by what was typed."""
    mapped = sentence.wording.mapped
    citation_starts = {citation.start for citation in sentence.citations}
    for match in _STAND_IN.finditer(mapped.text):
        first, last = match.start(), match.end() - 1
        start, end = mapped.starts[first], mapped.ends[last]
        typed = " ".join(source[sentence.base + start : sentence.base + end].split())
        if match[0] == AUTHOR:
            if start in citation_starts and typed != AUTHOR:
                yield *match.span(), ""  # its keys are shown
        elif typed != match[0] and _stands_alone(sentence, first, last):
            is_fit = len(typed) <= _LONGEST_MARKUP and not _COMMENT.search(typed)
            yield *match.span(), typed if is_fit else "[…]"


def _stands_alone(sentence: Sentence, first: int, last: int) -> bool:
    """It is no piece of a longer expansion, such as "1 km", but for the word before a cross-reference's number."""
    mapped = sentence.wording.mapped
    end = index_in_text(sentence, sentence.base + mapped.ends[last])
    return not mapped.text[last + 1 : end].strip(" .,;:)") and mapped.starts[first] == mapped.starts[last]
