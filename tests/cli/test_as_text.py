import io
import re
import sys

import pytest

from citelsp.cli.console import display_width
from citelsp.cli.main import main

pytestmark = pytest.mark.usefixtures("keyword_model")


class Terminal(io.StringIO):
    def isatty(self):
        return True


def before_carets(output):
    """For each caret, what stands to its left in the line of prose above."""
    found, prose = [], ""
    for line in re.sub(r"\x1b\[[0-9;]*m", "", output).split("\n"):
        if caret := re.match(r"  \| +(?=\^)", line):
            found.append(
                next(prose[:end] for end in range(len(prose), 0, -1) if display_width(prose[:end]) == caret.end())
            )
        else:
            prose = line
    return found


def test_the_place_the_sentence_a_caret_and_the_counts(citelsp, paper, fitting_references):
    lines = citelsp("check", "--top", "1").out.split("\n")
    assert re.fullmatch(r"methods\.tex:3:22: (.*) \[citation-needed \w{8}\]", lines[0])[1] == (
        'Citation needed (90%) after "…of each sample of moss".'
    )
    assert lines[1:5] == [
        "  | We measured the age of each sample of moss.",
        "  |                                           ^ ~\\citep{}",
        "  = best candidate: moss (Green 1999, Measuring the Age of Moss)",
        "",
    ]
    assert lines[5].startswith("methods.tex:6:45: ")
    assert lines[-5:] == [
        "main.tex     1 finding",
        "methods.tex  1 finding, 1 unfinished citation",
        "",
        "2 findings, 1 unfinished citation in 2 files (3 sentences checked). Showing the surest 1 of 2.",
        "",
    ]


def test_many_clean_files_share_a_line(citelsp, write):
    write("a.md", "The wall is covered with moss.")
    for number in range(11):
        write(f"{number}.md", "We then wrote down what we saw.")
    assert citelsp("check").out.splitlines()[-5:-2] == ["", "a.md            1 finding", "11 other files  no findings"]


def test_no_findings_is_said_only_of_checked_text_with_nothing_hidden(citelsp, write):
    write("off.md", "<!-- citelsp: ignore-file -->\n\nThe wall is covered with moss.")
    assert citelsp("check").out == "Nothing was checked in 1 file. Not checked: 1 file switched off.\n"
    write("macros.tex", "\\newcommand{\\ice}{ice}")
    write("known.md", "The rock is covered with moss.\n\nThe tree is covered with lichen.")
    citelsp("dismissals", "--add", citelsp("check", "--format", "json").json["findings"][0]["id"])
    citelsp("check", "--accept")
    assert citelsp("check").out.splitlines() == [
        "known.md    no open findings, 1 accepted, 1 dismissed",
        "off.md      switched off",
        "macros.tex  nothing to check",
        "",
        "No open findings in 2 files (1 sentence checked). Not shown: 1 accepted, 1 dismissed. "
        "Not checked: 1 file switched off.",
    ]


def test_carets_allow_for_wide_and_combining_characters(citelsp, write):
    write("a.md", "The word 苔 or cafe\u0301 means that the moss and the lichen are there.\n")
    assert [text.split()[-1] for text in before_carets(citelsp("check").out)] == ["moss", "lichen"]


def test_a_terminal_gets_colour_and_lines_that_fit(write, monkeypatch):
    write("a.md", "It is " + "very " * 20 + "old moss, as far as we can tell from " + "all of " * 9 + "this.\n")
    monkeypatch.setattr(sys, "stdout", Terminal())
    monkeypatch.setenv("COLUMNS", "50")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    main(["check"])
    assert "\x1b[1m" in sys.stdout.getvalue()
    assert before_carets(sys.stdout.getvalue())[0].endswith("old moss")

    monkeypatch.setattr(sys, "stdout", Terminal())
    monkeypatch.setenv("NO_COLOR", "1")
    main(["check"])
    assert "\x1b" not in sys.stdout.getvalue()
    assert max(len(line) for line in sys.stdout.getvalue().split("\n") if line.startswith("  |")) <= 50


def test_a_console_without_utf_8_keeps_the_caret_in_place(write, monkeypatch):
    write("a.md", "The α and β forms of the moss grow here.\n")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    assert main(["check"]) == 1
    assert before_carets(sys.stdout.buffer.getvalue().decode()) == ["  | The \\u03b1 and \\u03b2 forms of the moss"]


def test_progress_shows_in_a_terminal_alone(paper, citelsp, monkeypatch):
    monkeypatch.setattr("citelsp.cli.progress._DELAY_SECONDS", 0)
    assert citelsp("check").err == ""
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert "Reading" not in citelsp("check", "--no-cache").out
    assert "Reading 3 sentences" in sys.stderr.getvalue()


def test_a_download_is_announced_once_in_a_log(paper, citelsp, keyword_model, monkeypatch):
    def download(progress):
        for share in (0, 0.5, 1):
            progress("Downloading a model (5 MB, once)", share)
        return keyword_model

    monkeypatch.setattr(keyword_model, "load", download)
    assert citelsp("check").err == "note: Downloading a model (5 MB, once)\n"
