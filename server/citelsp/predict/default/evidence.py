"""What the document says about each sentence and each of its candidate places, as numbers.

Users' models are trained on these columns, and each reads as many as there were then. So a new one goes at the end.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citelsp.predict.background import NO_BACKGROUND, Background, keys_in
from citelsp.predict.default import summary
from citelsp.predict.default.cues import Cues, cues_of
from citelsp.predict.default.entries import entry_evidence
from citelsp.predict.default.mentions import Mentions
from citelsp.predict.results import Reading
from citelsp.prose.sentence import Sentence

Floats = NDArray[np.float32]

_SECTION_KINDS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"introduc|motivation",
        r"related|background|literature|previous|prior|state of the art|review|histor",
        r"method|approach|model|architecture|framework|algorithm|design|theor|prelimin",
        r"data|setup|set-up|setting|implementation|material|baseline|training|software",
        r"result|experiment|evaluat|ablation|analys|perform|compar",
        r"discussion|limitation|future",
        r"conclu|summary",
        r"^$",
    )
]
# Why a sentence that reads as if it cited may be fine as it is.
EXCUSES = ("own_work", "next_cites", "goes_on")
_KINDS = ("item", "caption", "footnote")
_NEARBY = 10  # sentences on each side
_SCRAP = 10  # sentences: fewer than these say little about how densely a text cites


class Evidence(NamedTuple):
    """A row for each sentence asked about."""

    summaries: Floats
    inputs: Floats  # (sentence, feature)
    places: Floats  # (sentence, candidate, feature)
    is_open_name: NDArray[np.bool_]  # (sentence, candidate): it follows a name that is cited nowhere
    is_new_name: NDArray[np.bool_]  # the same, or something used, at its first mention; not if the authors claim it
    cited_lately: Floats  # (sentence, candidate): 0 unless it follows a name cited earlier, and near 1 if just before
    excuses: Floats  # (sentence, excuse): 1 for each of `EXCUSES` that it has
    density: float  # the share of the manuscript's sentences that cite


def paragraph_mates(sentences: Sequence[Sentence], wanted: Sequence[int]) -> list[int]:
    """The sentences that must be read to judge those wanted: they, and the uncited ones in their paragraphs."""
    chosen, paragraphs = set(wanted), {sentences[index].paragraph for index in wanted}
    return [
        index
        for index, sentence in enumerate(sentences)
        if index in chosen or (sentence.paragraph in paragraphs and not (sentence.skipped or sentence.wording.cited))
    ]


def gather(
    sentences: Sequence[Sentence],
    readings: Mapping[int, Reading],
    wanted: Sequence[int],
    background: Background = NO_BACKGROUND,
) -> Evidence:
    # An abstract is no first mention, and a switched-off part no context.
    kept = [index for index, sentence in enumerate(sentences) if not sentence.skipped or index in readings]
    # Some formats have a footnote inside its paragraph, where it would part two sentences that follow each other.
    _, firsts, numbers = np.unique(
        [sentences[index].paragraph for index in kept], return_index=True, return_inverse=True
    )
    order, row_of = np.array(kept, np.intp)[np.argsort(firsts[numbers], kind="stable")], np.zeros(len(sentences), int)
    before, after = ([one for one in part if not one.skipped] for part in (background.before, background.after))
    checked = [*before, *[sentences[index] for index in order.tolist()], *after]
    everything = [*background.before, *sentences, *background.after]
    row_of[order] = len(before) + np.arange(len(order))
    rows = row_of[list(wanted)]
    summaries = np.zeros((len(checked), summary.WIDTH), np.float32)
    packed = np.frombuffer(b"".join([reading.summary[: summary.SIZE] for reading in readings.values()]), np.float32)
    summaries[row_of[list(readings)]] = packed.reshape(-1, summary.WIDTH)

    texts = [sentence.wording.mapped.text for sentence in checked]
    cited = np.array([sentence.wording.cited for sentence in checked], np.float32)
    paragraph = np.zeros(len(checked), np.intp)  # the other files are one, apart from all of this file's
    paragraph[row_of[kept]] = 1 + numbers
    chance = (1 - cited) / (1 + np.exp(-summaries[:, summary.LOGIT].clip(-20, 20)))
    neighbours = [*_beside(chance, paragraph), _others(chance, paragraph) / (_others(1 - cited, paragraph) + 0.5)]
    mentions = Mentions(checked, [sentence for sentence in everything if sentence.skipped == "abstract"])
    cues, heads = cues_of(texts), summaries[rows]
    flow, excuses = _flow(cues, mentions, cited, chance, paragraph)

    library, words = background.library, heads[:, summary.WORDS].astype(np.int64)
    keys = keys_in(everything) | background.far_keys if library else ()
    entries, place_entries = entry_evidence(library, keys, texts, rows, words)
    places, is_open, is_new, lately = _places(checked, mentions, rows, heads)
    places = np.concatenate([places, _table(place_entries)], 2)
    expected_place = (places * np.exp(heads[:, summary.BEST, None])).sum(1)
    inputs = [
        heads[:, [summary.LOGIT]] / np.float32(3),
        heads[:, summary.GIST],
        _surroundings(checked, cited, paragraph)[rows],
        _table(neighbours)[rows],
        _terms(mentions)[rows],
        expected_place,
        _table(entries),
        flow[rows],
    ]
    return Evidence(heads, np.hstack(inputs), places, is_open, is_new, lately, excuses[rows], density_of(cited))


def density_of(cited: Sequence[bool] | Floats) -> float:
    return float(np.sum(cited) / (len(cited) + _SCRAP))


def _flow(
    cues: Cues, mentions: Mentions, cited: Floats, chance: Floats, paragraph: NDArray[np.intp]
) -> tuple[Floats, Floats]:
    """How each sentence hangs on its neighbours, and its excuses."""
    total, terms = mentions.per_sentence, mentions.counts + 2
    repeats = (3 * total(mentions.since_mention == 1) / terms).astype(np.float32)
    is_fresh_name = mentions.is_name & (mentions.earlier == 0) & ~mentions.cited_anywhere & ~mentions.is_own
    fresh_names = total(is_fresh_name)
    (cited_before, cited_after), repeated = _beside(cited, paragraph), _beside(repeats, paragraph)[1]
    follows = np.maximum(cues("refers_back"), cues("concludes"))
    explained = _beside(np.maximum(cues("illustrates"), cues("refers_back")), paragraph)[1]
    opens = 1 - _beside(np.ones_like(cited), paragraph)[0]
    columns: list[NDArray[np.generic]] = [
        *(repeats, repeats * cited_before, follows * cited_before),
        *(repeated, repeated * cited_after, explained * cited_after, opens * cited_after),
        *_beside(chance, paragraph, distance=2),
        *_beside(cited, paragraph, distance=3),
        *_beside(cues("first_person"), paragraph),
        *_beside(cues("earlier_work"), paragraph),
        *(_beside(cues(name), paragraph)[1] for name in ("refers_back", "concludes", "illustrates", "turns", "adds")),
        _others(cues("first_person"), paragraph) / (_others(np.ones_like(cited), paragraph) + 0.5),
        np.log1p(fresh_names),
        np.log1p(total(mentions.is_name & mentions.cited_anywhere & ~mentions.cited_earlier)),
        np.log(terms) / 2,
    ]
    own_work = np.maximum(cues("first_person"), cues("points_inside"))
    is_topic = np.maximum(opens, explained)
    excuses = _table([own_work, is_topic * cited_after, follows * cited_before])
    return np.hstack([_table(columns), cues.table]), excuses


def _surroundings(sentences: Sequence[Sentence], cited: Floats, paragraph: NDArray[np.intp]) -> Floats:
    count, everyone = len(sentences), np.ones_like(cited)
    position, running = np.arange(count), np.concatenate([[0], np.cumsum(cited)])
    first, last = np.maximum(position - _NEARBY, 0), np.minimum(position + _NEARBY + 1, count)
    mates = _others(everyone, paragraph)
    columns: list[NDArray[np.generic]] = [
        *_beside(everyone, paragraph),
        *_beside(cited, paragraph),
        *_beside(cited, paragraph, distance=2),
        np.log1p(mates) / 2,
        _others(cited, paragraph) / (mates + 0.5),
        _others(cited, paragraph) > 0,
        3 * (running[last] - running[first] - cited) / (last - first),
        everyone * 5 * cited.mean(),
        everyone * cited.any(),
        # Capped, so that a thesis in one file looks like a long paper.
        np.log1p(np.minimum(position, 200)) / 4,
        everyone * np.log(min(count, 200)) / 4,
    ]
    settings = b"".join([_setting(sentence.section, sentence.chapter, sentence.wording.kind) for sentence in sentences])
    return np.hstack([_table(columns), np.frombuffer(settings, np.uint8).reshape(count, -1).astype(np.float32)])


@lru_cache(maxsize=4096)
def _setting(section: str, chapter: str, kind: str) -> bytes:
    headings = [bool(pattern.search(heading)) for heading in (section, chapter) for pattern in _SECTION_KINDS]
    return bytes([*headings, *(kind == other for other in _KINDS)])


def _terms(mentions: Mentions) -> Floats:
    total, named, new = mentions.per_sentence, mentions.is_name, mentions.earlier == 0
    terms, names = mentions.counts + 0.5, total(named) + 0.5
    counts = [named, named & new, named & mentions.cited_earlier, named & ~mentions.cited_anywhere]
    return _table(
        [
            *(np.log1p(total(which)) for which in counts),
            total(named * np.log1p(mentions.earlier)) / names / 2,
            total(named * np.log(mentions.total)) / names / 2,
            total(new) / terms,
            total(mentions.total == 1) / terms,
            total(np.log1p(mentions.earlier)) / terms / 2,
            total(mentions.near_citation_earlier) / terms,
            total(mentions.is_own) > 0,
            total(named & mentions.in_abstract) / names,
            total(mentions.in_abstract) / terms,
            total(_lately(mentions.since_mention)) / terms,
            total(named * _lately(mentions.since_mention)) / names,
            total(named * _lately(mentions.since_citation)) / names,
        ]
    )


def _places(
    sentences: Sequence[Sentence], mentions: Mentions, rows: NDArray[np.intp], summaries: Floats
) -> tuple[Floats, NDArray[np.bool_], NDArray[np.bool_], Floats]:
    words = summaries[:, summary.WORDS].astype(np.int64)
    before = [mentions.terms[row].before for row in rows.tolist()]
    term = np.array([[terms[word] for word in four] for terms, four in zip(before, words.tolist(), strict=True)])
    mention = np.where(term < 0, -1, mentions.starts[rows, None] + term)

    def of_term(values: NDArray[np.generic]) -> Floats:
        return np.append(values.astype(np.float32), np.float32(0))[mention]

    is_last = words == np.array([len(terms) - 1 for terms in before])[:, None]
    closing = [
        citation.word == len(terms.before) - 1
        for sentence, terms in zip(sentences, mentions.terms, strict=True)
        for citation in sentence.wording.citations
        if not citation.grammatical
    ]
    habit_of_closing = 2 * (sum(closing) + 2) / (len(closing) + 4) - 1
    is_name, earlier, anywhere = map(of_term, (mentions.is_name, mentions.cited_earlier, mentions.cited_anywhere))
    columns = [
        summaries[:, summary.BEST].clip(-8) / 3,
        summaries[:, summary.EACH].clip(-8) / 3,
        is_last,
        habit_of_closing * (2 * is_last - 1),
        term >= 0,
        is_name,
        earlier,
        anywhere,
        of_term(mentions.earlier == 0),
        of_term(np.log1p(mentions.earlier)) / 2,
        of_term(np.log(mentions.total)) / 2,
        of_term(mentions.near_citation_earlier),
        np.full(words.shape, np.log(min(len(sentences), 200)) / 4),
        of_term(mentions.is_own),
        of_term(mentions.in_abstract),
        of_term(_lately(mentions.since_mention)),
        of_term(_lately(mentions.since_citation)),
        is_name * earlier,
    ]
    used = (mentions.terms[row].used for row in rows.tolist())
    is_used = np.array([[word in some for word in four] for some, four in zip(used, words.tolist(), strict=True)])
    is_new = (np.maximum(is_name, is_used) > anywhere) & (of_term((mentions.earlier > 0) | mentions.is_own) == 0)
    return _table(columns), is_name > anywhere, is_new, is_name * of_term(_lately(mentions.since_citation))


def _lately(sentences_since: NDArray[np.float64]) -> NDArray[np.float64]:
    """Authors cite a name again some sections on, but seldom on the same page."""
    return _NEARBY / (_NEARBY + sentences_since)


def _beside(values: Floats, paragraph: NDArray[np.intp], distance: int = 1) -> tuple[Floats, Floats]:
    """The value of the sentence before, and of the one after; zero where that is in another paragraph."""
    before, after = np.zeros_like(values), np.zeros_like(values)
    together = paragraph[distance:] == paragraph[:-distance]
    before[distance:], after[:-distance] = values[:-distance] * together, values[distance:] * together
    return before, after


def _others(values: Floats, paragraph: NDArray[np.intp]) -> Floats:
    """The sum over the other sentences of each one's paragraph."""
    sums: Floats = np.bincount(paragraph, values).astype(np.float32)[paragraph]
    return sums - values


def _table(columns: Sequence[NDArray[np.generic]]) -> Floats:
    return np.stack(columns, axis=-1, dtype=np.float32, casting="unsafe")
