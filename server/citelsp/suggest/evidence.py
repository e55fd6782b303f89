"""The evidence for each entry at one place, as numbers. How much each counts is learned, not set here."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from citelsp.suggest import names, terms
from citelsp.suggest.phrase import Phrase
from citelsp.suggest.terms import Floats, Ids, Terms
from citelsp.suggest.usage import Question, Usage, closeness

# By kind, in the order in which `gather` gives them. Zero always means that there is no such evidence.
KINDS = {
    "title": (
        *("last words", "near words", "sentence", "new words", "rare words", "best word", "best near word"),
        *("pairs", "near pairs", "last letters", "near letters", "letters", "near description", "description"),
    ),
    "key": ("last letters", "letters", "last word", "word"),
    "names": ("last name", "name", "last acronym", "acronym"),
    "phrase": (
        *("title words", "title letters", "citing sentences", "key initials"),
        *("name", "in title", "key", "acronym", "author", "cited after it", "alone", "elsewhere", "another item"),
    ),
    "authors": ("near", "named", "year"),
    "surroundings": ("sentence before", "sentence after", "paragraph", "heading", "manuscript"),
    "citing sentences": ("near words", "sentence", "letters", "last words", "paragraph", "all"),
    "nearness": ("same sentence", "before", "after", "around", "paragraph", "section"),
    "cited together": ("citation", "paragraph", "like titles", "same authors", "authors cited"),
    "use": ("never", "once", "times", "not yet", "older", "newer"),
    "file order": ("follows", "precedes", "near", "ordered follows", "ordered precedes", "ordered near", "among cited"),
}
FEATURES = [(kind, name) for kind, features in KINDS.items() for name in features]
# These come a second time, as a share of the best entry's.
COMPARED = [row for row, (kind, _) in enumerate(FEATURES) if kind in ("title", "surroundings", "citing sentences")]
_SITUATION = ("entries", "uncited", "share uncited", "mentions", "beside", "words", "after a name", "in a list", "end")
COLUMNS = [
    *FEATURES,
    *((FEATURES[row][0], f"{FEATURES[row][1]}, of the best") for row in COMPARED),
    *(("situation", name) for name in _SITUATION),
]

_PARAGRAPH_REACH = 6
_NEIGHBOURS = 12
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d\b")


def gather(usage: Usage, question: Question) -> Floats:
    """A row for each of COLUMNS, and a column for each entry."""
    place = _Place(usage, question)
    parts = [place.title(), place.key_and_names(), place.phrase.evidence(), place.authors(), place.surroundings()]
    parts += [place.citing_sentences(), place.nearness(), place.cited_together(), place.use(), place.file_order()]
    evidence = np.empty((len(COLUMNS), len(usage.entries)), np.float32)
    for row, values in zip(range(len(FEATURES)), chain.from_iterable(parts), strict=True):
        evidence[row] = values
    compared = evidence[COMPARED]
    evidence[len(FEATURES) : -len(_SITUATION)] = compared / (compared.max(axis=1, keepdims=True) + 0.03)
    evidence[-len(_SITUATION) :] = np.array(place.situation())[:, None]
    return evidence


class _Place:
    def __init__(self, usage: Usage, question: Question) -> None:
        self.usage, self.entries, self.question = usage, usage.entries, question
        self.sentence = question.sentence
        self.text = self.sentence.text
        self.chunks = self.text.split()
        self.stems, self.grams = terms.stems(self.text), terms.grams(self.text)
        words = np.arange(len(self.chunks))
        # What comes before an earlier citation in the sentence is spoken for.
        earlier = [citation.word for citation in self.sentence.citations if citation.word < question.word]
        unclaimed = np.where(words <= max(earlier, default=-1), 0.4, 1.0)
        last, near = closeness(words, question.word, 2), closeness(words, question.word, 8)
        self.views = np.array([last * unclaimed, near * unclaimed, unclaimed], np.float32)
        self.distances = usage.positions - question.position
        self.pull = np.exp(-np.abs(self.distances) / 4)  # of each mention
        self.paragraph = self._paragraph_stems()
        self.phrase = Phrase(usage, question)

    def _seen(self, found: Terms) -> tuple[Ids, Floats]:
        """The terms, weighed three ways: by being among the last words, by being near, and all alike."""
        return found.ids, self.views[:, found.words]

    def _named(self, find: Callable[[str], list[str]]) -> Terms:
        return terms.located([tuple(map(terms.term_id, find(chunk))) for chunk in self.chunks])

    def _by_entry(self, of_mentions: np.ndarray) -> Floats:
        """The greatest value among each entry's mentions."""
        best = np.zeros(len(self.entries), np.float32)
        np.maximum.at(best, self.usage.rows, of_mentions.astype(np.float32))
        return best

    def _paragraph_stems(self) -> tuple[Ids, Ids]:
        """The stems of the sentences round this one, and how many sentences away each is."""
        here, paragraphs = self.question.position, self.usage.paragraphs
        around = range(max(0, here - _PARAGRAPH_REACH), min(len(paragraphs), here + _PARAGRAPH_REACH + 1))
        others = [other for other in around if other != here and paragraphs[other] == paragraphs[here]]
        stems = [terms.distinct_stems(self.usage.sentences[other].text) for other in others]
        steps = np.repeat(np.array(others, np.int64) - here, np.array([len(ids) for ids in stems], np.int64))
        return terms.joined(stems), steps

    def title(self) -> Iterator[Floats]:
        ids, views = self._seen(self.stems)
        fairly_near = (views[1] + views[2]) / 2
        new = fairly_near * (self.usage.first_use.of(ids) >= self.question.position - 1)
        rare = fairly_near / np.sqrt(self.usage.sentence_counts.of(ids))
        yield from self.entries.titles.cosines(ids, np.vstack([views, new, rare]))
        yield from self.entries.titles.strongest(ids, np.vstack([rare, views[0]]))
        ids, views = self._seen(terms.pairs(self.text))
        yield from self.entries.title_pairs.cosines(ids, views[[2, 0]])
        yield from self.entries.title_grams.cosines(*self._seen(self.grams))
        ids, views = self._seen(self.stems)
        yield from self.entries.descriptions.cosines(ids, views[1:])

    def key_and_names(self) -> Iterator[Floats]:
        ids, views = self._seen(self.grams)
        yield from self.entries.key_grams.cosines(ids, views[::2])
        found = self._named(names.names_in)
        ids, views = self._seen(found)
        looks_like_a_name = np.array([0.5 if chunk.islower() else 1.0 for chunk in self.chunks], np.float32)
        views = views[::2] * looks_like_a_name[found.words]
        yield from self.entries.key_names.strongest(ids, views)
        yield from self.entries.names.strongest(ids, views)
        ids, views = self._seen(self._named(names.acronyms_in))
        yield from self.entries.initials.strongest(ids, views[::2])

    def authors(self) -> Iterator[np.ndarray]:
        ids, views = self._seen(self._named(names.capitalised_in))
        yield from self.entries.authors.strongest(ids, views[1:])
        yield np.isin(self.entries.years, [int(year) for year in _YEAR.findall(self.text)])

    def surroundings(self) -> Iterator[Floats]:
        ids, steps = self.paragraph
        views = np.array([steps == -1, steps == 1, np.exp(-np.abs(steps) / 6)], np.float32)
        yield from self.entries.descriptions.cosines(ids, views / self.usage.sentence_counts.of(ids) ** 0.25)
        heading = terms.distinct_stems(self.sentence.section)
        yield from self.entries.titles.cosines(heading, np.ones((1, len(heading)), np.float32))
        yield self.usage.topicality

    def citing_sentences(self) -> Iterator[np.ndarray]:
        usage = self.usage
        ids, views = self._seen(self.stems)
        gram_ids, gram_views = self._seen(self.grams)
        around, steps = self.paragraph
        of_places = np.vstack(
            [
                usage.context_stems.cosines(ids, views[1:]),
                usage.context_grams.cosines(gram_ids, gram_views[1:2]),
                usage.context_ends.cosines(ids, views[:1]),
                usage.context_stems.cosines(around, np.exp(-np.abs(steps) / 3).astype(np.float32)[None]),
            ]
        )
        # A sentence is trivially like itself, and the paragraph like its own sentences.
        of_mentions = of_places[:, usage.places] * (self.distances != 0)
        of_mentions[-1] *= np.abs(self.distances) > _PARAGRAPH_REACH
        yield from map(self._by_entry, of_mentions)
        yield np.sqrt(np.bincount(usage.rows, of_mentions[0] ** 2, len(self.entries)))

    def nearness(self) -> Iterator[np.ndarray]:
        usage, here = self.usage, self.question.position
        yield self._by_entry(self.distances == 0)
        yield self._by_entry(self.pull * (self.distances < 0))
        yield self._by_entry(self.pull * (self.distances > 0))
        yield np.log1p(np.bincount(usage.rows, np.exp(-np.abs(self.distances) / 30), len(self.entries)))
        for parts in (usage.paragraphs, usage.sections):
            yield self._by_entry(parts[usage.positions] == (-1 if here == usage.nowhere else parts[here]))

    def cited_together(self) -> Iterator[Floats]:
        usage, entries = self.usage, self.entries
        near = self._by_entry(self.pull)
        elsewhere = np.abs(self.distances) > 3
        for groups in (usage.places, usage.paragraphs[usage.positions]):
            # What the other entries of each group bring to a mention.
            company = np.bincount(groups, near[usage.rows])[groups] - near[usage.rows]
            yield np.log1p(self._by_entry(elsewhere * company / np.sqrt(np.bincount(groups)[groups])))
        neighbours = [row for row in np.argsort(-near, kind="stable")[:_NEIGHBOURS].tolist() if near[row] > 0.05]
        others = near <= 0.05
        yield (
            others
            * entries.titles.cosines(*_weighed([entries.title_stems[row] for row in neighbours], near[neighbours]))[0]
        )
        authors = [list(entries.author_ids[row]) for row in neighbours]
        yield others * entries.authors.cosines(*_weighed(authors, near[neighbours]))[0]
        yield (usage.times_cited == 0) * usage.authors_cited

    def use(self) -> Iterator[np.ndarray]:
        times = self.usage.times_cited
        yield from (times == 0, times == 1, np.log1p(times) / 2)
        yield (times > 0) & (self._by_entry(self.distances <= 0) == 0)
        age = np.nan_to_num(self.usage.usual_year - self.entries.years)
        yield from (np.log1p(np.maximum(side, 0)) / 4 for side in (age, -age))

    def file_order(self) -> Iterator[np.ndarray]:
        usage = self.usage
        first = np.zeros(len(usage.rows))
        first[usage.first_mentions] = 1
        pull = first * np.exp(-np.abs(self.distances) / 8)
        before = (self.distances < 0) | ((self.distances == 0) & (usage.words <= self.question.word))
        steps = np.arange(-8, 9)
        fading = np.exp(-np.abs(steps) / 2.5) * (steps != 0)
        sides = [
            _spread(self._by_entry(pull * before), fading * (steps > 0)),
            _spread(self._by_entry(pull * ~before), fading * (steps < 0)),
            _spread(self._by_entry(pull), fading),
        ]
        yield from sides
        yield from (side * usage.orderliness for side in sides)
        cited = usage.times_cited > 0
        yield _spread(cited - cited.mean(), fading / fading.sum())

    def situation(self) -> list[float]:
        size, uncited = len(self.entries), int((self.usage.times_cited == 0).sum())
        # Capped at the largest sizes that training shows.
        sizes = [np.log(min(count, most) + 1) / 6 for count, most in ((size, 5000), (uncited, 5000))]
        mentions, words = np.log1p(min(len(self.usage.rows), 300)) / 6, np.log1p(min(len(self.stems.ids), 50)) / 4
        is_last = self.question.word >= len(self.chunks) - 1
        place = [self.phrase.name is not None, bool(self.phrase.other_items), is_last]
        return [*sizes, uncited / size, mentions, bool(self.question.beside), words, *place]


def _weighed(texts: list[list[int]], weights: Floats) -> tuple[Ids, Floats]:
    lengths = np.array([len(text) for text in texts], np.int64)
    return np.fromiter(chain.from_iterable(texts), np.int64), np.repeat(weights, lengths)[None]


def _spread(values: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    return np.convolve(values, kernel)[len(kernel) // 2 :][: len(values)]
