"""A status bar says "no findings" only of text that was checked, with nothing hidden."""

import pytest

SENTENCE = "Rivers that rise in the mountains run low in late summer.\n"
CITED = "Soil is poor in nitrogen up there \\cite{brandt2004}.\n"
MAIN = "\\documentclass{book}\\begin{document}\n\\input{one}\\input{two}\n\\end{document}\n"


def told(editor, buffer):
    editor.settle()
    return [(one["state"], one["text"]) for one in editor.sent("citelsp/summary") if one["uri"] == buffer.uri]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.tex", SENTENCE, ("found", "1 finding")),
        ("a.tex", CITED, ("clean", "no findings")),
        ("a.tex", f"% citelsp: ignore-file\n{SENTENCE}", ("off", "switched off")),
        ("a.tex", f"% citelsp: off\n{SENTENCE}", ("off", "switched off")),
        ("a.tex", f"{CITED}% citelsp: off\n{SENTENCE}", ("qualified", "no findings, part not checked")),
        ("a.tex", "\\newcommand{\\ice}{ice}\n", ("qualified", "nothing to check")),
        ("README.md", SENTENCE, ("qualified", "not checked")),
    ],
)
def test_each_state_has_its_words(capable, project, name, text, expected):
    assert told(capable, capable.open(project / name, text))[-1] == expected


def test_what_is_dismissed_is_counted(capable, project):
    buffer = capable.open(project / "a.md", SENTENCE)
    capable.command("citelsp.dismiss", {"uri": buffer.uri, "sentence": SENTENCE})
    assert told(capable, buffer)[-1] == ("qualified", "no open findings, 1 dismissed")


def test_a_main_file_speaks_for_the_files_that_it_includes(capable, project):
    for name, text in {"main.tex": MAIN, "one.tex": SENTENCE, "two.tex": "Lakes freeze later now.\n"}.items():
        (project / name).write_text(text)
    main = capable.open(project / "main.tex", MAIN)
    assert told(capable, main) == [("checking", "checking"), ("found", "2 findings in 2 other files")]
    one = capable.open(project / "one.tex", CITED)
    assert told(capable, main)[-1] == ("found", "1 finding in 1 other file")
    capable.close(one)
    assert told(capable, main)[-1] == ("found", "2 findings in 2 other files")
    assert "clean" not in dict(told(capable, main))


def test_a_client_that_has_not_asked_is_told_nothing(plain, project):
    assert told(plain, plain.open(project / "a.md", SENTENCE)) == []
