import json
import subprocess

import pytest

from benchmarks.editor import CITELSP

SENTENCE = "Glaciers in the Alps have lost half of their volume since 1900."
AWKWARD = "% \f page\u2028break\r\nThe 𝛼 and 😀 émojis of café menus have been studied by many linguists.\r\n"


def codes(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


def long_text(sentences):
    return "".join(f"Valley number {n} was mapped by surveyors in the last century.\n\n" for n in range(sentences))


def test_a_finding_is_pushed_on_a_word_with_the_version(plain, project):
    buffer = plain.open(project / "a.tex", f"{SENTENCE}\nSnow is rarer now than it was~\\cite{{brandt2004}}.\n")
    (found,) = plain.diagnostics(buffer)
    assert (found["source"], found["code"], found["severity"]) == ("citelsp", "citation-needed", 3)
    assert buffer.at(found["range"]) in SENTENCE.rstrip(".").split()
    assert 0 <= found["data"]["confidence"] <= 1


def test_with_default_settings_only_the_plain_case_is_flagged(plain, project):
    plain.configure({"threshold": None})
    text = (
        "Several previous studies have shown that sleep deprivation impairs memory.\n\n"
        "We describe our own results in the next section.\n"
    )
    buffer = plain.open(project / "a.md", text)
    assert [found["range"]["start"]["line"] for found in plain.diagnostics(buffer)] == [0]


def test_the_editor_and_check_agree(plain, project):
    text = f"{SENTENCE} Meltwater feeds the Rhine, the Rhône and the Po.\n\nSki resorts make snow with cannons.\n"
    (project / "a.md").write_text(text, encoding="utf-8")
    buffer = plain.open(project / "a.md", text)
    plain.configure({"inlayHints": True})
    hints = plain.request("textDocument/inlayHint", buffer.identifier | {"range": buffer.range(0, len(text))})
    command = [*CITELSP, "check", project / "a.md", "--threshold", "0", "--format", "json"]
    findings = json.loads(subprocess.run(command, capture_output=True).stdout)["findings"]
    assert len(findings) == 3
    assert [hint["position"] for hint in hints] == [
        {"line": f["line"] - 1, "character": f["column"] - 1} for f in findings
    ]


@pytest.mark.parametrize("kind", ["plain", "capable"])
def test_positions_hold_after_form_feeds_crlf_and_non_bmp_text(kind, project, request):
    editor = request.getfixturevalue(kind)
    buffer = editor.open(project / "a.tex", AWKWARD)
    editor.edit(buffer, len(AWKWARD), len(AWKWARD), "The 𝛽 😀 of it is known well~\\cite{x}.\r\n")
    editor.edit(buffer, buffer.text.index("{x}") + 1, buffer.text.index("{x}") + 2, "")
    needed, unfinished = editor.diagnostics(buffer) if kind == "plain" else editor.pull(buffer)
    assert buffer.at(needed["range"]) in AWKWARD.replace(".", "").split()[3:]
    assert buffer.at(unfinished["range"]) == "\\cite{}"


def test_a_client_may_send_the_whole_text(plain, project):
    buffer = plain.open(project / "a.tex", SENTENCE)
    buffer.text, buffer.version = "Snow is rarer now than it was~\\cite{TODO}.", 2
    changes = {"textDocument": {"uri": buffer.uri, "version": 2}, "contentChanges": [{"text": buffer.text}]}
    plain.notify("textDocument/didChange", changes)
    assert codes(plain.diagnostics(buffer)) == ["citation-unfinished"]


def test_a_byte_order_mark_that_the_client_sends_is_counted(plain, project):
    buffer = plain.open(project / "a.md", "\ufeff---\ntitle: The title of this paper is long.\n---\n\nIt is so [@].\n")
    (found,) = plain.diagnostics(buffer)
    assert buffer.at(found["range"]) == "[@]"


def test_closing_clears(plain, project):
    buffer = plain.open(project / "a.tex", SENTENCE)
    assert plain.diagnostics(buffer)
    plain.close(buffer)
    plain.settle()
    assert plain.published[buffer.uri]["diagnostics"] == []


def test_a_burst_of_typing_is_checked_once(plain, project):
    buffer = plain.open(project / "a.md", SENTENCE)
    plain.diagnostics(buffer)
    plain.configure({"debounceMs": 60_000})
    for word in ("Rivers", "run", "low", "in", "late", "summer."):
        plain.edit(buffer, len(buffer.text), len(buffer.text), f" {word}")
    assert plain.request("citelsp/status")["state"] == "checking"
    plain.configure({"debounceMs": 0})
    assert len(plain.diagnostics(buffer)) == 2
    assert [params["version"] for params in plain.sent("textDocument/publishDiagnostics")] == [1, 7]


def test_the_edited_paragraph_comes_first_in_a_long_file(plain, project):
    plain.configure({"debounceMs": 0})
    buffer = plain.open(project / "a.md", long_text(400))
    plain.edit(buffer, len(buffer.text), len(buffer.text), "Moraines mark where the ice once ended.\n")
    plain.diagnostics(buffer)
    first = next(params for params in plain.sent("textDocument/publishDiagnostics") if params["version"] == 2)
    lines = [found["range"]["start"]["line"] for found in first["diagnostics"]]
    assert 800 in lines and len(lines) < 400


def test_typing_on_computes_only_the_new_tokens(plain, project):
    buffer = plain.open(project / "a.md", f"{SENTENCE}\n\n")
    typed = "The retreat of the ice has uncovered tools, clothes and the remains of travellers from the Bronze Age"
    counts = [plain.settle()["tokensComputed"]]
    for new in (typed, " onwards", "\n"):
        plain.edit(buffer, len(buffer.text), len(buffer.text), new)
        counts.append(plain.settle()["tokensComputed"])
    assert counts[1] - counts[0] >= len(typed.split())
    assert 1 <= counts[2] - counts[1] <= 3
    assert counts[3] == counts[2]


@pytest.mark.parametrize(("name", "language"), [("README.md", "markdown"), ("own.sty", "tex"), ("notes.txt", "text")])
def test_silence_in_what_is_no_manuscript(plain, project, name, language):
    buffer = plain.open(project / name, SENTENCE, language)
    plain.settle()
    assert buffer.uri not in plain.published
    assert plain.actions(buffer, buffer.range(0, 9)) == {}


def test_an_unsaved_buffer_is_checked_by_its_language(plain):
    buffer = plain.open("untitled:Untitled-1", SENTENCE, "latex")
    (found,) = plain.diagnostics(buffer)
    (edit,) = plain.actions(buffer, found["range"])["Insert an empty citation"]["edit"]["changes"][buffer.uri]
    assert edit["newText"] == "~\\cite{}"


def test_a_missing_include_is_a_hint(plain, project):
    buffer = plain.open(project / "a.tex", "\n\\input{lost}\n")
    (hint,) = plain.diagnostics(buffer)
    assert (hint["code"], hint["severity"], hint["range"]["start"]["line"]) == ("not-checked", 4, 1)
    assert "lost" in hint["message"]


def test_a_macro_in_another_open_file_changes_the_findings(plain, project):
    (project / "part.tex").write_text("")
    (project / "main.tex").write_text("")
    main = plain.open(project / "main.tex", "\\documentclass{book}\n\\begin{document}\\input{part}\\end{document}\n")
    part = plain.open(project / "part.tex", "Snow is rarer now than it once was \\see{brandt2004}.")
    assert codes(plain.settled(part)) == ["citation-needed"]
    plain.edit(main, 21, 21, "\\newcommand{\\see}[1]{\\cite{#1}}\n")
    assert plain.settled(part) == []


def test_a_client_that_pulls_is_not_pushed_to(capable, project):
    buffer = capable.open(project / "a.tex", SENTENCE)
    assert codes(capable.pull(buffer)) == ["citation-needed"]
    assert capable.sent("textDocument/publishDiagnostics") == []


def test_a_client_that_pulls_is_told_when_the_same_text_has_other_findings(capable, project):
    buffer = capable.open(project / "a.tex", SENTENCE)
    assert capable.pull(buffer)
    capable.configure({"threshold": 1})
    capable.wait(lambda: capable.sent("workspace/diagnostic/refresh"))
    assert capable.pull(buffer) == []


def test_a_pull_is_answered_when_the_file_is_closed_meanwhile(capable, project):
    capable.configure({"debounceMs": 60_000})
    buffer = capable.open(project / "a.tex", "")
    capable.edit(buffer, 0, 0, SENTENCE)
    pull = capable.ask("textDocument/diagnostic", buffer.identifier)
    capable.close(buffer)
    assert capable.answer(pull)["items"] == []
