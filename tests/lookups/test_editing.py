"""A whole session with the real server, while the services listen."""

import threading
import time
from urllib.parse import unquote_plus

import pytest

from benchmarks.editor import RequestError
from tests.lookups.services import Reply
from tests.lsp.conftest import BIBLIOGRAPHY, OPTIONS, WritersEditor

CAPABILITIES = {"workspace": {"applyEdit": True}, "experimental": {"citelsp": {"searchLiterature": True}}}
TEXT = "Our secret runs were all made with Kestrel [@].\n\nTides turn twice a day (https://doi.org/10.5555/kestrel).\n"


def test_nothing_is_sent_but_what_the_user_chose(services, tmp_path):
    (tmp_path / "citelsp.toml").write_text("zotero = true\n")
    (tmp_path / "references.bib").write_text(BIBLIOGRAPHY)
    with WritersEditor(tmp_path) as editor:
        editor.initialize(OPTIONS, CAPABILITIES, rootUri=tmp_path.as_uri())
        paper = editor.open(tmp_path / "paper.md", TEXT)
        bibliography = editor.open(tmp_path / "references.bib", BIBLIOGRAPHY)

        def span(words):
            return paper.range(paper.text.index(words), paper.text.index(words))

        def apply_the_last_edit():
            changes = editor.sent("workspace/applyEdit")[-1]["edit"]["changes"]
            for buffer in (paper, bibliography):
                for edit in changes.get(buffer.uri, []):
                    editor.apply(buffer, edit)

        # All that is not a lookup.
        editor.edit(paper, len(TEXT), len(TEXT), "\nDunes drift [@arxiv:2101.00001].\n")
        for finding in editor.settled(paper):
            editor.actions(paper, finding["range"])
            editor.at("hover", paper, paper.offset(finding["range"]["start"]))
        editor.at("completion", paper, TEXT.index("@") + 1)
        editor.notify("textDocument/didSave", paper.identifier)
        editor.command("citelsp.checkProject", {})
        adding = editor.actions(paper, span("doi.org"))["Add to references.bib and cite"]["command"]
        (place,) = editor.actions(paper, span("@]"))["Search the literature…"]["command"]["arguments"]
        assert editor.command("citelsp.searchWords", place)["words"].startswith("Kestrel")
        assert services.requests == []

        # A slow lookup holds nothing up, and can be cancelled.
        services.next_replies = [Reply(0, after=(released := threading.Event()))]
        asked = editor.ask("workspace/executeCommand", adding)
        assert editor.at("completion", paper, TEXT.index("@") + 1)["items"]
        editor.notify("$/cancelRequest", {"id": asked})
        with pytest.raises(RequestError):
            editor.answer(asked)
        released.set()
        assert editor.sent("workspace/applyEdit") == []

        # The author types on while the next one is under way.
        services.next_replies = [Reply(0, after=(released := threading.Event()))]
        asked = editor.ask("workspace/executeCommand", adding)
        editor.edit(paper, TEXT.index("twice"), TEXT.index("twice"), "about ")
        editor.settle()
        released.set()
        assert editor.answer(asked)["key"] == "holm2019"
        apply_the_last_edit()
        assert "about twice a day [@holm2019].\n" in paper.text
        assert bibliography.text.startswith(BIBLIOGRAPHY + "@article{holm2019")

        (result,) = editor.command("citelsp.search", place | {"words": "Kestrel"})["results"]
        assert result["key"] == "holm2019"
        editor.command("citelsp.citeResult", {"uri": paper.uri, "id": result["id"]})
        apply_the_last_edit()
        editor.run(editor.actions(paper, span("arxiv"))["Add to references.bib and cite"]["command"])
        apply_the_last_edit()
        assert "Kestrel [@holm2019]." in paper.text and "drift [@delarua2021]." in paper.text
        assert bibliography.text.count("@") == 4
        sent = unquote_plus(str(services.requests)).lower()
        assert not any(word in sent for word in ("secret", "runs", "twice", "drift", "/api/users"))

        # Zotero, once the editor asks for it.
        editor.configure({"zotero": True})
        editor.edit(paper, 0, 0, "The mesh is from Petrel [@].\n\n")
        for _ in range(300):
            if fix := editor.actions(paper, span("@]")).get("Cite Rao 2011, Petrel: a mesh generator"):
                break
            time.sleep(0.2)
        assert "Meshes \\& Grids" in fix["edit"]["changes"][bibliography.uri][0]["newText"]
        assert "Traceback" not in editor.log.read_text()
