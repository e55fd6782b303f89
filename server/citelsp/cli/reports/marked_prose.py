"""A file's prose as HTML, with its findings marked in place and a card for each in the margin."""

import html
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from citelsp.cli.console import without_controls
from citelsp.cli.reports.report import Entry, FileReport
from citelsp.review import Sentence
from citelsp.review.display import cited_keys, index_in_text, stand_ins, why_skipped

_MOST_KEYS = 3  # of an existing citation; the rest are counted
_MOST_CANDIDATES = 3


def escaped(text: str) -> str:
    return html.escape(without_controls(text)).replace("##", "#&#35;")  # "##[" would be a command in a CI log


def prose_of(file: FileReport, listed: set[Entry]) -> Iterator[str]:
    """Findings that are not `listed` are there too, hidden until the slider asks for them."""
    entries: dict[int, list[Entry]] = defaultdict(list)
    for entry in [*file.entries, *file.reserve]:
        entries[entry.diagnostic.sentence.start].append(entry)
    # A footnote lies within its paragraph, and is shown after it.
    paragraphs: dict[int, list[Sentence]] = defaultdict(list)
    for sentence in file.draft.sentences:
        paragraphs[sentence.paragraph].append(sentence)
    parts = groupby(paragraphs.values(), key=lambda sentences: sentences[0].section)
    for section, members in parts:
        yield f'<div class="part"><h3>{escaped(section)}</h3>\n' if section else '<div class="part">'
        for sentences in members:
            yield _paragraph([(one, entries.pop(one.start, [])) for one in sentences], file.draft.source, listed)
        yield "</div>"
    if entries:
        yield '<div class="part"><h3>In tables and headings</h3>'
        for own in entries.values():
            yield _paragraph([(own[0].diagnostic.sentence, own)], file.draft.source, listed)
        yield "</div>"


def _paragraph(sentences: list[tuple[Sentence, list[Entry]]], source: str, listed: set[Entry]) -> str:
    prose = " ".join(_sentence(sentence, own, source, listed) for sentence, own in sentences)
    margin = [_card(entry, entry in listed) for _, own in sentences for entry in own]
    if reasons := dict.fromkeys(filter(None, (why_skipped(sentence) for sentence, _ in sentences))):
        margin.append(f'<div class="reason">Not checked: {escaped(", ".join(reasons))}</div>')
    kind = sentences[0][0].wording.kind
    return f'<div class="paragraph"><p class="{kind}">{prose}</p><aside>{"".join(margin)}</aside></div>\n'


def _sentence(sentence: Sentence, entries: list[Entry], source: str, listed: set[Entry]) -> str:
    changes = [(index, index, _cite(keys)) for index, keys in cited_keys(sentence)]
    for start, end, typed in stand_ins(sentence, source):
        changes.append((start, end, typed and f"<code>{escaped(typed)}</code>"))
    for entry in entries:
        found, hidden = entry.diagnostic, "" if entry in listed else " hidden"
        mark = f'<mark class="{_classes(entry)}" data-for="{found.offset}"{hidden}>{found.rule.title.lower()}</mark>'
        for offset in [place.insert_at for place in found.places] or [found.span.end]:
            changes.append((index := index_in_text(sentence, offset), index, mark))
    pieces, done = [], 0
    for start, end, markup in sorted(changes):
        pieces += [escaped(sentence.text[done:start]), markup]
        done = max(done, end)
    pieces.append(escaped(sentence.text[done:]))
    return f'<span class="sentence{" skipped" if why_skipped(sentence) else ""}">{"".join(pieces)}</span>'


def _cite(keys: tuple[str, ...]) -> str:
    more = f", +{len(keys) - _MOST_KEYS}" if len(keys) > _MOST_KEYS else ""
    return f"<cite> [{escaped(', '.join(keys[:_MOST_KEYS]))}{more}]</cite>"


def _classes(entry: Entry) -> str:
    return entry.diagnostic.code + " certain" * (entry.diagnostic.confidence is None)


def _card(entry: Entry, shown: bool) -> str:
    found = entry.diagnostic
    attributes = f'data-offset="{found.offset}" data-noun="{found.rule.noun}"{"" if shown else " hidden"}'
    if found.confidence is None:
        heading, why = f"<b>{found.rule.title}</b>", found.message
    else:
        word = found.sentence.text[: index_in_text(found.sentence, found.offset)].rpartition(" ")[2]
        attributes += f' data-confidence="{found.confidence}"'
        heading = f"<b>{found.confidence:.0%}</b><span>after <q>{escaped(word)}</q></span>"
        why = found.message.removeprefix(found.rule.title).lstrip(".: ")  # the mark says the rest
    explanation = f"<div>{escaped(why[:1].upper() + why[1:])}</div>" if why else ""
    items = "".join(
        f'<li title="{escaped(candidate.title)}"><code>{escaped(candidate.key)}</code> {escaped(candidate.label)}</li>'
        for candidate in entry.candidates[:_MOST_CANDIDATES]
        if candidate.fits
    )
    return (
        f'<div class="card {_classes(entry)}" {attributes}>'
        f"<div>{heading}<small>line {entry.position.line}</small></div>{explanation}"
        f"{f'<ul>{items}</ul>' if items else ''}</div>"
    )
