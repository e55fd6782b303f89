"""The default model on real manuscripts, lifted as `eval --manuscript` does: python -m benchmarks.transfer FOLDER"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks.quality import print_table
from benchmarks.ranking import roots
from citelsp.predict.choice import ModelChoice
from citelsp.predict.predictor import Predictor
from citelsp.project.files import absolute
from citelsp.project.manuscript import Manuscript
from citelsp.project.workspace import Workspace
from citelsp.review.manuscript_evaluation import backgrounds, lifted_files
from training.default.documents import LiftedText
from training.default.measures import outcomes


def thirds(manuscript: Manuscript, seeds: int) -> Iterator[LiftedText]:
    for seed in range(seeds):
        files = lifted_files(manuscript, seed)
        for file, background in zip(files, backgrounds(manuscript, files), strict=True):
            places = {index: frozenset(citation.word for citation in gone) for index, gone in file.lifted.items()}
            yield LiftedText(file.sentences, places, 1 / 3, background)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuscripts", type=absolute, help="the folder that holds SOURCES.tsv")
    parser.add_argument("--seeds", type=int, default=5, help="how many thirds to lift from each manuscript")
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    predictor = Predictor(ModelChoice(model=options.model))
    threshold = predictor.threshold_for("medium")
    assert threshold is not None
    rows = {}
    for name, root in roots(options.manuscripts):
        manuscript = Workspace(folders=(options.manuscripts / name,)).manuscript(root)
        drafts = list(thirds(manuscript, options.seeds))
        third = outcomes(drafts, predictor.predict)
        unlisted = (draft._replace(background=draft.background._replace(library=None)) for draft in drafts)
        bare = outcomes(unlisted, predictor.predict)
        if not third.lifted.any():
            print(f"{name} has no citation to lift")
            continue
        rows[name] = {
            "found at 5% false flags": third.recall(third.threshold_at(0.05)),
            "found by default": third.recall(threshold),
            "false flags by default": third.false_flags(threshold),
            "exact place": third.exact_place(threshold),
            "found at 5% without the bibliography": bare.recall(bare.threshold_at(0.05)),
        }
    print_table("manuscript", rows)


if __name__ == "__main__":
    main()
