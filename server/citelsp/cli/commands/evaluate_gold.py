"""`citelsp eval --gold`: the metrics of Buscaldi et al. on lone sentences. No citelsp.toml has a say."""

import json
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from citelsp.cache_folder import cache_folder
from citelsp.cli import console
from citelsp.cli.inputs import overrides
from citelsp.cli.output_file import output_path
from citelsp.cli.progress import ProgressLine
from citelsp.cli.status import Status
from citelsp.errors import CitelspError
from citelsp.review import Settings
from citelsp.review.judging import judge_alone, model_choice, open_predictor, read_ahead
from citelsp.scoring.download import download_gold
from citelsp.scoring.gold import GoldSentence, read_gold
from citelsp.scoring.metrics import Estimate, Scores, score, trivial_answers
from citelsp.wording import counted

_BASELINE = "every sentence's end"


def evaluate_gold(arguments: Namespace) -> int:
    settings = overrides(arguments).over(Settings())
    output = output_path(arguments.predictions, "--predictions") if arguments.predictions else None
    path = download_gold(cache_folder()) if arguments.gold is None else Path(arguments.gold)
    gold = read_gold(path)
    if output and output.exists() and output.samefile(path):
        raise CitelspError(f"{output}: is the gold file, and would be overwritten; give --predictions another name")

    with ProgressLine() as progress:
        predictor = open_predictor(model_choice(settings), progress, cache=not arguments.no_cache)
        texts = [sentence.text for sentence in gold]
        read_ahead(predictor, texts, progress)
        as_in_check = arguments.threshold is not None or arguments.sensitivity
        predictions = judge_alone(predictor, texts, settings if as_in_check else None)
    if predictor.notice:
        console.warning(predictor.notice)
    if output:
        lines = "".join(f"{json.dumps(prediction._asdict())}\n" for prediction in predictions)
        output.write_text(lines, encoding="utf-8", newline="\n")

    answers = [prediction.word if prediction.cite else None for prediction in predictions]
    flagged = sum(prediction.cite for prediction in predictions)
    scores, baseline = (score(gold, given, seed=arguments.seed) for given in (answers, trivial_answers(gold)))
    method = settings.method + "-h" * (settings.heuristics and not settings.method.endswith("-h"))
    if arguments.format == "json":
        counts = {"sentences": len(gold), "marked": _marked(gold), "flagged": flagged}
        figures = {"scores": _fields(scores), "baseline": _fields(baseline)}
        print(console.json_text({"method": method, **counts, **figures, "notice": predictor.notice}))
    else:
        print(f"{counted(len(gold), 'sentence')}: {_marked(gold):,} marked, {flagged:,} flagged.")
        if _marked(gold):
            _print_table({method: scores, _BASELINE: baseline})
        else:
            print("Without a marked sentence there is no precision or recall to give.")
        if predictor.notice:
            print(console.printable(predictor.notice))
    return Status.DONE


def _marked(gold: Sequence[GoldSentence]) -> int:
    return sum(bool(sentence.places) for sentence in gold)


def _fields(scores: Scores) -> dict[str, object]:
    return {
        task: {name: estimate._asdict() for name, estimate in metrics._asdict().items()}
        for task, metrics in scores._asdict().items()
    }


def _print_table(rows: dict[str, Scores]) -> None:
    for index, task in enumerate(("coarse (which sentence)", "fine (which word)")):
        print(f"\n{task:<24}{'precision':<20}{'recall':<20}F1")
        for name, scores in rows.items():
            print(f"  {name:<22}{''.join(f'{_cell(estimate):<20}' for estimate in scores[index])}".rstrip())
    print("\nPercent, with 95% bootstrap intervals.")


def _cell(estimate: Estimate) -> str:
    value, low, high = (f"{100 * share:.1f}" for share in estimate)
    return f"{value} ({low}-{high})"
