import pytest

from benchmarks.editor import RequestError
from citelsp.project.files import MANUSCRIPT_LIMIT

SENTENCE = "Rivers that rise in the mountains run low in late summer.\n"


@pytest.fixture
def book(project):
    (project / "main.tex").write_text("\\documentclass{book}\\begin{document}\n\\input{one}\n\\end{document}\n")
    (project / "one.tex").write_text(SENTENCE)
    (project / "README.md").write_text(SENTENCE)
    return project


@pytest.fixture
def long_book(project):
    for chapter in range(30):
        sentences = (f"Peak {n} of range {chapter} was first climbed by local guides.\n\n" for n in range(100))
        (project / f"{chapter}.md").write_text("".join(sentences))
    return {"command": "citelsp.checkProject", "arguments": [{"uri": (project / "0.md").as_uri()}]}


def progress(editor):
    return [params["value"]["kind"] for params in editor.sent("$/progress")]


def test_files_that_are_not_open_are_checked_and_then_kept_up_to_date(plain, book):
    one = (book / "one.tex").as_uri()
    answer = plain.command("citelsp.checkProject", {"uri": one})
    counts = {file["uri"]: len(file["diagnostics"]) for file in answer["files"]}
    assert counts == {(book / "main.tex").as_uri(): 0, one: 1} and not answer["cancelled"]
    assert len(plain.published[one]["diagnostics"]) == 1 and "version" not in plain.published[one]
    assert progress(plain) == []  # this client never said that it shows any
    (book / "one.tex").write_text(SENTENCE + "Ski resorts make their own snow with cannons.\n")
    plain.wait(lambda: len(plain.published[one]["diagnostics"]) == 2)
    (book / "one.tex").unlink()
    plain.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": one, "type": 3}]})
    plain.wait(lambda: plain.published[one]["diagnostics"] == [])


def test_a_client_that_pulls_does_not_see_a_finding_twice(capable, book):
    one = (book / "one.tex").as_uri()
    capable.command("citelsp.checkProject", {"uri": one})
    assert capable.published[one]["diagnostics"]
    assert capable.pull(capable.open(book / "one.tex", SENTENCE))
    assert capable.published[one]["diagnostics"] == []


def test_a_file_that_cannot_be_read_is_named_and_the_others_are_checked(plain, book):
    with (book / "huge.tex").open("wb") as file:
        file.truncate(MANUSCRIPT_LIMIT + 1)
    answer = plain.command("citelsp.checkProject", {"uri": (book / "one.tex").as_uri()})
    assert len(answer["files"]) == 2 and answer["summary"].startswith("Not everything could be read.")
    (message,) = plain.messages()
    assert "huge.tex" in message and "limit" in message


def test_typing_goes_first_and_the_progress_bar_cancels(capable, project, long_book):
    check = capable.ask("workspace/executeCommand", long_book)
    capable.wait(lambda: progress(capable))
    assert capable.pull(capable.open(project / "new.md", "Lakes freeze later than they used to."))
    assert check not in capable.responses
    capable.notify("window/workDoneProgress/cancel", {"token": capable.sent("$/progress")[0]["token"]})
    answer = capable.answer(check)
    assert answer["cancelled"] and len(answer["files"]) < 30
    assert progress(capable)[0] == "begin" and progress(capable)[-1] == "end"


def test_a_file_renamed_meanwhile_is_listed_under_its_new_name(plain, project):
    for name in "abc":
        (project / f"{name}.md").write_text("".join(f"Hut {name}{n} was built by local guides.\n\n" for n in range(20)))
    argument = {"uri": (project / "a.md").as_uri()}
    call = {"command": "citelsp.checkProject", "arguments": [argument], "workDoneToken": "mine"}
    check = plain.ask("workspace/executeCommand", call)
    plain.wait(lambda: argument["uri"] in plain.published)
    (project / "a.md").rename(project / "z.md")
    answer = plain.answer(check)
    assert [file["uri"][-4:] for file in answer["files"]] == ["b.md", "c.md", "z.md"]
    assert answer["summary"] == "60 findings in 3 files (60 sentences checked)."


def test_cancelling_the_request_stops_the_work(plain, long_book):
    before = plain.settle()["tokensComputed"]
    check = plain.ask("workspace/executeCommand", long_book | {"workDoneToken": "mine"})
    plain.wait(lambda: "report" in progress(plain))
    plain.notify("$/cancelRequest", {"id": check})
    with pytest.raises(RequestError) as error:
        plain.answer(check)
    assert error.value.code == -32800
    assert plain.settle()["tokensComputed"] - before < 10_000  # of about 40,000
    assert plain.sent("$/progress")[-1] == {"token": "mine", "value": {"kind": "end"}}
