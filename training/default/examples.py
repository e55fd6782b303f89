"""Labelled lone sentences: those whose citations were lifted out, and as many that never had one."""

import random
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from citelsp.prose.sentence import Sentence
from citelsp.scoring.gold import read_gold
from citelsp.scoring.lifting import is_liftable
from training.corpora.papers import Paper, fields_in, read_papers

SHORTEST, LONGEST = 5, 70  # words
_MOST_FROM_A_PAPER = 60
_MOST_REPEATS = 2
_HELD_OUT_PAIRS = 750
_NAMES_AUTHORS = re.compile(r"\bet al\b")
# "Name et al." without a citation does want one, so the model sees a few; but it is too easy to be measured on.
_SHARE_OF_NAMED_AUTHORS = 0.1
# Theses say "I", and the corpora nearly always "we".
_SHARE_IN_THE_SINGULAR = 0.15
_SINGULAR = {"we are": "I am", "we were": "I was", "we": "I", "our": "my", "us": "me", "ours": "mine"}
_SINGULAR |= {plural.capitalize(): one[0].upper() + one[1:] for plural, one in _SINGULAR.items()}
_PLURAL = re.compile(rf"\b(?:{'|'.join(_SINGULAR)})\b")


class Example(NamedTuple):
    text: str
    places: tuple[int, ...]  # the words that citations followed
    offset: float = 0.0  # what the way it was sampled adds to the log-odds that it cites


def is_well_formed(sentence: Sentence) -> bool:
    """A whole sentence. Fragments are mostly uncited, and the model should not learn to judge by shape."""
    text = sentence.text
    fits = SHORTEST <= text.count(" ") + 1 <= LONGEST and len(text) < 10 * LONGEST
    return fits and not sentence.skipped and "[1]" not in text and text.rstrip("\"'”’)").endswith((".", "?", "!", ":"))


def in_the_singular(text: str) -> str:
    return _PLURAL.sub(lambda plural: _SINGULAR[plural[0]], text)


def paper_examples(paper: Paper, chance: random.Random, *, training: bool) -> tuple[list[Example], list[Example]]:
    cited, uncited = [], []
    has_one_author = training and chance.random() < _SHARE_IN_THE_SINGULAR
    for sentence in filter(is_well_formed, paper.sentences):
        text = in_the_singular(sentence.text) if has_one_author else sentence.text
        example = Example(text, tuple(sorted({citation.word for citation in sentence.citations})))
        if "et al" in text and _NAMES_AUTHORS.search(text):
            only_after_names = all(sentence.text.split()[word].startswith("al.") for word in example.places)
            has_keys = all(citation.keys and not citation.narrative for citation in sentence.citations)
            if (
                training
                and example.places
                and only_after_names
                and has_keys
                and chance.random() < _SHARE_OF_NAMED_AUTHORS
            ):
                cited.append(example)
        elif is_liftable(sentence):
            cited.append(example)
        elif not sentence.cited:
            uncited.append(example)
    return chance.sample(cited, min(len(cited), _MOST_FROM_A_PAPER)), uncited


def balanced_examples(papers: Iterable[Paper], pairs: int, seed: int, *, training: bool) -> list[Example]:
    """Up to `pairs` cited and as many uncited. For training, a small field's cited sentences are used twice."""
    chance = random.Random(seed)
    cited: list[Example] = []
    uncited: list[Example] = []
    for paper in papers:
        own_cited, own_uncited = paper_examples(paper, chance, training=training)
        cited += own_cited
        uncited += own_uncited
        if len(cited) >= (1.3 if training else 4) * pairs:
            break
    cited = chance.sample(cited, len(cited)) * (_MOST_REPEATS if training else 1)
    count = min(pairs, len(cited), len(uncited))
    return cited[:count] + chance.sample(uncited, count)


def build_dataset(papers: Path, dataset: Path, pairs: int, seed: int) -> None:
    """`train.txt`, with at most `pairs` pairs from each field, and `dev/FIELD.txt` and `test/FIELD.txt`."""
    training = []
    for field in fields_in(papers):
        for split in ("train", "dev", "test"):
            source = tqdm(read_papers(papers, split, [field]), f"{field}, {split}", unit=" papers")
            if split == "train":
                training += balanced_examples(source, pairs, seed, training=True)
            elif examples := balanced_examples(source, _HELD_OUT_PAIRS, seed, training=False):
                write_examples(dataset / split / f"{field}.txt", examples)
    write_examples(dataset / "train.txt", training)


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    """In the form of the paper's gold standard, so that `citelsp eval --gold` reads it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", errors="replace") as file:
        for text, places, _ in examples:
            words = [_marked(word) if index in places else word for index, word in enumerate(text.split())]
            print(*words, file=file)


def read_examples(path: Path) -> list[Example]:
    return [Example(sentence.text, tuple(sorted(sentence.places))) for sentence in read_gold(path)]


def _marked(word: str) -> str:
    core = word.rstrip(".,;:!?") or word
    return f"{core} [1]{word[len(core) :]}"
