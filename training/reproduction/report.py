"""Fill the marked places of docs/reproduction.md, and draw its plots."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from citelsp.scoring.gold import read_gold
from training.reproduction import intents, tables
from training.reproduction.annotations import Annotations, read_export
from training.reproduction.experiments import Results, run_all
from training.reproduction.plots import plot

GOLD = Path("paper/GS.txt")


def fill(document: str, sections: Mapping[str, str]) -> str:
    """Replace what stands between `<!-- NAME -->` and `<!-- /NAME -->`. A section with no place goes at the end."""
    for name, section in sections.items():
        opening, closing = f"<!-- {name} -->", f"<!-- /{name} -->"
        old = re.search(f"{opening}.*?{closing}", document, re.DOTALL)
        new = f"{opening}\n{section}\n{closing}"
        document = document.replace(old[0], new) if old else f"{document}\n{new}\n"
    return document


def render(results: Results, doc: Path, annotators: Sequence[Annotations], labels: intents.Intents) -> None:
    sections: dict[str, str] = {}
    for name, title, rows in (
        ("methods", "method", tables.method_rows(results)),
        ("w-gen", "w_gen", tables.w_gen_rows(results)),
        ("sizes", "megabytes", tables.size_rows(results)),
    ):
        sections |= {f"{name}-{grain}": tables.comparison(title, rows, results.gold, grain) for grain in tables.GRAINS}
        plot(title, rows, results.gold, doc.parent / "images" / f"reproduction-{name}.svg")
    sections["heuristics"] = tables.heuristics(results)
    sections["intents"] = tables.intents(results, labels.labels, labels.classifier)
    sections["consistency"] = tables.consistency(results)
    sections["annotators"] = tables.consistency_with_annotators(results, annotators)
    doc.write_text(fill(doc.read_text(encoding="utf-8") if doc.exists() else "", sections), encoding="utf-8")


def write_report(
    data: Path, doc: Path, sizes: Sequence[Path], exports: Sequence[Path], intent_model: str | None, device: str
) -> None:
    gold = read_gold(data / GOLD)
    annotators = [read_export(path) for path in exports]
    results = run_all(gold, sizes, device)
    render(results, doc, annotators, intents.classify([each.text for each in gold if each.places], intent_model))
