"""Train the default model: `python -m training.default dataset|tune|phrases|finish`. See docs/model-card.md."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.predict.base_model import GPT2, PYTHIA
from training.default.choosing import read_chosen
from training.default.examples import build_dataset, read_examples
from training.precisions import PRECISION_HELP, PRECISIONS


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m training.default", description=__doc__)
    steps = parser.add_subparsers(required=True)

    dataset = steps.add_parser("dataset", help="make balanced sentences of the papers")
    dataset.add_argument("papers", type=Path)
    dataset.add_argument("dataset", type=Path)
    dataset.add_argument("--pairs", type=int, default=45_000, help="the most cited sentences from one field")
    dataset.set_defaults(
        step=lambda options: build_dataset(options.papers, options.dataset, options.pairs, options.seed)
    )

    tune = steps.add_parser("tune", help="train the reader, or go on from the run's checkpoint")
    tune.add_argument("dataset", type=Path)
    tune.add_argument("run", type=Path)
    tune.add_argument("--start-from", type=Path, metavar="MODEL", help="go on from a model, at a low learning rate")
    tune.add_argument("--base", help=f"a Pythia, which is tuned whole, or {GPT2}, which gets adapters")
    tune.add_argument("--layers", type=int)
    tune.add_argument("--rank", type=int, help="of adapters on GPT-2; 0 keeps its layers frozen")
    tune.add_argument("--learning-rate", type=float)
    tune.add_argument("--max-steps", type=int)
    tune.add_argument("--precision", choices=PRECISIONS, default="float32", help=PRECISION_HELP)
    tune.set_defaults(step=_tune)

    phrases = steps.add_parser("phrases", help="train the phrase model; it needs a large corpus, and may be left out")
    phrases.add_argument("papers", type=Path)
    phrases.add_argument("run", type=Path)
    phrases.add_argument("--pairs", type=int, default=150_000, help="the most cited sentences of a field for `tune`")
    phrases.add_argument("--base", default=PYTHIA, help="the reader's, whose tokens it shares")
    phrases.set_defaults(step=_phrases)

    finish = steps.add_parser("finish", help="fit the context stage and the thresholds, and write the model file")
    for name in ("papers", "dataset", "run", "model"):
        finish.add_argument(name, type=Path)
    finish.add_argument("--sentences", type=int, default=50_000, help="development sentences from each field")
    finish.add_argument("--context-from", type=Path, metavar="MODEL", help="keep that model's instead of fitting them")
    finish.set_defaults(step=_finish)

    for step in (dataset, tune, phrases, finish):
        step.add_argument("--seed", type=int, default=0)
    return parser


def _tune(options: argparse.Namespace) -> None:
    from training.default.tuning import ADAPTERS, Recipe, going_on_from, tune

    recipe = ADAPTERS if options.base == GPT2 or options.rank is not None else Recipe()
    if options.start_from:
        recipe = going_on_from(options.start_from)
        if (options.base, options.layers, options.rank) != (None, None, None):
            raise CitelspError("--base, --layers and --rank come from the model that --start-from names")
    chosen = {name: getattr(options, name) for name in ("base", "layers", "rank", "learning_rate", "seed")}
    recipe = replace(recipe, **{name: value for name, value in chosen.items() if value is not None})
    examples = read_chosen(options.run) or read_examples(options.dataset / "train.txt")
    tune(examples, recipe, options.run, options.start_from, max_steps=options.max_steps, precision=options.precision)


def _phrases(options: argparse.Namespace) -> None:
    from training.default.phrase_training import train_phrases

    train_phrases(options.papers, options.run, options.base, options.pairs, options.seed)


def _finish(options: argparse.Namespace) -> None:
    from training.default.finishing import finish, finish_with_context_of

    if options.context_from:
        finish_with_context_of(options.run, options.context_from, options.model)
    else:
        finish(options.run, options.papers, options.dataset, options.model, options.sentences, options.seed)


def main() -> None:
    options = _parser().parse_args()
    try:
        options.step(options)
    except (CitelspError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
