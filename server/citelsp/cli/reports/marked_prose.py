"""A file's prose as HTML, with its findings marked in place and a card for each in the margin."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from citelsp.cli.console import without_controls
from citelsp.cli.reports.report import NEEDED, Entry, FileReport, index_in_text
from citelsp.prose.citation_removal import AUTHOR
from citelsp.prose.paragraph import MATHS
from citelsp.prose.sentence import TYPED, Sentence
from citelsp.prose.skipping import HEADING, TOO_SHORT

# The markup that takes the place of a sentence's text from one index to another.
Change = tuple[int, int, str]

_MOST_KEYS = 3  # of an existing citation; the rest are counted
_MOST_CANDIDATES = 3
_LONGEST_MARKUP = 40
_STAND_IN = re.compile(rf"\b(?:{MATHS}|{AUTHOR}|1|URL)\b")
_COMMENT = re.compile(r"(?<!\\)%|<!--")


def escaped(text: str) -> str:
    return html.escape(without_controls(text)).replace("##", "#&#35;")  # "##[" would be a command in a CI log


def prose_of(file: FileReport, listed: set[Entry]) -> Iterator[str]:
    """Findings that are not `listed` are there too, hidden until the slider asks for them."""
    entries: dict[int, list[Entry]] = defaultdict(list)
    for entry in [*file.entries, *file.reserve]:
        entries[entry.sentence.start].append(entry)
    # A footnote lies within its paragraph, and is shown after it.
    paragraphs: dict[int, list[Sentence]] = defaultdict(list)
    for sentence in file.sentences:
        paragraphs[sentence.paragraph].append(sentence)
    parts = groupby(paragraphs.values(), key=lambda sentences: sentences[0].section)
    for section, members in parts:
        yield f'<div class="part"><h3>{escaped(section)}</h3>\n' if section else '<div class="part">'
        for sentences in members:
            yield _paragraph([(one, entries.pop(one.start, [])) for one in sentences], file.source, listed)
        yield "</div>"
    if entries:
        yield '<div class="part"><h3>In tables and headings</h3>'
        yield from (_paragraph([(own[0].sentence, own)], file.source, listed) for own in entries.values())
        yield "</div>"


def _paragraph(sentences: list[tuple[Sentence, list[Entry]]], source: str, listed: set[Entry]) -> str:
    prose = " ".join(_sentence(sentence, own, source, listed) for sentence, own in sentences)
    margin = [_card(entry, entry in listed) for _, own in sentences for entry in own]
    if reasons := dict.fromkeys(filter(None, (_reason(sentence) for sentence, _ in sentences))):
        margin.append(f'<div class="reason">Not checked: {escaped(", ".join(reasons))}</div>')
    kind = sentences[0][0].wording.kind
    return f'<div class="paragraph"><p class="{kind}">{prose}</p><aside>{"".join(margin)}</aside></div>\n'


def _reason(sentence: Sentence) -> str | None:
    """Why it is not checked, where a reader would wonder."""
    return None if sentence.skipped in (HEADING, TOO_SHORT) else sentence.skipped


def _sentence(sentence: Sentence, entries: list[Entry], source: str, listed: set[Entry]) -> str:
    changes = [*_citations(sentence), *_stand_ins(sentence, source)]
    for entry in entries:
        label = "citation needed" if entry.code == NEEDED else "unfinished citation"
        hidden = "" if entry in listed else " hidden"
        mark = f'<mark class="{entry.code}" data-for="{entry.offset}"{hidden}>{label}</mark>'
        indexes = (index_in_text(sentence, offset) for offset in (entry.offset, *(at for at, _ in entry.also)))
        changes += [(index, index, mark) for index in indexes]
    pieces, done = [], 0
    for start, end, markup in sorted(changes):
        pieces += [escaped(sentence.text[done:start]), markup]
        done = max(done, end)
    pieces.append(escaped(sentence.text[done:]))
    return f'<span class="sentence{" skipped" if _reason(sentence) else ""}">{"".join(pieces)}</span>'


def _citations(sentence: Sentence) -> Iterator[Change]:
    for citation in sentence.citations:
        if citation.command != TYPED and not citation.unfinished:
            more = len(citation.keys) - _MOST_KEYS
            keys = ", ".join(citation.keys[:_MOST_KEYS]) + (f", +{more}" if more > 0 else "")
            index = index_in_text(sentence, sentence.base + citation.end)
            yield index, index, f"<cite> [{escaped(keys)}]</cite>"


def _stand_ins(sentence: Sentence, source: str) -> Iterator[Change]:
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
            yield *match.span(), f"<code>{escaped(typed) if is_fit else '[…]'}</code>"


def _stands_alone(sentence: Sentence, first: int, last: int) -> bool:
    """It is no piece of a longer expansion, such as "1 km", but for the word before a cross-reference's number."""
    mapped = sentence.wording.mapped
    end = index_in_text(sentence, sentence.base + mapped.ends[last])
    return not mapped.text[last + 1 : end].strip(" .,;:)") and mapped.starts[first] == mapped.starts[last]


def _card(entry: Entry, shown: bool) -> str:
    if entry.code == NEEDED:
        word = entry.sentence.text[: index_in_text(entry.sentence, entry.offset)].rpartition(" ")[2]
        confidence = f' data-confidence="{entry.confidence}"'
        heading = f"<b>{entry.confidence:.0%}</b><span>after <q>{escaped(word)}</q></span>"
        why = entry.message.partition(": ")[2]  # the mark says the rest
    else:
        confidence, heading, why = "", "<b>Unfinished</b>", entry.message
    explanation = f"<div>{escaped(why[:1].upper() + why[1:])}</div>" if why else ""
    items = "".join(
        f'<li title="{escaped(candidate.title)}"><code>{escaped(candidate.key)}</code> {escaped(candidate.label)}</li>'
        for candidate in entry.candidates[:_MOST_CANDIDATES]
        if candidate.fits
    )
    return (
        f'<div class="card {entry.code}" data-offset="{entry.offset}"{confidence}{"" if shown else " hidden"}>'
        f"<div>{heading}<small>line {entry.position.line}</small></div>{explanation}"
        f"{f'<ul>{items}</ul>' if items else ''}</div>"
    )
