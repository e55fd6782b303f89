"""Measuring the product on a finished manuscript, by lifting out some of its citations and asking for them again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from citelsp.predict.background import Background, background_among
from citelsp.project.bibliography.reading import references
from citelsp.project.manuscript import Manuscript
from citelsp.prose.sentence import Citation, Sentence
from citelsp.review.background import library_of
from citelsp.review.suggestions import index_of
from citelsp.scoring.lifting import lift
from citelsp.suggest.ranker import rank
from citelsp.suggest.usage import Question, Usage
from citelsp.suggest.weights import load_weights

if TYPE_CHECKING:
    from citelsp.predict.predictor import Predictor

_LIFTED_SHARE = 1 / 3


@dataclass(frozen=True, slots=True)
class Share:
    count: int = 0
    total: int = 0

    @property
    def value(self) -> float | None:
        return self.count / self.total if self.total else None


@dataclass(frozen=True, slots=True)
class Evaluation:
    asked_again: Share  # of the sentences whose citations were lifted, those flagged
    others_flagged: Share  # of the checked sentences that never had a citation, those flagged
    exact_place: Share  # of those asked for again, the ones at the author's word
    key_first: Share  # of the lifted citations with a key in the bibliography, those where one is ranked first
    key_among_five: Share


class LiftedFile(NamedTuple):
    path: Path
    sentences: Sequence[Sentence]  # with no trace of what was lifted
    lifted: dict[int, Sequence[Citation]]  # by the index of the sentence


def measure(manuscripts: Iterable[Manuscript], predictor: "Predictor", seed: int = 0) -> Evaluation:
    """A file that two manuscripts share counts once. Nothing is written to the project."""
    asked: list[bool] = []
    others: list[bool] = []
    exact, ranks = [], []
    seen: set[Path] = set()
    for manuscript in manuscripts:
        files, settings = lifted_files(manuscript, seed), manuscript.project.settings
        for (path, sentences, lifted), background in zip(files, backgrounds(manuscript, files), strict=True):
            wanted = [index for index, sentence in enumerate(sentences) if index in lifted or _is_checked(sentence)]
            if path in seen or not wanted:
                continue
            for index, prediction in zip(wanted, predictor.predict(sentences, wanted, background), strict=True):
                flagged = predictor.flags(prediction, settings.threshold, settings.sensitivity)
                (asked if index in lifted else others).append(flagged)
                if flagged and index in lifted:
                    exact.append(any(citation.word == prediction.word for citation in lifted[index]))
        for path, usage, question, answers in questions(manuscript, files):
            if path not in seen:
                ranks.append([found.row in answers for found in islice(rank(load_weights(), usage, question), 5)])
        seen.update(manuscript.paths)
    first, among_five = [right[0] for right in ranks], [any(right) for right in ranks]
    return Evaluation(*(Share(sum(trials), len(trials)) for trials in (asked, others, exact, first, among_five)))


def lifted_files(manuscript: Manuscript, seed: int) -> list[LiftedFile]:
    """The third is drawn from the whole manuscript, however it is cut into files."""
    originals = [manuscript.sentences(path) for path in manuscript.paths]
    sentences, lifted = lift([sentence for file in originals for sentence in file], _LIFTED_SHARE, seed)
    files, start = [], 0
    for path, original in zip(manuscript.paths, originals, strict=True):
        end = start + len(original)
        own = {index - start: citations for index, citations in lifted.items() if start <= index < end}
        files.append(LiftedFile(path, sentences[start:end], dict(own)))
        start = end
    return files


def backgrounds(manuscript: Manuscript, files: Sequence[LiftedFile]) -> list[Background]:
    """From the lifted sentences, so that no file learns an answer from another."""
    everything, library = [file.sentences for file in files], library_of(manuscript)
    return [background_among(everything, number, library) for number in range(len(files))]


def questions(manuscript: Manuscript, files: Sequence[LiftedFile]) -> Iterator[tuple[Path, Usage, Question, list[int]]]:
    """A question at the place of each lifted citation, and the rows of its keys.

    The evidence comes from the lifted sentences alone, never from the manuscript's own, which know the answers.
    """
    if not references(manuscript):
        return
    usage = Usage(index_of(references(manuscript)), [file.sentences for file in files])
    start = 0
    for path, sentences, lifted in files:
        for index, citations in sorted(lifted.items()):
            for citation in citations:
                if answers := [row for key in citation.keys if (row := usage.entries.row(key)) is not None]:
                    yield path, usage, Question(sentences[index], start + index, citation.word), answers
        start += len(sentences)


def _is_checked(sentence: Sentence) -> bool:
    return sentence.skipped is None and bool(sentence.text) and not sentence.cited
