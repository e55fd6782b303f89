"""Whole papers with citations lifted out, as the context stage is trained and measured on them."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from citelsp.predict.background import NO_BACKGROUND, Background
from citelsp.predict.results import Read, Reading
from citelsp.prose.sentence import Sentence
from citelsp.reference import Reference
from citelsp.scoring.lifting import is_liftable, lift
from training.corpora.papers import Paper, fields_in, read_papers
from training.default.libraries import library_of

_SURVEYS = re.compile(r"introduc|related|background|literature|previous|prior", re.IGNORECASE)
_SHORTEST_REVIEW = 30  # sentences


class LiftedText(NamedTuple):
    """Some sentences of one paper, after lifting."""

    sentences: Sequence[Sentence]
    places: dict[int, frozenset[int]]  # by the index of each lifted sentence
    share: float  # of the liftable sentences that were lifted
    background: Background = NO_BACKGROUND

    @property
    def wanted(self) -> list[int]:
        return [index for index, sentence in enumerate(self.sentences) if not sentence.cited and not sentence.skipped]


def held_out_papers(folder: Path, split: str, sentences_per_field: int) -> list[Paper]:
    papers = []
    for field in fields_in(folder):
        count = 0
        for paper in read_papers(folder, split, [field]):
            papers.append(paper)
            count += len(paper.sentences)
            if count >= sentences_per_field:
                break
    return papers


def read_all(papers: Sequence[Paper], read: Read) -> Mapping[str, Reading]:
    """Of every sentence that is uncited, or would be after lifting."""
    readings: dict[str, Reading] = {}
    for paper in tqdm(papers, "reading", unit=" papers"):
        texts = [s.text for s in paper.sentences if not s.skipped and (not s.cited or is_liftable(s))]
        readings.update(zip(texts, read(texts), strict=True))
    return readings


def lifted(sentences: Sequence[Sentence], share: float, seed: int) -> LiftedText:
    draft, citations = lift(sentences, share, seed)
    return LiftedText(draft, {index: frozenset(c.word for c in gone) for index, gone in citations.items()}, share)


def like_a_review(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The chapters on others' work, under a heading that does not say so. The corpora have few real reviews."""
    kept = [one._replace(section="Topic", chapter="Topic") for one in sentences if _SURVEYS.search(one.chapter)]
    return kept if len(kept) >= _SHORTEST_REVIEW else []


def varied_drafts(paper: Paper, spare: Sequence[Reference], chance: random.Random) -> Iterator[LiftedText]:
    """The paper as writers might have it open: nearly done or a first draft; whole, in part, or a scrap."""
    libraries = [library_of(paper, spare, kept, chance.choice([0, 30, 300, 1500]), chance) for kept in (0.4, 0.9)]
    for draft in _long_drafts(paper.sentences, chance):
        yield draft._replace(background=Background(library=chance.choice([None, *libraries])))
    yield from _bare_drafts(paper.sentences, chance)


def _long_drafts(whole: Sequence[Sentence], chance: random.Random) -> Iterator[LiftedText]:
    for share in (1 / 3, 1 / 3, 1 / 3, 2 / 3, 1):
        yield lifted(whole, share, chance.getrandbits(32))
    yield lifted([sentence for sentence in whole if not sentence.cited or is_liftable(sentence)], 1, 0)
    # What only the missing parts cite is on the subject, and yet has no place in these.
    for _, chapter in groupby(whole, key=lambda sentence: sentence.chapter):
        yield _by_chance(list(chapter), chance.choice([1 / 3, 1 / 3, 1]), chance)
    written = {paragraph for paragraph in sorted({one.paragraph for one in whole}) if chance.random() < 0.6}
    yield _by_chance([sentence for sentence in whole if sentence.paragraph in written], 1 / 3, chance)


def _bare_drafts(whole: Sequence[Sentence], chance: random.Random) -> Iterator[LiftedText]:
    bare = [sentence._replace(section="", chapter="") for sentence in whole]
    yield lifted(bare, chance.choice([1 / 3, 1]), chance.getrandbits(32))
    for _, paragraph in groupby(bare, key=lambda sentence: sentence.paragraph):
        if chance.random() < 0.15:
            yield _by_chance(list(paragraph), chance.choice([1 / 2, 1]), chance)
    for sentence in chance.sample(bare, len(bare) // 20):
        yield lifted([sentence], 1, 0)


def _by_chance(sentences: Sequence[Sentence], share: float, chance: random.Random) -> LiftedText:
    """Lift each on its own, since a share of a few would be rounded."""
    everything = lifted(sentences, 1, 0)
    places = {index: words for index, words in everything.places.items() if chance.random() < share}
    draft = [everything.sentences[index] if index in places else one for index, one in enumerate(sentences)]
    return LiftedText(draft, places, share)
