"""The default model on unseen papers, by field: `python -m benchmarks.quality PAPERS DATASET`."""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean

from citelsp.predict.choice import ModelChoice
from citelsp.predict.model_file import load_info
from citelsp.predict.predictor import Predictor
from citelsp.scoring.gold import GoldSentence, read_gold
from training.default.documents import held_out_papers, read_all
from training.default.measures import Outcomes, balanced_f1, field_outcomes
from training.default.thresholds import FALSE_FLAGS

Figures = dict[str, float]


def print_table(title: str, rows: Mapping[str, Figures], *, with_mean: bool = True) -> None:
    columns = list(next(iter(rows.values())))
    print(f"\n| {title} | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    means = {column: mean(row[column] for row in rows.values()) for column in columns}
    for name, row in ({**rows, "mean": means} if with_mean else rows).items():
        print(f"| {name.replace('-', ' ')} | {' | '.join(f'{100 * row[column]:.1f}' for column in columns)} |")


def one_place_each(gold: Sequence[GoldSentence]) -> list[GoldSentence]:
    """As in the paper's gold standard. With one answer a sentence, each further place is a miss for any method."""
    cited = [sentence for sentence in gold if len(sentence.places) == 1]
    return cited + [sentence for sentence in gold if not sentence.places][: len(cited)]


def lone_sentences(predictor: Predictor, folder: Path) -> dict[str, Figures]:
    threshold = predictor.threshold_for("balanced")
    assert threshold
    rows = {}
    for path in sorted(folder.glob("*.txt")):
        gold, figures = read_gold(path), Figures()
        for kind, chosen in (("one place", one_place_each(gold)), ("any number", gold)):
            readings = predictor.read([sentence.text for sentence in chosen])
            coarse, fine = balanced_f1(chosen, readings, threshold)
            figures |= {f"{kind}: coarse F1": coarse, f"{kind}: fine F1": fine}
        rows[path.stem] = figures
    return rows


def document_figures(found: Outcomes, threshold: float) -> Figures:
    return {
        "found at 5% false flags": found.recall(found.threshold_at(0.05)),
        "found by default": found.recall(threshold),
        "false flags by default": found.false_flags(threshold),
        "exact place": found.exact_place(threshold),
        "calibration error": found.calibration_error,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--sentences", type=int, default=8000, help="of whole papers, from each field")
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    predictor = Predictor(ModelChoice(model=options.model))
    assert predictor.choice.model_path
    thresholds = load_info(predictor.choice.model_path).thresholds
    print_table("balanced sentences", lone_sentences(predictor, options.dataset / options.split))

    papers = held_out_papers(options.papers, options.split, options.sentences)
    readings = read_all(papers, predictor.read)

    third = field_outcomes(papers, predictor.predict, 1 / 3)
    everything = field_outcomes(papers, predictor.predict, 1, draws=1)
    for title, fields in (("a third lifted", third), ("all lifted", everything)):
        print_table(title, {field: document_figures(found, thresholds["medium"]) for field, found in fields.items()})
    for name in FALSE_FLAGS:
        found = mean(field.recall(thresholds[name]) for field in third.values())
        false_flags = mean(field.false_flags(thresholds[name]) for field in third.values())
        print(f"sensitivity {name}: threshold {thresholds[name]}, found {found:.1%}, false flags {false_flags:.1%}")
    further, exact = (
        sum(int(getattr(o, n)[o.lifted].sum()) for o in everything.values()) for n in Outcomes._fields[-2:]
    )
    print(f"further places in lifted sentences: {exact} of {further} are the author's")
    flagged = complete = 0
    for paper in papers:
        cited = [index for index, one in enumerate(paper.sentences) if one.cited and one.text in readings]
        flagged += sum(predictor.flags(prediction, None) for prediction in predictor.predict(paper.sentences, cited))
        complete += len(cited)
    print(f"with checkCited: {flagged} of {complete} sentences that keep all their citations are flagged")


if __name__ == "__main__":
    main()
