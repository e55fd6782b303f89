"""What each part of the default model is worth, and the kinds of wrong finding: python -m benchmarks.findings PAPERS"""

import argparse
import random
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.quality import Figures, print_table
from citelsp.predict.background import NO_BACKGROUND, Background
from citelsp.predict.choice import ModelChoice
from citelsp.predict.default.context import ContextModel
from citelsp.predict.default.evidence import EXCUSES, gather
from citelsp.predict.model_file import load_model, save_model
from citelsp.predict.names_and_claims import is_name
from citelsp.predict.predictor import Predictor
from citelsp.predict.results import Prediction, Reading
from citelsp.prose.paragraph import lone_sentence
from citelsp.prose.sentence import Sentence
from training.corpora.papers import Paper
from training.default.documents import LiftedText, held_out_papers, lifted, like_a_review, read_all
from training.default.examples import in_the_singular
from training.default.libraries import library_of, spare_entries
from training.default.measures import Predict, joined, outcomes, predict_with

_LONG = 100  # uncited sentences; a shorter paper's rate is mostly chance


class Trial:
    """Papers with a third of their citations lifted, and with their own references among a hundred others."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        spare, chance = spare_entries(papers), random.Random(0)
        self.fields: dict[str, list[LiftedText]] = {}
        self.reviews: list[LiftedText] = []
        self.first_drafts = [lifted(paper.sentences, 1, 0) for paper in papers]
        for paper in papers:
            background = Background(library=library_of(paper, spare[paper.field], 1, 100, chance))
            drafts = [lifted(paper.sentences, 1 / 3, seed)._replace(background=background) for seed in range(2)]
            self.fields.setdefault(paper.field, []).extend(draft for draft in drafts if draft.wanted)
            if review := like_a_review(paper.sentences):
                self.reviews.append(lifted(review, 1 / 3, 0))

    def figures(self, predict: Predict, threshold: float) -> Figures:
        rows, rates = [], []
        for drafts in self.fields.values():
            each = [outcomes([draft], predict) for draft in drafts]
            rates += [one.false_flags(threshold) for one in each if (~one.lifted).sum() >= _LONG]
            found, names = joined(each), np.concatenate([_after_names(draft) for draft in drafts])
            at_five = found.threshold_at(0.05)
            rows.append(
                {
                    "found at 5% false flags": found.recall(at_five),
                    "of names": float(np.mean(found.confidence[names] >= at_five)),
                    "found by default": found.recall(threshold),
                    "false flags": found.false_flags(threshold),
                    "exact place": found.exact_place(threshold),
                }
            )
        return {column: mean(row[column] for row in rows) for column in rows[0]} | {
            "false flags: worst twentieth of papers": float(np.quantile(rates, 0.95)),
            "reviews": outcomes(self.reviews, predict).false_flags(threshold),
            "found in first drafts": outcomes(self.first_drafts, predict).recall(threshold),
        }


def _after_names(draft: LiftedText) -> list[bool]:
    """For each sentence that is judged, whether a citation was lifted from behind a name inside it."""

    def has_one(words: list[str], places: Iterable[int]) -> bool:
        return any(is_name(words[at], opens_sentence=at == 0) for at in places if at < len(words) - 1)

    return [has_one(draft.sentences[index].text.split(), draft.places.get(index, ())) for index in draft.wanted]


def wrong_kinds(papers: Sequence[Paper], predict: Predict, threshold: float) -> Figures:
    """In finished papers, the share of each kind of uncited sentence that is flagged."""
    drafts = [draft for paper in papers if (draft := LiftedText(paper.sentences, {}, 1)).wanted]
    flagged = outcomes(drafts, predict).confidence >= threshold
    kinds = np.concatenate([gather(draft.sentences, {}, draft.wanted).excuses for draft in drafts]).T > 0
    return {"all": flagged.mean()} | {name: flagged[kind].mean() for name, kind in zip(EXCUSES, kinds, strict=True)}


def by_one_author(paper: Paper) -> Paper:
    def changed(sentence: Sentence) -> Sentence:
        mapped = lone_sentence(in_the_singular(sentence.text)).wording.mapped
        return sentence._replace(wording=replace(sentence.wording, mapped=mapped))

    return replace(paper, sentences=tuple(map(changed, paper.sentences)))


def without_bibliography(predict: Predict) -> Predict:
    return lambda sentences, wanted, _: predict(sentences, wanted, NO_BACKGROUND)


def read_without_phrases(model: Path, papers: Sequence[Paper]) -> Mapping[str, Reading]:
    info, arrays = load_model(model)
    with tempfile.TemporaryDirectory() as folder:
        kept = {name: array for name, array in arrays.items() if not name.startswith("phrases.")}
        save_model(path := Path(folder, model.name), info, kept)
        return read_all(papers, Predictor(ModelChoice(model=path), cache=False).read)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--sentences", type=int, default=8000, help="from each field")
    parser.add_argument("--model", type=Path, default=ModelChoice().model_path)
    options = parser.parse_args()
    papers = held_out_papers(options.papers, options.split, options.sentences)
    singular, predictor = list(map(by_one_author, papers)), Predictor(ModelChoice(model=options.model))
    common = Path(__file__).with_name("common_knowledge.txt").read_text(encoding="utf-8").splitlines()
    readings = {**read_all(papers + singular, predictor.read), **dict(zip(common, predictor.read(common), strict=True))}
    info, arrays = load_model(options.model, prefix="context.")
    threshold = info.thresholds["medium"]

    def changed(rules: dict[str, float]) -> Predict:
        return predict_with(ContextModel(arrays, info.thresholds | rules), readings)

    def reader_alone(sentences: Sequence[Sentence], wanted: Sequence[int], _: Background) -> list[Prediction]:
        return [Prediction(*readings[sentences[index].text][:3]) for index in wanted]

    variants = {"whole": changed({})}
    if "density_slope" in info.thresholds:
        unblended = read_without_phrases(options.model, papers)
        variants["without the phrase model"] = predict_with(ContextModel(arrays, info.thresholds), unblended)
        variants["without the bibliography"] = without_bibliography(changed({}))
        variants["without the excuses"] = changed(dict.fromkeys(EXCUSES, 0))
        variants["without the weight on new names"] = changed({"new_name": 0})
        variants["without the correction for density"] = changed({"density_slope": 0})
    trial = Trial(papers)
    rows = {name: trial.figures(predict, threshold) for name, predict in variants.items()}
    alone = mean(outcomes(drafts, reader_alone).threshold_at(0.05) for drafts in trial.fields.values())
    print_table("model", rows | {"without the context stage": trial.figures(reader_alone, alone)}, with_mean=False)

    rows = {}
    for name in variants.keys() & {"whole", "without the excuses"}:
        lone = [LiftedText([lone_sentence(text)], {}, 1) for text in common]
        rows[name] = wrong_kinds(papers, variants[name], threshold) | {
            "own work, as I": wrong_kinds(singular, variants[name], threshold)["own_work"],
            "common knowledge": outcomes(lone, variants[name]).false_flags(threshold),
        }
    print_table("flagged in finished papers", rows, with_mean=False)


if __name__ == "__main__":
    main()
