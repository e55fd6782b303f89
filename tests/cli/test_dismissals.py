from citelsp.project.dismissals import dismiss
from citelsp.project.workspace import Workspace

SENTENCE = "The rocks are covered with lichen, which grows slowly."


def test_a_dismissal_is_honoured_listed_and_undone(citelsp, paper, keyword_model, tmp_path):
    path = tmp_path / "main.tex"
    entry = dismiss(Workspace(folders=(tmp_path,)).project(path), path, SENTENCE)
    assert SENTENCE not in citelsp("check").out
    assert f"[skipped: dismissed] {SENTENCE}" in citelsp("extract").out
    assert citelsp("dismissals").out.splitlines()[0] == f"{entry.id}  main.tex  {SENTENCE}"
    listed = [{"id": entry.id, "path": "main.tex", "excerpt": SENTENCE}]
    assert citelsp("dismissals", "methods.tex", "--format", "json").json == {"dismissals": listed}

    undone = citelsp("dismissals", "--undo", entry.id[:4])
    assert undone.status == 0 and undone.out.endswith("1 dismissal undone.\n")
    assert SENTENCE in citelsp("check").out
    assert citelsp("dismissals").out.startswith("0 dismissals in ")
