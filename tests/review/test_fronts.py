"""The command line, the server and the Python API only translate what `review` gives them."""

import json
import re
import sys
from pathlib import Path

import pytest

import citelsp
from benchmarks.editor import Editor
from citelsp.cli.main import main
from citelsp.review.rules import RULES
from tests.project.layouts import document, lay_out
from tests.review.shouting_rule import RULE

BODY = r"""Glaciers in the Alps have lost half of their volume since 1900.
The rest is VERY likely to follow~\citep{}. \input{gone} \bibliography{refs}"""
BIB = "@article{ice, title={On Ice}, year=2001}\n\n@article{broken, title={Never closed\n"
WITH_THE_RULE = (
    "from citelsp.review.rules import RULES; from tests.review.shouting_rule import RULE; RULES.append(RULE);"
    "from citelsp.cli.main import main; main(['serve'])"
)


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fronts")
    lay_out(folder, {"main.tex": document(BODY), "refs.bib": BIB, "citelsp.toml": "threshold = 0"})
    return folder / "main.tex"


@pytest.fixture(scope="module")
def editor(paper, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(Path(__file__).parents[2])
        patch.setattr("benchmarks.editor.CITELSP", (sys.executable, "-c", WITH_THE_RULE))
        editor = Editor(tmp_path_factory.mktemp("cache"))
    with editor:
        editor.initialize(rootUri=paper.parent.as_uri())
        editor.buffer = editor.open(paper, paper.read_text())
        editor.settle()
        yield editor


@pytest.fixture(autouse=True)
def added_rule():
    RULES.append(RULE)
    yield
    RULES.remove(RULE)


def test_all_three_give_the_same_diagnostics_and_warnings(paper, editor, capsys):
    report = citelsp.check(paper)
    found = {(one.line, one.message) for one in (*report.findings, *report.unfinished, *report.problems)}
    assert len(found) == 3 and len(report.warnings) == 2 and "refs.bib:3" in report.warnings[1]

    main(["check", str(paper), "--format", "json"])
    out, err = capsys.readouterr()
    lists = json.loads(out)
    assert {
        (one["line"], one["message"]) for name in ("findings", "unfinished", "problems") for one in lists[name]
    } == found
    assert tuple(re.findall(r"warning: (.*)", err)) == report.warnings

    published = [
        (path, one["range"]["start"]["line"] + 1, one["code"], one["message"])
        for path in (paper, paper.with_name("refs.bib"))
        for one in editor.published[path.as_uri()]["diagnostics"]
    ]
    shown = sorted((line, message) for _, line, code, message in published if code != "not-checked")
    for (line, listed), (checked_line, message) in zip(shown, sorted(found), strict=True):
        assert line == checked_line and re.sub(r' (\(\d+%\) after ".*"|After ".*"\.)', "", listed) == message
    warnings = [f"{path}:{line}: {message}" for path, line, code, message in published if code == "not-checked"]
    assert tuple(warnings) == report.warnings


@pytest.mark.parametrize("format", ["text", "json", "sarif", "github", "html"])
def test_a_new_rule_shows_in_every_report(paper, capsys, format):
    main(["check", str(paper), "--format", format])
    assert "VERY is shouted" in capsys.readouterr().out


def test_rules_that_need_no_model_are_shown_before_it_has_loaded(editor):
    pushed = [one for one in editor.sent("textDocument/publishDiagnostics") if one["uri"] == editor.buffer.uri]
    first, last = ({found["code"] for found in one["diagnostics"]} for one in (pushed[0], pushed[-1]))
    assert "shouting" in first and last - first == {"citation-needed"}


def test_a_new_rule_has_its_hover_and_its_fix_in_the_editor(editor):
    buffer = editor.buffer
    (found,) = [one for one in editor.diagnostics(buffer) if one["code"] == "shouting"]
    hover = editor.request("textDocument/hover", buffer.identifier | {"position": found["range"]["start"]})
    assert "VERY is shouted" in hover["contents"]["value"]
    asked = buffer.identifier | {"range": found["range"], "context": {"diagnostics": []}}
    (edit,) = editor.request("textDocument/codeAction", asked)[0]["edit"]["changes"][buffer.uri]
    assert "is very likely" in buffer.edited(edit)
