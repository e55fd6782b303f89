import re
from dataclasses import fields, replace
from pathlib import Path

import pytest

from citelsp.predict import choice
from citelsp.project.settings import METHODS, SETTING_FIELDS, Settings
from tests.project.layouts import lay_out


def project(folder, toml, **overrides):
    return lay_out(folder, {"citelsp.toml": toml}, **overrides).project(folder / "main.tex")


def test_overrides_win_over_the_file_and_null_lets_it_show(tmp_path):
    found = project(
        tmp_path, "\ufeffversion = 1\r\nthreshold = 0.3\r\nwGen = 7\r\nroot = 'a.tex'", threshold=0, wGen=None, root=""
    )
    assert (found.settings, found.problems) == (Settings(threshold=0, w_gen=7, root="a.tex"), ())


def test_a_sensitivity_from_above_replaces_a_threshold_from_below(tmp_path):
    assert project(tmp_path, "threshold = 0.3", sensitivity="high").settings == Settings(sensitivity="high")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("treshold = 0.5", "unknown setting 'treshold' (did you mean 'threshold'?)"),
        ("skip_sections = []", "did you mean 'skipSections'"),
        ("threshold = 50", "threshold must be a number from 0 to 1, not 50"),
        ("threshold = nan", "threshold must be"),
        ("threshold = true", "threshold must be"),
        ("sensitivity = ['max']", "one of low, medium, high, not ['max']"),
        ("ignoreFiles = 'x.md'", "ignoreFiles must be a list of strings"),
        ("device = 'gpu'", "device must be"),
        (r"citationStyle = '\write18{rm x}\cite{}'", "citationStyle must be"),
    ],
)
def test_a_wrong_key_or_value_is_named_and_the_rest_applies(tmp_path, line, message):
    found = project(tmp_path, f"checkCited = true\n{line}")
    (problem,) = found.problems
    assert message in problem and "citelsp.toml" in problem
    assert found.settings == Settings(check_cited=True)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("version = 2\nwGen = 1", "upgrade"),
        ("version = '1'", "without quotes"),
        ("wGen = ", "not valid TOML"),
        (r'citationStyle = "\citep{}"', "single quotes"),
        (b"\xe9", "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, toml, message):
    found = project(tmp_path, toml)
    assert message in found.problems[0] and found.settings == Settings()


def test_an_untrusted_project_cannot_choose_a_model_or_outside_files(tmp_path):
    workspace = lay_out(
        tmp_path, {"citelsp.toml": "model = 'm.safetensors'\nmethod = 'gm-arxiv'\nlibraries = ['/x.bib']\nwGen = 2"}
    )
    assert workspace.project(tmp_path).settings.model == str(tmp_path / "m.safetensors")
    assert replace(workspace, trusted=False).project(tmp_path).settings == Settings(w_gen=2)


@pytest.mark.parametrize(
    ("name", "ignored"),
    [
        ("notes/a.md", True),
        ("x/notes/y/a.md", True),
        ("old/a.tex", True),
        ("old/a.md", False),
        ("a.draft.md", True),
        ("a.draft.md/b.md", False),
        ("README.md", False),
    ],
)
def test_ignore_patterns_replace_the_defaults(tmp_path, name, ignored):
    assert project(tmp_path, "ignoreFiles = ['notes/', 'old/*.tex', '*.draft.md']").ignores(tmp_path / name) == ignored


def test_the_fields_the_methods_and_the_manual_keep_in_step():
    assert set(SETTING_FIELDS.values()) == {field.name for field in fields(Settings)}
    assert METHODS == choice.METHODS
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `([a-zA-Z]+)` \|", manual, re.MULTILINE)) == set(SETTING_FIELDS)
