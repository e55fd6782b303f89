"""A notebook's cells are one document to the server, and each its own to the editor."""

from contextlib import contextmanager

from benchmarks.editor import Buffer

GLACIER = "GlacierNet forecasts glacier retreat from satellite images."


def cell(editor, project, name, text):
    return Buffer(f"vscode-notebook-cell:{project}/a.ipynb#{name}", text, editor.encoding)


def item(buffer):
    return {"uri": buffer.uri, "languageId": "markdown", "version": buffer.version, "text": buffer.text}


@contextmanager
def notebook(editor, project, *cells):
    named = {"uri": (project / "a.ipynb").as_uri()}
    listed = [{"kind": 1, "document": buffer.uri} for buffer in cells]
    opened = named | {"notebookType": "jupyter-notebook", "version": 1, "cells": listed}
    editor.notify("notebookDocument/didOpen", {"notebookDocument": opened, "cellTextDocuments": list(map(item, cells))})
    yield lambda **change: editor.notify(
        "notebookDocument/didChange", {"notebookDocument": named | {"version": 2}, "change": {"cells": change}}
    )
    editor.notify("notebookDocument/didClose", {"notebookDocument": named, "cellTextDocuments": []})
    editor.settle()


def test_findings_follow_their_cells(plain, project):
    heading, first = cell(plain, project, "h", "# Acknowledgements\r"), cell(plain, project, "a", f"😀\n\n{GLACIER}")
    with notebook(plain, project, heading, first) as change:
        assert plain.settled(first) == []
        change(structure={"array": {"start": 0, "deleteCount": 1}, "didClose": [{"uri": heading.uri}]})
        (found,) = plain.settled(first)
        assert found["range"]["start"]["line"] == 2

        new = cell(plain, project, "n", "Meadows hold much\nnitrogen in their soil.")
        added = {"start": 0, "deleteCount": 0, "cells": [{"kind": 1, "document": new.uri}]}
        change(structure={"array": added, "didOpen": [item(new)]})
        assert len(plain.settled(new)) == 1
        assert [one["range"] for one in plain.settled(first)] == [found["range"]]

        action = next(one for title, one in plain.actions(first, found["range"]).items() if "Okafor" in title)
        (edit,) = action["edit"]["changes"][first.uri]
        typed = plain.change(first, *map(first.offset, edit["range"].values()), edit["newText"])["params"]
        change(textContent=[{"document": typed["textDocument"], "changes": typed["contentChanges"]}])
        assert " [@okafor2019]" in first.text
        assert plain.settled(first) == []
    assert plain.published[new.uri]["diagnostics"] == []


def test_requests_are_answered_in_the_cells_terms(capable, project):
    first, second = (
        cell(capable, project, name, text) for name, text in [("a", GLACIER), ("b", "Soil holds it [@bra].")]
    )
    second.version = 5
    with notebook(capable, project, second, first):
        capable.settle()
        (found,) = capable.pull(first)
        assert capable.at("hover", first, first.offset(found["range"]["start"]))["range"] == found["range"]
        empty = capable.actions(first, found["range"])["Insert an empty citation"]
        assert empty["edit"]["documentChanges"][0]["textDocument"] == {"uri": first.uri, "version": 1}
        cursor = empty["command"]["arguments"][0]
        assert (cursor["uri"], cursor["position"]["line"]) == (first.uri, 0)
        completed = capable.at("completion", second, second.text.index("]"))["items"][0]
        assert second.at(completed["textEdit"]["range"]) == "bra"
        capable.command("citelsp.dismiss", {"uri": first.uri, "position": found["range"]["start"]})
        capable.settle()
        assert capable.pull(first) == []
