"""Where in the source a citation goes when it should follow a given word."""

from bisect import bisect_left
from itertools import chain
from typing import NamedTuple

from citelsp.prose.sentence import Sentence, Span, Wording
from citelsp.prose.splitting import awaits_its_number, is_abbreviation

_PUNCTUATION = ".,;:!?…—–"
_OPENING = "([\"'“‘"


class Placement(NamedTuple):
    """Offsets into the file."""

    word: Span  # the word that the citation follows: the one asked for, or the last of its emphasis or link
    insert_at: int  # before punctuation; after closing brackets, quotes and markup
    after_punctuation: int  # for styles that put the citation after the full stop or comma


def place_after(sentence: Sentence, word: int) -> Placement:
    wording, mapped = sentence.wording, sentence.wording.mapped
    if not mapped.text:
        return Placement(Span(sentence.start, sentence.end), sentence.end, sentence.end)
    words = _word_spans(mapped.text)
    word = min(word, len(words) - 1)
    if any(group.kind == "label" and mapped.starts[words[word].start] < group.end for group in wording.groups):
        word = len(words) - 1  # a citation cannot stand in an item's label, and looks lost straight after it
    word = _nearest_in_running_text(wording, words, word)
    while True:
        start, end = words[word]
        if end < len(mapped.text) and awaits_its_number(mapped.text[start:end].lstrip(_OPENING)):
            word += 1
            continue
        core_end = _core_end(mapped.text, start, end)
        insert_at = _outside_markup(wording, mapped.ends[core_end - 1])
        last_passed = mapped.text.count(" ", 0, bisect_left(mapped.starts, insert_at) - 1)
        if last_passed <= word:
            break
        word = last_passed
    late = _outside_markup(wording, max(insert_at, mapped.ends[end - 1]))
    base = sentence.base
    return Placement(Span(base + mapped.starts[start], base + mapped.ends[core_end - 1]), base + insert_at, base + late)


def _word_spans(text: str) -> list[Span]:
    spans, start = [], 0
    for word in text.split(" "):
        spans.append(Span(start, start + len(word)))
        start += len(word) + 1
    return spans


def _nearest_in_running_text(wording: Wording, words: list[Span], word: int) -> int:
    """A citation cannot follow displayed maths or a lone dash, so it goes to the word before."""
    displays = {group.start for group in wording.groups if group.kind == "display"}
    for index in chain(range(word, -1, -1), range(word + 1, len(words))):
        start, end = words[index]
        is_display = not displays.isdisjoint(wording.mapped.starts[start:end])
        if not is_display and wording.mapped.text[start:end].strip(_PUNCTUATION + _OPENING + "-"):
            return index
    return word


def _core_end(text: str, start: int, end: int) -> int:
    word = text[start:end]
    if end == len(text) and text.startswith("(") and word.endswith((".)", "!)", "?)")):
        word = word[:-1]  # the whole sentence is in brackets, and its citation belongs within them
    core = word.rstrip(_PUNCTUATION) or word
    # A lone stop that did not end the sentence is an abbreviation's, whether or not we know the word.
    is_mid_sentence = end < len(text) and word == f"{core}."
    keeps_its_stop = word.startswith(".", len(core)) and (is_mid_sentence or is_abbreviation(core.lstrip(_OPENING)))
    return start + len(core) + int(keeps_its_stop)


def _outside_markup(wording: Wording, offset: int) -> int:
    for group in sorted(wording.groups, key=lambda group: group.end):
        if group.start < offset < group.end <= wording.span.end:
            offset = group.end
    return offset
