"""The few numbers that turn a model's chances into findings, each chosen on the development split."""

from collections.abc import Mapping, Sequence

import numpy as np

from citelsp.predict.default import summary
from citelsp.predict.default.context import ContextModel
from citelsp.predict.default.evidence import density_of
from citelsp.predict.model_file import Arrays
from citelsp.predict.results import Read, Reading
from citelsp.scoring.gold import GoldSentence
from citelsp.scoring.lifting import is_liftable
from training.corpora.papers import Paper
from training.default.documents import lifted, like_a_review
from training.default.measures import balanced_f1, field_outcomes, outcomes, predict_with

FALSE_FLAGS = {"low": 0.02, "medium": 0.05, "high": 0.15}
# Taken off the log-odds. Authors do cite in such sentences, but one who has not is seldom missing anything.
PENALTIES = {"own_work": 0.7, "next_cites": 0.3, "goes_on": 0.4}
# Added to them at the first mention of a name that is cited nowhere, which is what authors mostly forget.
NEW_NAME = 0.5
_FURTHER_PLACE_PRECISION = 0.75
_SPARSE_PAPERS = 0.25  # the share of papers that cite too little to be quietened


def balanced_threshold(fields: Sequence[Sequence[GoldSentence]], read: Read) -> float:
    readings = [read([sentence.text for sentence in gold]) for gold in fields]

    def coarse_and_fine(threshold: float) -> float:
        return sum(sum(balanced_f1(gold, one, threshold)) for gold, one in zip(fields, readings, strict=True))

    return max((hundredths / 100 for hundredths in range(20, 71, 2)), key=coarse_and_fine)


def also_threshold(papers: Sequence[Paper], readings: Mapping[str, Reading]) -> float:
    """The lowest at which a further place is right about as often as a first one."""
    chances, is_right = [], []
    for sentence in (sentence for paper in papers for sentence in paper.sentences if is_liftable(sentence)):
        row = np.frombuffer(readings[sentence.text].summary, np.float32, summary.WIDTH)
        chances += list(1 / (1 + np.exp(-row[summary.EACH][1:])))
        is_right += [word in {citation.word for citation in sentence.citations} for word in row[summary.WORDS][1:]]
    for threshold in (hundredths / 100 for hundredths in range(30, 100, 2)):
        right = np.array(is_right)[np.array(chances) >= threshold]
        if len(right) and right.mean() >= _FURTHER_PLACE_PRECISION:
            return threshold
    return 1.0


def document_thresholds(papers: Sequence[Paper], readings: Mapping[str, Reading], context: Arrays) -> dict[str, float]:
    """Each sensitivity's is the lowest at which the fields' mean rate of false flags keeps its promise."""
    chosen = PENALTIES | {"new_name": NEW_NAME, "also": 1.0}
    chosen |= _density_correction(papers, readings, ContextModel(context, chosen))
    fields = field_outcomes(papers, predict_with(ContextModel(context, chosen), readings), 1 / 3, draws=1).values()
    candidates = [thousandths / 1000 for thousandths in range(1, 1000)]
    rates = [np.mean([field.false_flags(candidate) for field in fields]) for candidate in candidates]
    for name, promised in FALSE_FLAGS.items():
        chosen[name] = next((t for t, rate in zip(candidates, rates, strict=True) if rate <= promised), 1.0)
    del chosen["also"]
    return chosen


def _density_correction(
    papers: Sequence[Paper], readings: Mapping[str, Reading], context: ContextModel
) -> dict[str, float]:
    """How fast the log-odds that 5% of uncited sentences pass rise with a paper's density: a quantile regression."""
    whole = [draft for paper in papers if (draft := lifted(paper.sentences, 1 / 3, 0)).wanted]
    drafts = whole + [draft for paper in papers if (draft := lifted(like_a_review(paper.sentences), 1 / 3, 0)).wanted]
    found = [outcomes([draft], predict_with(context, readings)) for draft in drafts]
    chances = [one.confidence[~one.lifted].clip(1e-6, 1 - 1e-6) for one in found]
    densities = np.array([density_of([s.cited for s in draft.sentences if not s.skipped]) for draft in drafts])
    usual, counts = float(np.quantile(densities[: len(whole)], _SPARSE_PAPERS)), [len(one) for one in chances]
    excess = np.repeat(np.maximum(densities - usual, 0), counts)
    logits, level = -np.log(1 / np.concatenate(chances) - 1), 1 - FALSE_FLAGS["medium"]

    def loss(slope: float) -> float:
        errors = logits - slope * excess
        errors -= np.quantile(errors, level)
        return float(np.maximum(level * errors, (level - 1) * errors).mean())

    return {"usual_density": round(usual, 3), "density_slope": min((step / 4 for step in range(80)), key=loss)}
