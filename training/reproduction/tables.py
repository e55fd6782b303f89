"""The results as Markdown tables, ours beside the paper's."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citelsp.scoring.gold import GoldSentence
from citelsp.scoring.metrics import Answer, Estimate, score
from training.reproduction import published
from training.reproduction.annotations import Annotations
from training.reproduction.consistency import among, chi_square, cochran_q
from training.reproduction.experiments import Results, Run
from training.reproduction.published import Published

GRAINS = ("coarse", "fine")
_MAIN = "gm-s2orc-h"


class Row(NamedTuple):
    name: str
    ours: Run | None
    paper: Published | None


def _markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _interval(estimate: Estimate) -> str:
    return f"{100 * estimate.value:.1f} ({100 * estimate.low:.0f}–{100 * estimate.high:.0f})"


def _named(name: str, run: Run | None) -> str:
    return f"{name} ({run.remark})" if run and run.remark else name


def method_rows(results: Results) -> list[Row]:
    return [
        Row(name, results.methods.get(name), published.METHODS.get(name))
        for name in published.METHODS | results.methods
    ]


def w_gen_rows(results: Results) -> list[Row]:
    return [Row(str(w_gen), run, published.W_GEN.get(w_gen)) for w_gen, run in results.by_w_gen.items()]


def size_rows(results: Results) -> list[Row]:
    measured = {size for size, _ in results.by_size}
    runs: list[tuple[int, Run | None]] = [(size, None) for size in published.SIZES if size not in measured]
    runs += results.by_size
    return [Row(str(size), run, published.SIZES.get(size)) for size, run in sorted(runs, key=lambda pair: pair[0])]


def comparison(title: str, rows: Sequence[Row], gold: Sequence[GoldSentence], grain: str) -> str:
    def cells(row: Row) -> list[str]:
        absent = ("" if row.name.startswith("Scientist") else "not run", "", "")
        ours = map(_interval, getattr(score(gold, row.ours.answers), grain)) if row.ours else absent
        paper = " / ".join(f"{value:.1f}" for value in getattr(row.paper, grain)) if row.paper else ""
        return [_named(row.name, row.ours), *ours, paper]

    return _markdown([title, "precision", "recall", "F1", "paper: P / R / F1"], map(cells, rows))


def heuristics(results: Results) -> str:
    scores = {name: score(results.gold, run.answers) for name, run in results.variants.items()}

    def cells(name: str, grain: str) -> tuple[str, str]:
        own, without = (getattr(scores[key], grain).f1 for key in (name, "none"))
        return _interval(own), f"{100 * (own.value - without.value):+.1f}"

    return _markdown(
        ["heuristics on gm-s2orc", "coarse F1", "change", "fine F1", "change"],
        ([name, *cells(name, "coarse"), *cells(name, "fine")] for name in scores),
    )


def intents(results: Results, labels: Sequence[str], classifier: str) -> str:
    """`labels` has one intent for each cited sentence."""
    cited = [index for index, sentence in enumerate(results.gold) if sentence.places]
    rows = []
    for method in (_MAIN, "default"):
        for intent in sorted(set(labels)):
            chosen = [index for index, label in zip(cited, labels, strict=True) if label == intent]
            scores = score([results.gold[i] for i in chosen], [results.methods[method].answers[i] for i in chosen])
            paper = published.INTENTS.get(intent) if method == _MAIN else None
            recalls = (_interval(metrics.recall) for metrics in scores)
            rows.append([method, intent, str(len(chosen)), *recalls, " / ".join(map(str, paper or ()))])
    header = ["method", f"intent (model-labelled by `{classifier}`)", "sentences", "coarse recall", "fine recall"]
    return _markdown([*header, "paper: sentences / coarse / fine"], rows)


def _p(value: float) -> str:
    return "< 0.0001" if value < 0.0001 else f"{value:.2g}"


def _first(places: frozenset[int]) -> Answer:
    return min(places, default=None)


def consistency(results: Results) -> str:
    gold = [_first(sentence.places) for sentence in results.gold]
    rows = []
    for name in (*published.CONSISTENCY, "default"):
        run, main = results.methods[name], results.methods[_MAIN]
        fine = "" if name == _MAIN else _p(chi_square([(run.answers, gold), (main.answers, gold)]))
        paper = " / ".join(map(str, published.CONSISTENCY.get(name, ())))
        rows.append([_named(name, run), _p(cochran_q([run.answers, gold])), fine, paper])
    three = [results.methods[name].answers for name in published.CONSISTENCY]
    together = cochran_q([*three, gold]), chi_square([(answers, gold) for answers in three])
    mark = " (one is a **stand-in**)" * results.methods["gm-arxiv-h"].is_stand_in
    rows.append([f"the paper's three together{mark}", *map(_p, together), ""])
    header = ["method", "Q: cites as often as the gold standard", f"χ²: agrees with it on the place as {_MAIN} does"]
    return _markdown([*header, "paper, with its annotators: Q / χ²"], rows)


def consistency_with_annotators(results: Results, annotators: Sequence[Annotations]) -> str:
    """The paper's own test, on the gold standard's sentences that every annotator saw."""
    if not annotators:
        return "With annotators: not run, as their labels are unpublished. `--annotators EXPORT...` runs it."
    shared = {i: each.text for i, each in enumerate(results.gold) if all(each.text in labels for labels in annotators)}
    if len(annotators) < 2 or not shared:
        raise ValueError("--annotators needs two or more exports that all hold sentences of the gold standard")
    people = [[_first(labels[text]) for text in shared.values()] for labels in annotators]
    rows = [["the annotators alone", *map(_p, among(people))]]
    for name in (*published.CONSISTENCY, "default"):
        run = results.methods[name]
        rows.append([f"with {_named(name, run)}", *map(_p, among([*people, [run.answers[i] for i in shared]]))])
    return _markdown([f"group ({len(shared)} sentences)", "Q, coarse", "χ², fine"], rows)
