"""Train the reference ranker: python -m training.ranking.train PAPERS"""

import argparse
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from random import Random

import numpy as np
from tqdm import tqdm

from citelsp.errors import CitelspError
from citelsp.reference import Reference
from citelsp.suggest import terms
from citelsp.suggest.term_index import Table
from citelsp.suggest.weights import SHIPPED, Weights
from training.corpora.papers import Paper, fields_in, read_papers
from training.ranking.bibliographies import BORROWED, Shelf, by_scholar_key
from training.ranking.drafts import Exercise, has_own_keys, make_exercises
from training.ranking.examples import collect
from training.ranking.fitting import fit
from training.ranking.measuring import Tally, evidence_table, trust_table

_FEWEST_CITED = 10
_PAPERS_COUNTED, _SENTENCES_COUNTED = 200, 12_000  # of each field, for the rarity of words
_FEWEST_USES = 8
_DRAFTS = 250  # of each kind of paper
_PAPERS_PROBED = 200  # a field is passed over if none of its first papers lists its references
KINDS_OF_PAPER = ("numbered references", "the authors' keys", "references from other papers")


def word_rarity(folder: Path, random: Random) -> Table:
    """From about 0.2 for the commonest terms up to 1, by how many sentences hold each. Fields count alike."""
    texts = []
    for field in fields_in(folder):
        papers = islice(read_papers(folder, "train", [field]), _PAPERS_COUNTED)
        sample = [sentence.text for paper in papers for sentence in paper.sentences if not sentence.skipped]
        texts += random.sample(sample, min(len(sample), _SENTENCES_COUNTED))
    found = []
    for text in tqdm(texts, "Counting words", unit="sentence"):
        stems = terms.stem_list(text)
        found.append(np.array(list({*stems, *terms.pair_list(stems), *terms.gram_list(text)}), np.int64))
    ids, counts = np.unique(terms.joined(found), return_counts=True)
    common = counts >= _FEWEST_USES
    rarity = np.log(len(texts) / counts[common]) / np.log(len(texts) / (_FEWEST_USES / 2))
    return Table(ids[common], rarity.astype(np.float16).astype(np.float32), 1.0)


def with_references(folder: Path, split: str) -> list[Paper]:
    """The papers of the fields in which some list their references."""
    papers: list[Paper] = []
    for field in fields_in(folder):
        if any(paper.references for paper in islice(read_papers(folder, "train", [field]), _PAPERS_PROBED)):
            papers += tqdm(read_papers(folder, split, [field]), f"Reading {field}, {split}", unit="paper")
    return papers


def by_kind(papers: Sequence[Paper], known: Mapping[str, Reference]) -> list[list[Paper]]:
    """Those that cite enough works with a title, for each of KINDS_OF_PAPER."""
    kinds: list[list[Paper]] = [[] for _ in KINDS_OF_PAPER]
    for paper in papers:
        keys = dict.fromkeys(key for sentence in paper.sentences for key in sentence.keys)
        kind = int(has_own_keys(paper)) if paper.references else 2
        if not paper.references:
            paper = replace(paper, field=BORROWED, references=tuple(known[key] for key in keys if key in known))
        if sum(bool(reference.title) and reference.key in keys for reference in paper.references) >= _FEWEST_CITED:
            kinds[kind].append(paper)
    return kinds


def read_kinds(folder: Path) -> tuple[list[list[Paper]], list[list[Paper]]]:
    """For training, and for development."""
    train = with_references(folder, "train")
    known = by_scholar_key(reference for paper in train if has_own_keys(paper) for reference in paper.references)
    return by_kind(train, known), by_kind(with_references(folder, "dev"), known)


def exercises(
    papers: Sequence[Paper], lenders: Sequence[Paper], rarity: Table, count: int, seed: int, scraps: int = 0
) -> Iterator[Exercise]:
    """`count` drafts of the papers, each with some scraps. Unused entries come from the lenders' lists."""
    random = Random(seed)
    shelf = Shelf([[reference for reference in paper.references if reference.title] for paper in lenders], rarity)
    order = random.sample(papers, len(papers))
    for number in tqdm(range(count if papers else 0), "Making drafts", unit="draft"):
        for scrap in (False, *[True] * scraps):
            yield from make_exercises(order[number % len(order)], shelf, rarity, random, scrap=scrap)


def report(weights: Weights, dev: list[list[Paper]], train: list[list[Paper]], count: int, seed: int) -> str:
    tallies = []
    for own, lenders in zip(dev, train, strict=True):
        tally = Tally()
        for usage, tasks, _ in exercises(own, lenders, weights.rarity, count, seed):
            for question, answers in tasks:
                tally.add(weights, usage, question, answers)
        tallies += [tally] if tally.ranks else []
    return f"Development split\n\n{evidence_table(tallies)}\n\n{trust_table(tallies)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path, help="the folder that `python -m training.corpora` wrote")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: the weights that the package ships")
    parser.add_argument("--drafts", type=int, default=_DRAFTS)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    try:
        rarity = word_rarity(options.papers, Random(options.seed))
    except CitelspError as error:
        sys.exit(f"error: {error}")
    train, dev = read_kinds(options.papers)
    if not any(train) or not any(dev):
        sys.exit(f"error: too few papers in {options.papers} list their references; add the corpus elife or plos")
    drafts = chain.from_iterable(
        exercises(kind, kind, rarity, options.drafts, options.seed, scraps=3) for kind in train
    )
    weights = fit(collect(drafts, options.seed), rarity, options.epochs, options.seed)
    weights.save(options.out)
    print(report(weights, dev, train, options.drafts // 6, options.seed))


if __name__ == "__main__":
    main()
