import os
import zipfile
from pathlib import Path

import pytest

from citelsp.cli import replay
from citelsp.cli.replay import MOST_REPORTS


@pytest.fixture(autouse=True)
def fresh_runs(keyword_model, paper, write, monkeypatch, tmp_path_factory):
    """Grows by one for each run that was not replayed."""
    runs = []
    monkeypatch.setattr(keyword_model, "__init__", lambda *_, **__: runs.append(1))
    monkeypatch.setattr("citelsp.cli.replay._PACKAGE", tmp_path_factory.mktemp("package"))
    write("main.tex", Path("main.tex").read_text().replace("\\input{methods}", "\\input{methods}\\input{later}"))
    return runs


def kept():
    return list(Path(os.environ["CITELSP_CACHE_DIR"]).glob("reports-1/*"))


def test_an_unchanged_project_is_replayed_with_its_warnings(citelsp, fresh_runs):
    first = citelsp("check")
    assert "later" in first.err
    assert (citelsp("check"), len(fresh_runs)) == (first, 1)
    assert (citelsp("check", "--no-cache"), len(fresh_runs)) == (first, 2)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("methods.tex", "The wall is covered with moss."),
        ("later.tex", "The wall is covered with moss."),
        ("new/chapter.md", "The wall is covered with moss."),
        ("refs.bib", "@book{other, title={Another}}"),
        ("citelsp.toml", "threshold = 0"),
        ("citelsp-dismissed.txt", "a line that is no entry"),
    ],
)
def test_any_change_to_the_project_is_seen(citelsp, write, name, content):
    before = citelsp("check", "--format", "json")
    write(name, content)
    assert before != citelsp("check", "--format", "json") == citelsp("check", "--format", "json", "--no-cache")


def test_a_new_model_or_program_is_seen(citelsp, write, fresh_runs):
    for changed in ("lab.safetensors", "lab.safetensors", replay._PACKAGE / "main.py"):
        write(changed, "weights" * len(fresh_runs))
        citelsp("check", "--model", "lab.safetensors")
        citelsp("check", "--model", "lab.safetensors")
    assert len(fresh_runs) == 3


def test_a_zip_file_or_a_failure_is_never_replayed(citelsp):
    with zipfile.ZipFile("paper.zip", "w") as archive:
        archive.write("methods.tex")
    assert (citelsp("check", "paper.zip").status, citelsp("check", "main.tex", "gone.tex").status) == (1, 2)
    assert kept() == []


def test_a_damaged_or_unwritable_cache_only_costs_time(citelsp, monkeypatch):
    first = citelsp("check")
    [path] = kept()
    for damage in ("", "[1, 2]", "[[], []]"):
        path.write_text(damage)
        assert citelsp("check") == first
    monkeypatch.setenv("CITELSP_CACHE_DIR", str(path))
    assert citelsp("check") == first


def test_few_reports_are_kept_and_only_for_their_owner(citelsp):
    for top in range(1, MOST_REPORTS + 3):
        citelsp("check", "--top", top)
    assert len(kept()) == MOST_REPORTS
    assert os.name != "posix" or {path.stat().st_mode & 0o777 for path in kept()} == {0o600}
