"""`python -m training.reproduction STEP`; docs/reproduction.md describes the steps. Each imports only what it needs."""

import argparse
import logging
import sys
import tarfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from citelsp.errors import CitelspError
from training.precisions import PRECISION_HELP, PRECISIONS
from training.reproduction import annotations, labels, s2orc, s2orc_records
from training.reproduction.presets import PRESETS

Options = argparse.Namespace
_OVERRIDES = ("base", "epochs", "learning_rate", "batch_size", "layers", "seed")


def _write_lines(path: Path, lines: Sequence[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def build_s2orc(options: Options) -> None:
    """Build an s2orc-9K-style set from raw S2ORC records."""
    paragraphs = s2orc_records.build(options.records, options.metadata, options.field, options.papers)
    s2orc.write_paragraphs(paragraphs, options.out)
    print(f"{options.out}: {len(paragraphs)} paragraphs")


def build_arxiv(options: Options) -> None:
    """Build an arXiv-80MB-style set from the LaTeX corpus."""
    from training.reproduction import arxiv_text

    papers = s2orc.take_megabytes(arxiv_text.plain_papers(options.data, options.seed), options.megabytes)
    _write_lines(options.out, [f"{paper}\n" for paper in papers])
    print(f"{options.out}: {len(papers)} papers, {options.out.stat().st_size / 1e6:.1f} MB")


def gold(options: Options) -> None:
    """Make a gold standard from annotators' Doccano exports, and report their agreement."""
    result = annotations.vote([annotations.read_export(path) for path in options.exports])
    _write_lines(options.out, [annotations.gold_line(*sentence) for sentence in result.gold.items()])
    print(f"{options.out}: {len(result.gold)} sentences, {sum(map(bool, result.gold.values()))} with a citation")
    print(f"left out: {result.without_majority} without a majority, {result.not_seen_by_all} not in every export")
    print(f"agreement: {result.coarse_agreement:.1%} on whether to cite, {result.fine_agreement:.1%} on where too")


def ner_labels(options: Options) -> None:
    """Derive the NER labels: a word and its tag a line, and a blank line after each sentence."""
    sentences = labels.sentences(s2orc.read_paragraphs(options.set))
    _write_lines(options.out, ["".join(map("{}\t{}\n".format, each.words, each.tags)) for each in sentences])
    print(f"{options.out}: {len(sentences)} sentences, {sum(bool(each.cited) for each in sentences)} with a citation")


def subsets(options: Options) -> None:
    """Take the held-out paragraphs and the 5, 11, 21 and 43 MB subsets."""
    training, held_out = s2orc.split_held_out(s2orc.read_paragraphs(options.set))
    sets = {f"s2orc-{size}mb": s2orc.take_megabytes(training, size) for size in s2orc.SUBSET_MEGABYTES}
    for name, paragraphs in {"held-out": held_out, **sets}.items():
        s2orc.write_paragraphs(paragraphs, options.out / f"{name}.csv")
        print(f"{options.out / name}.csv: {len(paragraphs)} paragraphs, {s2orc.megabytes_of(paragraphs):.1f} MB")


def finetune(options: Options) -> None:
    """Fine-tune GPT-2 (gm) or BERT (ner), or go on with an interrupted run."""
    paragraphs = s2orc.read_paragraphs(options.set)
    from training.reproduction import finetune as loop

    changes = {name: value for name in _OVERRIDES if (value := getattr(options, name)) is not None}
    recipe = replace(PRESETS[options.task, options.preset], **changes)
    loop.finetune(
        paragraphs,
        recipe,
        options.out,
        max_steps=options.max_steps,
        save_every=options.save_every,
        precision=options.precision,
    )


def export(options: Options) -> None:
    """Write a run's weights as a model file."""
    from training.reproduction import export as exporting

    held_out = options.held_out and exporting.held_out_sentences(s2orc.read_paragraphs(options.held_out), 1200)
    exporting.export(options.run, options.out)
    if held_out:
        exporting.choose_bias(options.out, held_out, options.device)
    print(f"{options.out}: {options.out.stat().st_size / 1e6:.1f} MB")


def tables(options: Options) -> None:
    """Write the tables and plots of docs/reproduction.md."""
    from training.reproduction.report import write_report

    write_report(options.data, options.doc, options.sizes, options.annotators, options.intent_model, options.device)
    print(f"{options.doc}: written")


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above zero")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m training.reproduction", description="Reproduce the paper.")
    steps = parser.add_subparsers(required=True, metavar="STEP")

    def step(function: Callable[[Options], None], out: str | None = None) -> Callable[..., argparse.Action]:
        added = steps.add_parser(function.__name__.replace("_", "-"), help=function.__doc__)
        added.description = function.__doc__
        added.set_defaults(step=function)
        if out:
            added.add_argument("--out", type=Path, required=True, help=out)
        return added.add_argument

    a_set = "a data folder, for s2orc-9K, or a CSV file of its form"

    add = step(build_s2orc, "the CSV file to write")
    add("records", type=Path, nargs="+", help="JSON lines with the papers' text")
    add("--metadata", type=Path, nargs="+", default=[], help="JSON lines with their fields of study")
    add("--field", default="Computer Science")
    add("--papers", type=_positive, default=9000)

    add = step(build_arxiv, "the text file to write")
    add("data", type=Path, help="the data folder")
    add("--megabytes", type=float, default=80)
    add("--seed", type=int, default=0)

    add = step(gold, "the gold file to write")
    add("exports", type=Path, nargs="+", help="one JSON-lines export for each annotator")

    step(ner_labels, "the file to write")("set", type=Path, help=a_set)
    step(subsets, "the folder to write into")("set", type=Path, help=a_set)

    add = step(finetune, "the folder for the checkpoint")
    add("task", choices=["gm", "ner"])
    add("set", type=Path, help=a_set)
    add("--preset", choices=["lora", "full"], default="lora", help="low-rank adapters, or the authors' settings")
    add("--base", help="the hub name of the model to start from")
    add("--learning-rate", type=float)
    add("--seed", type=int)
    for name in ("--epochs", "--batch-size", "--layers", "--max-steps"):
        add(name, type=_positive)
    add("--save-every", type=_positive, default=50, metavar="STEPS")
    add("--precision", choices=PRECISIONS, default="float32", help=PRECISION_HELP)

    add = step(export, "the model file to write")
    add("run", type=Path)
    add("--held-out", type=Path, help="gm only: choose the placeholder's bias on this set")
    add("--device", default="auto")

    add = step(tables)
    add("data", type=Path, help="the data folder")
    add("--doc", type=Path, default=Path(__file__).parents[2] / "docs/reproduction.md")
    add("--sizes", type=Path, nargs="+", default=[], metavar="MODEL", help="more gm-s2orc files, for Tables 7 and 8")
    add("--annotators", type=Path, nargs="+", default=[], metavar="EXPORT", help="Doccano exports, for Table 9")
    add("--intent-model", help="the hub name of MultiCite or of a zero-shot classifier")
    add("--device", default="auto")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("training").setLevel(logging.INFO)
    try:
        options.step(options)
    except (CitelspError, OSError, ValueError, EOFError, tarfile.TarError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
