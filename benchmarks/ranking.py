"""How often the author's reference is ranked first, and how fast: python -m benchmarks.ranking MANUSCRIPTS_FOLDER"""

import argparse
import csv
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from statistics import median
from time import perf_counter

from citelsp.project.bibliography.reading import references
from citelsp.project.files import absolute
from citelsp.project.manuscript import Manuscript
from citelsp.project.workspace import Workspace
from citelsp.prose.sentence import Span
from citelsp.review.draft import prepare
from citelsp.review.first_mentions import by_name
from citelsp.review.judging import Predictor, judge
from citelsp.review.manuscript_evaluation import lifted_files, questions
from citelsp.review.rewriting import removal
from citelsp.review.rules.citation_needed import RULE
from citelsp.review.suggestions import suggest, warm_up
from citelsp.suggest.entries import Entries
from citelsp.suggest.ranker import rank
from citelsp.suggest.usage import Question, Usage
from citelsp.suggest.weights import load_weights
from training.ranking.measuring import Tally, evidence_table, trust_table

_LARGEST = "pca-bigbib"
_TIMED_SENTENCES = 100
_BARE = "without abstracts and keywords"
_AT_THE_END = "asked once a sentence, at its end, for any of its keys"


def roots(folder: Path) -> Iterator[tuple[str, Path]]:
    with (folder / "SOURCES.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            yield row["name"], min((folder / row["name"]).glob(row["root"].split()[0]))


def tally(manuscript: Manuscript, seeds: int) -> tuple[Tally, dict[str, list[int]]]:
    """The questions of `citelsp eval --manuscript`, and the ranks in two other ways of asking."""
    counted, weights, known = Tally(), load_weights(), references(manuscript)
    others: dict[str, list[int]] = {_BARE: [], _AT_THE_END: []}
    bare = Entries([replace(reference, abstract="", keywords="") for reference in known], weights.rarity)

    def place(usage: Usage, question: Question, answers: list[int]) -> int:
        return next(number for number, found in enumerate(rank(weights, usage, question)) if found.row in answers)

    for seed in range(seeds):
        files = lifted_files(manuscript, seed)
        bare_usage = Usage(bare, [file.sentences for file in files])
        asked = questions(manuscript, files)
        for _, of_one_sentence in groupby(asked, key=lambda asked: asked[2].position):
            rows: list[int] = []
            for _, usage, question, answers in of_one_sentence:
                counted.add(weights, usage, question, answers)
                others[_BARE].append(place(bare_usage, question, answers))
                rows += answers
            others[_AT_THE_END].append(place(usage, question._replace(word=question.sentence.text.count(" ")), rows))
    return counted, others


def lifted_source(workspace: Workspace, manuscript: Manuscript, seed: int) -> Workspace:
    """With the same citations deleted from the text itself."""
    for path, sentences, lifted in lifted_files(manuscript, seed):
        draft = prepare(workspace, path)
        spans = {Span(sentences[at].base + c.start, sentences[at].base + c.end) for at in lifted for c in lifted[at]}
        source = draft.source
        for _, start, end, _ in sorted((removal(draft, span) for span in spans), reverse=True):
            source = source[:start] + source[end:]
        workspace = workspace.with_buffer(path, source) if spans else workspace
    return workspace


def first_fixes(workspace: Workspace, root: Path, seed: int, predictor: Predictor) -> Iterator[tuple[str, bool | None]]:
    """For each finding in a sentence that lost its citations, whether its first fix has one of their keys, if any."""
    manuscript = workspace.manuscript(root)
    edited, known = lifted_source(workspace, manuscript, seed), {one.key.lower() for one in references(manuscript)}
    for path, sentences, lifted in lifted_files(manuscript, seed):
        keys = {sentences[at].text: {key.lower() for c in lifted[at] for key in c.keys} & known for at in lifted}
        draft = prepare(edited, path)
        wanted = [index for index in draft.wanted if keys.get(draft.sentences[index].text)]
        for way, threshold in (("findings", None), ("findings at threshold 0", 0)) if wanted else ():
            for found in RULE.check(by_name(judge(draft, predictor, wanted, threshold), predictor)):
                if keys.get(found.sentence.text):
                    key = RULE.fixes(found.at(found.places[0]), draft)[0].key
                    yield way, key.lower() in keys[found.sentence.text] if key else None


def gate(folder: Path, seeds: int) -> None:
    """The whole way, as an author meets it: the model's places, and the first fix of each."""
    outcomes: dict[str, list[bool | None]] = {}
    predictor = Predictor()
    for name, root in roots(folder):
        for seed in range(seeds):
            for way, right in first_fixes(Workspace(folders=(folder / name,)), root, seed, predictor):
                outcomes.setdefault(way, []).append(right)
    print("| asked | count | the first fix has a key | and it is the author's |\n| --- | --- | --- | --- |")
    for way, rights in outcomes.items():
        keyed = [right for right in rights if right is not None]
        print(f"| {way} | {len(rights)} | {len(keyed) / len(rights):.0%} | {sum(keyed) / max(len(keyed), 1):.1%} |")


def quality(folder: Path, seeds: int) -> None:
    print("| manuscript | entries | questions | first | among five |\n| --- | --- | --- | --- | --- |")
    tallies = []
    for name, root in roots(folder):
        manuscript = Workspace(folders=(folder / name,)).manuscript(root)
        counted, others = tally(manuscript, seeds)
        shares = f"{counted.among(1):.0%} | {counted.among(5):.0%}" if counted.ranks else " | "
        print(f"| {name} | {len(references(manuscript))} | {len(counted.outcomes)} | {shares} |", flush=True)
        if counted.ranks:
            counted.ranks |= others
            tallies.append(counted)
    firsts = [outcome.first_is_right for counted in tallies for outcome in counted.outcomes]
    print(f"\nOf all {len(firsts)} questions, {sum(firsts) / len(firsts):.1%} have the author's key first.")
    print(f"\nMean over {len(tallies)} manuscripts\n\n{evidence_table(tallies)}\n\n{trust_table(tallies)}")


def speed(root: Path) -> None:
    workspace = Workspace(folders=(root.parent,))
    draft = prepare(workspace, root)
    start = perf_counter()
    entries = len(references(draft.manuscript))
    read = perf_counter()
    warm_up(draft)
    print(f"{_LARGEST}: {entries} entries read in {read - start:.2f} s and indexed in {perf_counter() - read:.2f} s")
    times: dict[str, list[float]] = {"one sentence": [], "the first after an edit": [], "the whole list": []}
    for index in draft.wanted[:_TIMED_SENTENCES]:
        offset = draft.sentences[index].end - 1
        edited = prepare(workspace.with_buffer(root, f"{draft.source[:offset]} again{draft.source[offset:]}"), root)
        for name, limit in (("the first after an edit", 5), ("one sentence", 5), ("the whole list", None)):
            start = perf_counter()
            suggest(edited, offset, limit)
            times[name].append(perf_counter() - start)
    for name, seconds in times.items():
        print(f"  {name}: median {median(seconds) * 1000:.1f} ms, slowest {max(seconds) * 1000:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuscripts", type=absolute, help="the folder that holds SOURCES.tsv")
    parser.add_argument("--only", choices=("quality", "gate", "speed"))
    parser.add_argument("--seeds", type=int, default=3, help="how many thirds to lift from each manuscript")
    options = parser.parse_args()
    if options.only in (None, "speed"):  # first, while nothing is cached
        speed(dict(roots(options.manuscripts))[_LARGEST])
    if options.only in (None, "quality"):
        quality(options.manuscripts, options.seeds)
    if options.only in (None, "gate"):
        gate(options.manuscripts, options.seeds)


if __name__ == "__main__":
    main()
