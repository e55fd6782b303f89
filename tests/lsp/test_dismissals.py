import pytest

from benchmarks.editor import RequestError
from citelsp.project.dismissals import dismissals
from citelsp.project.workspace import Workspace

FIRST = "Rivers that rise in the mountains, and are fed by nothing but melting snow, run low in late summer."
TEXT = f"{FIRST}\n\nSki resorts make their own snow with cannons.\n"


def lines(diagnostics):
    return [diagnostic["range"]["start"]["line"] for diagnostic in diagnostics]


def test_a_dismissal_survives_rewrapping_and_is_undone_by_an_action(plain, project):
    buffer = plain.open(project / "a.md", TEXT)
    found, _ = plain.diagnostics(buffer)
    plain.run(plain.actions(buffer, found["range"])["This sentence does not need a citation"]["command"])
    assert lines(plain.settled(buffer)) == [2]
    plain.edit(buffer, 6, 7, "\n")
    assert lines(plain.settled(buffer)) == [3]
    plain.run(plain.actions(buffer, buffer.range(2, 2))["Check this sentence for citations again"]["command"])
    assert len(plain.settled(buffer)) == 2


def test_dismissals_are_listed_and_undone_from_the_list_or_last_first(plain, project):
    buffer = plain.open(project / "a.md", TEXT)
    here = {"uri": buffer.uri}
    for offset in (len(FIRST) + 4, 0):
        plain.command("citelsp.dismiss", here | {"position": buffer.position(offset)})
    assert plain.settled(buffer) == []
    listed = plain.command("citelsp.listDismissals", here)
    plain.command("citelsp.undoDismissal", here | listed[0])
    assert lines(plain.settled(buffer)) == [0]
    plain.command("citelsp.undoDismissal", here)
    assert lines(plain.settled(buffer)) == [0, 2]
    with pytest.raises(RequestError, match="Nothing has been dismissed"):
        plain.command("citelsp.undoDismissal", here)


@pytest.mark.parametrize("in_bibliography", [True, False])
def test_a_faulty_entry_is_dismissed_there_or_at_its_citation(plain, project, in_bibliography):
    entry, bibliography = "@article{bare, title = {Snow}}", project / "refs.bib"
    bibliography.write_text(entry)
    buffer = plain.open(project / "a.md", "It snows [@bare].")
    listed = plain.open(bibliography, entry, "bibtex")
    plain.settle()
    assert [found["code"] for found in plain.published[listed.uri]["diagnostics"]] == ["reference-incomplete"]
    asked = listed if in_bibliography else buffer
    (action,) = (one for title, one in plain.actions(asked, asked.range(12, 12)).items() if "Dismiss" in title)
    plain.run(action["command"])
    plain.settle()
    assert plain.published[listed.uri]["diagnostics"] == []


def test_a_file_of_dismissals_that_cannot_be_read_is_named_and_kept(plain, project):
    (project / "citelsp-dismissed.txt").write_text("version 99\n")
    buffer = plain.open(project / "a.md", TEXT)
    with pytest.raises(RequestError, match=r"citelsp-dismissed\.txt"):
        plain.command("citelsp.dismiss", {"uri": buffer.uri, "sentence": FIRST})
    assert (project / "citelsp-dismissed.txt").read_text() == "version 99\n"


@pytest.mark.parametrize(("name", "text"), [("a.tex", TEXT), ("a.md", TEXT), ("a.tex", TEXT.replace("\n", "\r\n"))])
def test_switching_a_file_off_and_on(plain, project, name, text):
    def take(title):
        plain.run(plain.actions(buffer, buffer.range(40, 40))[title]["command"])
        plain.apply(buffer, *plain.sent("workspace/applyEdit")[-1]["edit"]["changes"][buffer.uri])
        return plain.settled(buffer)

    buffer = plain.open(project / name, text)
    plain.settle()
    assert take("Switch citelsp off for this file") == []
    plain.command("citelsp.switchOffFile", {"uri": buffer.uri})
    assert len(plain.sent("workspace/applyEdit")) == 1
    summary = plain.command("citelsp.checkProject", {"uri": buffer.uri})["summary"]
    assert summary == "Nothing was checked in 1 file. Not checked: 1 file switched off."
    assert len(take("Switch citelsp on for this file")) == 2
    assert buffer.text == text


def test_a_client_that_pulls_but_cannot_be_told_to_refresh_has_findings_pushed(fresh, project):
    offered = fresh.initialize({"select": ["citation-unfinished"]}, {"textDocument": {"diagnostic": {}}})
    assert "diagnosticProvider" not in offered["capabilities"]
    buffer = fresh.open(project / "a.md", "It is so [@].")
    assert fresh.settled(buffer) == fresh.pull(buffer) != []
    fresh.configure({"ignore": ["citation-unfinished"]})
    assert fresh.settled(buffer) == []


def test_a_server_killed_while_it_saves_loses_no_earlier_dismissal(fresh, project):
    fresh.initialize()
    uri, sentences = (project / "a.md").as_uri(), [f"Sentence number {n} is our own." for n in range(300)]
    calls = [{"command": "citelsp.dismiss", "arguments": [{"uri": uri, "sentence": text}]} for text in sentences]
    numbers = [fresh.ask("workspace/executeCommand", call) for call in calls]
    fresh.wait(lambda: len(fresh.responses) >= 10)
    fresh.process.kill()
    fresh.process.wait()
    confirmed = {text for text, number in zip(sentences, numbers, strict=True) if number in fresh.responses}
    assert confirmed <= {entry.excerpt for entry in dismissals(Workspace().project(project))}
