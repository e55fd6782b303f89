"""A file's paragraphs as HTML, with the findings marked in place and each one's card after its sentence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from citelsp.cli.reports.as_html.cards import Cards, escaped
from citelsp.cli.reports.report import Entry, FileReport
from citelsp.review import Sentence
from citelsp.review.display import cited_keys, stand_ins, why_skipped

_MOST_KEYS = 3  # of an existing citation; the rest are counted

_Flagged = tuple[Sentence, list[Entry]]


def paragraphs_of(file: FileReport, cards: Cards) -> Iterator[tuple[int, str]]:
    """Each with its offset. A finding that lies in no sentence, as in a table, makes a paragraph of its own."""
    draft = file.draft
    flagged = _by_sentence(entry for entry in (*file.entries, *file.reserve) if entry.diagnostic.path == draft.path)
    # A footnote lies within its paragraph, and is shown after it.
    paragraphs: dict[int, list[_Flagged]] = defaultdict(list)
    for sentence in draft.sentences:
        paragraphs[sentence.paragraph].append(flagged.pop(_key(sentence), (sentence, [])))
    for members in paragraphs.values():
        first = members[0][0]
        yield first.start, _paragraph(first.wording.kind, members, draft.source, cards)
    for sentence, entries in flagged.values():
        yield entries[0].diagnostic.offset, _paragraph("outside", [(sentence, entries)], draft.source, cards)


def excerpts_of(entries: Iterable[Entry], cards: Cards) -> Iterator[str]:
    """For findings in a file that is not shown, such as a bibliography."""
    for sentence, own in _by_sentence(entries).values():
        yield _paragraph("excerpt", [(sentence, own)], None, cards)


def _key(sentence: Sentence) -> tuple[int, str]:
    return sentence.start, sentence.text


def _by_sentence(entries: Iterable[Entry]) -> dict[tuple[int, str], _Flagged]:
    flagged: dict[tuple[int, str], _Flagged] = {}
    for entry in sorted(entries, key=lambda entry: entry.diagnostic.offset):
        sentence = entry.diagnostic.sentence
        flagged.setdefault(_key(sentence), (sentence, []))[1].append(entry)
    return flagged


def _paragraph(kind: str, members: list[_Flagged], source: str | None, cards: Cards) -> str:
    passages = []
    for sentence, entries in members:
        markup = _sentence(sentence, entries, source, cards)
        own = "".join(map(cards.card, entries))
        passages.append(f'<div class="passage">{markup}{own}</div>' if entries else markup)
    reasons = ", ".join(dict.fromkeys(filter(None, (why_skipped(sentence) for sentence, _ in members))))
    note = f'<div class="unchecked">Not checked: {escaped(reasons)}</div>' if reasons else ""
    return f'<div class="paragraph {kind}">{note}{" ".join(passages)}</div>\n'


def _sentence(sentence: Sentence, entries: list[Entry], source: str | None, cards: Cards) -> str:
    changes = [(index, index, _cite(keys)) for index, keys in cited_keys(sentence)]
    for start, end, typed in stand_ins(sentence, source) if source else ():
        changes.append((start, end, typed and f"<code>{escaped(typed)}</code>"))
    changes += [(index, index, mark) for entry in entries for index, mark in cards.marks(entry)]
    pieces, done = [], 0
    for start, end, markup in sorted(changes):
        pieces += [escaped(sentence.text[done:start]), markup]
        done = max(done, end)
    pieces.append(escaped(sentence.text[done:]))
    return f'<span class="sentence{" skipped" if why_skipped(sentence) else ""}">{"".join(pieces)}</span>'


def _cite(keys: tuple[str, ...]) -> str:
    more = f", +{len(keys) - _MOST_KEYS}" if len(keys) > _MOST_KEYS else ""
    return f"<cite> [{escaped(', '.join(keys[:_MOST_KEYS]))}{more}]</cite>"
