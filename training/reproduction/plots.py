"""F1 with its interval, ours beside the paper's."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from citelsp.scoring.gold import GoldSentence
from citelsp.scoring.metrics import score
from training.reproduction.tables import GRAINS, Row


def _label(row: Row) -> str:
    return f"{row.name} (ours: stand-in)" if row.ours and row.ours.is_stand_in else row.name


def plot(title: str, rows: Sequence[Row], gold: Sequence[GoldSentence], path: Path) -> None:
    figure = Figure(figsize=(9, 1.4 + 0.26 * len(rows)), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    ours = {index: score(gold, row.ours.answers) for index, row in enumerate(rows) if row.ours}
    papers = {index: row.paper for index, row in enumerate(rows) if row.paper}
    for axes, grain in zip(panels, GRAINS, strict=True):
        estimates = [getattr(scores, grain).f1 for scores in ours.values()]
        below, above = zip(*((100 * (f1.value - f1.low), 100 * (f1.high - f1.value)) for f1 in estimates), strict=True)
        values = [100 * f1.value for f1 in estimates]
        axes.errorbar(values, list(ours), xerr=[below, above], fmt="o", capsize=3, label="ours, with 95% interval")
        axes.plot([getattr(paper, grain)[2] for paper in papers.values()], list(papers), "D", ms=5, label="paper")
        axes.set(xlabel=f"{grain} F1 (%)", xlim=(0, 100), ylim=(len(rows) - 0.5, -0.5))
        axes.grid(alpha=0.3)
    panels[0].set(ylabel=title, yticks=range(len(rows)), yticklabels=[_label(row) for row in rows])
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2, frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    # The same results give the same bytes, so that git sees only real changes.
    with rc_context({"svg.hashsalt": "citelsp", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
