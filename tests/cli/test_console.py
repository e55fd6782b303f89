"""A manuscript's text stays text, wherever it is written."""

import json
import sys

import pytest

from citelsp.cli.console import json_text, printable

ACTIVE = ["\x1b", "\x07", "\x9b", "\u202e", "\u2066", "##[", "##vso["]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such file name")
@pytest.mark.parametrize(
    "command",
    [
        *(f"check --format {name}" for name in ("text", "json", "html", "sarif", "github")),
        *(f"extract --format {name}" for name in ("text", "json")),
    ],
)
def test_nothing_active_reaches_any_output(citelsp, write, keyword_model, fitting_references, command):
    active = "\x1b]0;title\x07 \x9b2J \u202e \u2066 ##[error]one ##vso[task.complete]"
    escaped = active.replace("#", "\\#")
    write(
        "::error::\x1b[2J\n::notice::.tex",
        f"\\section{{A {escaped}}}\nWe saw that the moss is {escaped} on all of the walls.\n"
        "\\input{gone\x1b[2J}\\bibliography{refs}",
    )
    write("refs.bib", f"@article{{key, title={{{escaped}}}}}")
    outcome = citelsp(*command.split())
    output = outcome.out + outcome.err
    assert "on all of the walls" in outcome.out and "gone" in outcome.err
    assert [sequence for sequence in ACTIVE if sequence in output] == []
    commands = [line for line in output.split("\n") if line.lstrip().startswith("::")]
    assert [line.split(" ")[0] for line in commands] == ["::warning"] * ("github" in command)


def test_ordinary_text_is_left_alone():
    text = "Gödel's C# code, std::map, 苔 and שלום [1]"
    assert printable(text) == text


def test_json_keeps_the_very_text():
    text = "\x1b ###[a] ##vso[b] \\##[ \u202e"
    assert json.loads(json_text(text)) == text
