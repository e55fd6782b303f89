import json
import os
from typing import NamedTuple

import pytest

from citelsp.cli.main import main
from tests.review.fake_models import KeywordModel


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


@pytest.fixture
def keyword_model(monkeypatch):
    model = KeywordModel()
    monkeypatch.setattr("citelsp.predict.predictor.Predictor._model", model)
    monkeypatch.setattr("citelsp.predict.predictor.Predictor._disk", None)
    return model


@pytest.fixture
def fitting_references(monkeypatch):
    """The bibliography in reverse order, with the first deemed to fit, whatever the ranker's weights are."""
    from citelsp.project.bibliography.reading import references
    from citelsp.review.suggestions import Suggestion

    def suggest(draft, offset, hint):
        entries = enumerate(reversed(references(draft.manuscript)))
        return [Suggestion(entry, 0.5 / (1 + rank), rank == 0, "", False, rank == 0) for rank, entry in entries]

    monkeypatch.setattr("citelsp.review.suggestions.suggest", suggest)


@pytest.fixture(scope="session")
def missing():
    """Skips a test for want of a program, but fails it in CI, where everything is installed."""
    return pytest.fail if os.environ.get("CI") == "true" else pytest.skip
