import numpy as np

from citelsp.predict.results import Prediction
from citelsp.project.workspace import Workspace
from citelsp.review.manuscript_evaluation import Evaluation, Share, lifted_files, measure, questions
from citelsp.suggest.evidence import gather
from tests.review.fake_models import FakeModel

SUBJECTS = ("glaciers", "volcanoes", "estuaries", "monsoons", "aquifers", "savannas", "lagoons", "tundras", "geysers")


class FlagsEverything(FakeModel):
    """Puts a citation after the last word of every sentence."""

    def __init__(self):
        self.judged = []

    def predict(self, sentences, wanted, read, background):
        self.judged += [sentences[index] for index in wanted]
        return super().predict(sentences, wanted, read, background)

    def judge(self, words):
        return Prediction(len(words) - 1, 1.0, True)


def manuscript(folder, keys=SUBJECTS, bib=True):
    folder.mkdir(exist_ok=True)
    lines = [
        f"Much is now known about {subject}~\\cite{{{key}}}.\n" for subject, key in zip(SUBJECTS, keys, strict=True)
    ]
    (folder / "more.tex").write_text("".join(lines[4:]))
    body = "".join(lines[:4]) + "We add nothing to that here.\n\n\\input{more}\n"
    (folder / "main.tex").write_text(f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\\end{{document}}\n")
    if bib:
        (folder / "refs.bib").write_text(
            "".join(f"@book{{{name}, title={{On {name}}}}}\n" for name in sorted(SUBJECTS))
        )
    return Workspace(folders=(folder,)).manuscript(folder / "main.tex")


def test_it_counts_what_comes_back_and_each_file_once(tmp_path):
    paper, model = manuscript(tmp_path), FlagsEverything()
    lifted = sum(len(file.lifted) for file in lifted_files(paper, 0))
    every = Share(lifted, lifted)
    assert 0 < lifted < len(SUBJECTS)
    assert measure([paper, paper], model.predictor()) == Evaluation(every, Share(1, 1), every, every, every)
    assert not any(sentence.cited or sentence.citations for sentence in model.judged)


def test_wrong_answers_are_counted_as_wrong(tmp_path):
    result = measure([manuscript(tmp_path, SUBJECTS[1:] + SUBJECTS[:1])], FlagsEverything().predictor())
    assert result.key_first.count < result.key_first.total


def test_without_a_bibliography_there_is_no_figure_for_keys(tmp_path):
    result = measure([manuscript(tmp_path, bib=False)], FlagsEverything().predictor())
    assert (result.asked_again.value, result.key_first.value) == (1, None)


def test_a_lifted_citation_does_not_leak_into_the_evidence(tmp_path):
    """Two papers that differ only in the keys that are lifted must give the very same evidence."""
    first = manuscript(tmp_path / "first")
    files = lifted_files(first, 0)
    gone = {key for file in files for citations in file.lifted.values() for old in citations for key in old.keys}
    stays = next(subject for subject in SUBJECTS if subject not in gone)
    second = manuscript(tmp_path / "second", [stays if subject in gone else subject for subject in SUBJECTS])
    pairs = list(zip(questions(first, files), questions(second, lifted_files(second, 0)), strict=True))
    assert len(pairs) == len(gone) > 0
    for (_, usage, question, answers), (_, other_usage, other_question, other_answers) in pairs:
        assert answers != other_answers
        assert np.array_equal(gather(usage, question), gather(other_usage, other_question))
