import subprocess
import sys

import pytest

import citelsp
from citelsp import api
from tests.project.layouts import lay_out
from tests.review.fake_models import CapitalsModel


@pytest.fixture
def fake_model(monkeypatch):
    monkeypatch.setattr(api, "_predictor", CapitalsModel().predictor)


def test_importing_the_package_loads_nothing_else():
    script = (
        "import sys, citelsp; print(sorted(name for name in sys.modules if name.startswith(('citelsp.', 'torch'))))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "['citelsp.errors']"
    assert all(callable(getattr(citelsp, name)) for name in citelsp.__all__)
    assert not hasattr(citelsp, "select")


def test_check_gives_places_suggestions_and_warnings(tmp_path, fake_model):
    text = "\\input{gone}\r\nWe 𝒳-align with BWA today. It is very fast~\\citep{}."
    lay_out(tmp_path, {"a.tex": text, "refs.bib": "@article{li, title={BWA: aligning short reads}}"})
    report = citelsp.check(tmp_path, citation_style="citep")
    (finding,) = report.findings
    assert (finding.path, finding.line, finding.column, finding.insert) == (tmp_path / "a.tex", 2, 20, r"~\citep{}")
    assert [suggestion.key for suggestion in finding.suggestions] == ["li"]
    assert [finding.sentence for finding in report.unfinished] == ["It is very fast."]
    assert report.warnings == (f"{tmp_path / 'a.tex'}:1: The included file gone was not found.",)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [("gone.md", {}, "no such file"), ("a.md", {"threshold": 2}, "threshold must be"), ("bad/a.md", {}, "'speed'")],
)
def test_faults_raise_the_one_error(tmp_path, fake_model, name, settings, message):
    lay_out(tmp_path, {"a.md": "", "bad/a.md": "", "bad/citelsp.toml": "speed = 1"})
    with pytest.raises(citelsp.CitelspError, match=message):
        citelsp.check(tmp_path / name, **settings)


def test_check_text_with_the_real_model(tmp_path):
    text = "Glaciers in the Alps have lost half their volume since 1900. Ours is small [@a]."
    (finding,) = citelsp.check_text(text, tmp_path / "unsaved.md", threshold=0).findings
    assert finding.sentence.startswith("Glaciers") and finding.insert == " [@]" and 0 <= finding.confidence <= 1
