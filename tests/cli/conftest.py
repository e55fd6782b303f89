import json
import os
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from citelsp.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def citelsp(capsys):
    """Runs a command in this process, so that torch is loaded once for all tests."""

    def run(*arguments):
        status = main(list(map(str, arguments)))
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file under a new working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    monkeypatch.delenv("COLUMNS", raising=False)

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def paper(write):
    """With `keyword_model`, it has findings of 60% and 90%, a sentence at 30%, and one empty citation."""
    write(
        "main.tex",
        "\\documentclass{article}\n\\begin{document}\n\\section{Introduction}\n"
        "The rocks are covered with lichen, which grows slowly.\n"
        "Ivy climbs by means of small roots~\\citep{ivy}.\n"
        "\\input{methods}\n\\bibliography{refs}\n\\end{document}\n",
    )
    write(
        "methods.tex",
        "\\section{Methods}\nWe measured the age of each\nsample of \\emph{moss}.\n\n"
        "We also counted every fern in the plot.\n"
        "The soil was sieved in the usual way~\\citep{}.\n",
    )
    write(
        "refs.bib",
        "@article{ivy, title={How Ivy Climbs}, author={Vine, Ann}, year=2001}\n"
        "@article{moss, title={Measuring the Age of Moss}, author={Green, Bo}, year=1999}\n",
    )


class KeywordModel:
    """Asks for a citation after a keyword, so that tests of the reports know every figure."""

    confidences = (("moss", 0.9), ("lichen", 0.6), ("fern", 0.3))
    device, tokens_computed, notice = "cpu", 0, None

    def __init__(self, choice, cache, progress):
        pass

    def check_device(self):
        pass

    def unread(self, texts):
        return list(texts)

    def read(self, texts):
        return [self._prediction(text.split()) for text in texts]

    def predict(self, sentences, wanted):
        return [self._prediction(sentences[index].text.split()) for index in wanted]

    def threshold_for(self, sensitivity):
        return {"low": 0.8, "medium": 0.5, "high": 0.25}[sensitivity]

    def flags(self, prediction, threshold, sensitivity):
        return prediction.confidence >= (self.threshold_for(sensitivity) if threshold is None else threshold)

    def _prediction(self, words):
        places = [(at, sure) for name, sure in self.confidences for at, word in enumerate(words) if name in word]
        (word, confidence), *more = places or [(len(words) - 1, 0.05)]
        also = tuple(at for at, _ in more)
        return SimpleNamespace(word=word, confidence=confidence, cite=confidence > 0.2, also=also, need=None)


@pytest.fixture
def keyword_model(monkeypatch):
    monkeypatch.setattr("citelsp.cli.models.Predictor", KeywordModel)
    return KeywordModel


@pytest.fixture
def fitting_references(monkeypatch):
    """The bibliography in reverse order, with the first deemed to fit, whatever the ranker's weights are."""
    from citelsp.project.bibliography.reading import references
    from citelsp.review.suggestions import Suggestion

    def suggest(draft, offset):
        entries = enumerate(reversed(references(draft.manuscript)))
        return [Suggestion(entry, 0.5 / (1 + rank), rank == 0, "", False) for rank, entry in entries]

    monkeypatch.setattr("citelsp.cli.checking.suggest", suggest)


@pytest.fixture(scope="session")
def missing():
    """Skips a test for want of a program, but fails it in CI, where everything is installed."""
    return pytest.fail if os.environ.get("CI") == "true" else pytest.skip
