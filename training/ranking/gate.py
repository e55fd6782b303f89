"""Show from which score a reference's fix comes first: python -m training.ranking.gate PAPERS"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from citelsp.predict.predictor import Predictor
from citelsp.prose.names import cited_names
from citelsp.review.names import Names
from citelsp.suggest.named import named_entries
from citelsp.suggest.ranker import rank
from citelsp.suggest.usage import Question
from citelsp.suggest.weights import Weights, load_weights
from training.corpora.papers import Paper
from training.ranking.bibliographies import Shelf
from training.ranking.drafts import Exercise, with_citations
from training.ranking.train import KINDS_OF_PAPER, exercises, read_kinds

_SCORES = (0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
_DRAFTS = 40  # of each kind

Trials = list[tuple[float, bool]]  # the score of the first reference, 0 if it does not fit, and whether it is right


def trials(weights: Weights, drafts: Iterable[Exercise], predictor: Predictor) -> Iterator[tuple[str, float, bool]]:
    """Each lifted citation at its own place; and each sentence that lost them all, at the model's place."""
    for usage, tasks, lost in drafts:
        names = Names({"": ((), usage.sentences)}, "", named_entries(usage.entries.references))
        asked = [("the author's place", question, answers) for question, answers in tasks]
        bare = sorted({question.position for question, _ in tasks if not question.sentence.cited})
        for position, reading in zip(bare, predictor.read([usage.sentences[at].text for at in bare]), strict=True):
            sentence = usage.sentences[position]
            name = names.subject(sentence, reading.word)
            keys = names.later_keys(sentence, name) if name else ()
            hint = keys[0] if len(keys) == 1 else ""
            asked.append(("the model's place", Question(sentence, position, reading.word, (), hint), lost[position]))
        for way, question, answers in asked:
            if answers:  # as in a finished manuscript, whose bibliography has all that it cites
                best = next(rank(weights, usage, question))
                yield way, best.chance * best.fits, best.row in answers


def gate_table(groups: Mapping[str, Trials]) -> str:
    lines = [f"| from the score | {' | '.join(groups)} |", "| --- " * (len(groups) + 1) + "|"]
    for least in _SCORES:
        passed = [[right for score, right in group if score >= least] for group in groups.values()]
        shares = [sum(rights) / max(len(rights), 1) for rights in passed]
        cells = zip(shares, passed, groups.values(), strict=True)
        lines.append(f"| {least} | {' | '.join(f'{s:.0%} of {len(p) / len(g):.0%}' for s, p, g in cells)} |")
    return "\n".join(lines)


def further_names(papers: Sequence[Paper], shelf: Shelf, random: Random) -> Counter[tuple[float, bool]]:
    """By their confidence, the names asked for in cited sentences: as they are, and with one citation lifted."""
    counts: Counter[tuple[float, bool]] = Counter()
    for paper in papers:
        own = [reference for reference in paper.references if reference.title]
        entries, sentences = named_entries([*own, *shelf.related(own, len(own), random)]), paper.sentences
        finished = Names({"": ((), sentences)}, "", entries)
        counts.update((sure, False) for sentence in finished.own.citing for _, sure in finished.further(sentence))
        for at, sentence in enumerate(sentences):
            for name, keys in cited_names(sentence.wording, entries.plain) if not sentence.skipped else ():
                staying = [one for one in sentence.citations if not name.first <= one.word <= name.place]
                if keys and staying:
                    lifted = with_citations(sentence, staying)
                    names = Names({"": ((), [*sentences[:at], lifted, *sentences[at + 1 :]])}, "", entries)
                    counts.update((sure, True) for asked, sure in names.further(lifted) if asked == name)
    return counts


def report(weights: Weights, dev: list[list[Paper]], train: list[list[Paper]], count: int, seed: int) -> str:
    groups: dict[str, Trials] = defaultdict(list)
    counts: Counter[tuple[float, bool]] = Counter()
    predictor = Predictor()
    for kind, own, lenders in zip(KINDS_OF_PAPER, dev, train, strict=True):
        for way, score, right in trials(weights, exercises(own, lenders, weights.rarity, count, seed), predictor):
            groups[f"{kind}, {way}"].append((score, right))
        shelf = Shelf([[entry for entry in paper.references if entry.title] for paper in lenders], weights.rarity)
        counts += further_names(own[:count], shelf, Random(seed))
    names = (
        f"Further names of confidence {sure}: the author cites {counts[sure, True]}, and not {counts[sure, False]}"
        for sure in sorted({sure for sure, _ in counts})
    )
    return "\n".join(["Right, of the share that passes\n", gate_table(groups), *names])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path, help="the folder that `python -m training.corpora` wrote")
    parser.add_argument("--drafts", type=int, default=_DRAFTS)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    train, dev = read_kinds(options.papers)
    print(report(load_weights(), dev, train, options.drafts, options.seed))


if __name__ == "__main__":
    main()
