"""A sentence as a person should see it, where that differs from what the model reads."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from citelsp.formats.latex.words import known_symbol
from citelsp.project.bibliography.reading import libraries, references
from citelsp.prose.assembly import RUN_IN_LEVEL
from citelsp.prose.citation_removal import AUTHOR
from citelsp.prose.paragraph import MATHS, NO_BREAK
from citelsp.prose.sentence import TYPED, Sentence
from citelsp.prose.skipping import HEADING, TOO_SHORT
from citelsp.review.draft import Draft

_LONGEST_MARKUP = 40
_STAND_IN = re.compile(rf"\b(?:{MATHS}|{AUTHOR}|1|URL)\b")
_COMMENT = re.compile(r"(?<!\\)%|<!--")
_FORMULA = re.compile(r"\$|\\[(\[]|\\(?:num|ensuremath)")
_LABEL = re.compile(r"(?:[a-zA-Z]{2,8}[:-])?([^{}()\[\]`#@<>]+)[})\]`>]*$")
_TYPEFACE = r"\\(?:(?:math|text)[a-z]*|operatorname|ensuremath|bm|boldsymbol|left|right)\b"
_MATHS_MARKUP = re.compile(rf"{_TYPEFACE}|\\[()]|[${{}}`]|\\([a-zA-Z]+)")


class ShownHeading(NamedTuple):
    offset: int
    level: int
    text: str
    is_run_in: bool


def headings(draft: Draft) -> Iterator[ShownHeading]:
    """With their formulas spelled out, for which the model reads "X"."""
    for offset, level, title, _, parts in draft.document.headings:
        pieces = (
            part if isinstance(part, str) else _spelled_out(draft.source[offset + part.start : offset + part.end])
            for part in parts
        )
        if text := " ".join("".join(pieces).replace(NO_BREAK, " ").split()) or title:
            yield ShownHeading(offset, level, text, level >= RUN_IN_LEVEL)


def has_references(draft: Draft) -> bool:
    return bool(references(draft.manuscript) or libraries(draft.manuscript).references)


def index_in_text(sentence: Sentence, offset: int) -> int:
    """How much of the sentence's plain text comes before an offset into the file."""
    return bisect_left(sentence.wording.mapped.starts, offset - sentence.base)


def word_before(sentence: Sentence, offset: int) -> str:
    return sentence.text[: index_in_text(sentence, offset)].rstrip(" .,;:").rpartition(" ")[2]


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
            if match[0] == "1" and not _FORMULA.match(typed) and (label := _LABEL.search(typed[-200:])):
                typed = f"‹{label[1]}›"  # only the typesetter knows its number
            is_fit = len(typed) <= _LONGEST_MARKUP and not _COMMENT.search(typed)
            yield *match.span(), typed if is_fit else "[…]"


def _spelled_out(formula: str) -> str:
    """A command that is no known symbol is most likely the author's macro for its own name."""
    if _COMMENT.search(formula):
        return "[…]"
    return _MATHS_MARKUP.sub(lambda found: (known_symbol(found[0]) or found[1]) if found[1] else "", formula)


def _stands_alone(sentence: Sentence, first: int, last: int) -> bool:
    """It is no piece of a longer expansion, such as "1 km", but for the word before a cross-reference's number."""
    mapped = sentence.wording.mapped
    end = index_in_text(sentence, sentence.base + mapped.ends[last])
    return not mapped.text[last + 1 : end].strip(" .,;:)") and mapped.starts[first] == mapped.starts[last]
