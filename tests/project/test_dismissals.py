import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from citelsp.errors import CitelspError
from citelsp.project.dismissals import DISMISSED_FILE, accept, accepted, dismiss, dismissals, sentence_id, undo
from citelsp.review.draft import prepare
from tests.project.layouts import lay_out

BEES = "Honey bees visit more flowers on warm mornings."
ANTS = "Wood ants build their nests on southern slopes."


def fresh(folder):
    return lay_out(folder, {}).project(folder)


def test_a_dismissal_survives_wrapping_markup_and_moving_but_not_rewording(tmp_path):
    dismiss(fresh(tmp_path), tmp_path / "a.tex", BEES)
    moved = ANTS + "\r\nHoney \\emph{bees} visit\r\n  more flowers % why?\r\non warm~mornings. "
    moved += BEES.replace("more", "fewer")
    draft = prepare(lay_out(tmp_path, {"b.tex": moved}), tmp_path / "b.tex")
    assert (draft.dismissed, draft.wanted) == ((1,), (0, 2))


def test_listing_and_undoing(tmp_path):
    project = fresh(tmp_path)
    bees, _, ants = (dismiss(project, tmp_path / "part/a b.tex", text) for text in (BEES, BEES, ANTS))
    assert dismissals(fresh(tmp_path)) == [bees, ants]
    assert (bees.path, bees.excerpt) == ("part/a b.tex", BEES)
    with pytest.raises(CitelspError, match="No dismissal has the id 'zz'"):
        undo(project, [ants.id, "zz"])
    assert undo(project, [bees.id[:6]]) == [bees]
    assert dismissals(fresh(tmp_path)) == [ants]


def test_the_format_is_stable(tmp_path):
    dismiss(fresh(tmp_path), tmp_path / "a\nb.tex", "A\tb,\x1b c.")
    # The id is the start of the published SHA-256 test vector for "abc".
    assert (tmp_path / DISMISSED_FILE).read_text().splitlines()[1:] == ["version 1", "ba7816bf8f01\ta b.tex\tA b,  c."]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_both_sides_of_a_merge_count_even_in_conflict(tmp_path):
    for side, text in (("ours", BEES), ("theirs", ANTS)):
        (tmp_path / side).mkdir()
        dismiss(fresh(tmp_path / side), tmp_path / "a.tex", text)
    (tmp_path / "base").touch()
    subprocess.run(["git", "merge-file", f"ours/{DISMISSED_FILE}", "base", f"theirs/{DISMISSED_FILE}"], cwd=tmp_path)
    assert "<<<<<<<" in (tmp_path / "ours" / DISMISSED_FILE).read_text()
    assert [entry.excerpt for entry in dismissals(fresh(tmp_path / "ours"))] == [BEES, ANTS]


@pytest.mark.parametrize(("content", "message"), [("version 2\n", "upgrade"), ("my notes\n", "line 1 is not an entry")])
def test_a_file_that_is_not_understood_is_reported_and_left_alone(tmp_path, content, message):
    workspace = lay_out(tmp_path, {DISMISSED_FILE: content, "a.tex": BEES})
    assert message in prepare(workspace, tmp_path / "a.tex").notices[0].message
    with pytest.raises(CitelspError, match=message):
        dismiss(workspace.project(tmp_path), tmp_path / "a.tex", BEES)
    assert (tmp_path / DISMISSED_FILE).read_text() == content


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_a_save_keeps_entries_comments_and_mode_whatever_the_line_ends(tmp_path, newline):
    path = tmp_path / DISMISSED_FILE
    lines = [b"# Ask Ren\xe9 first.", b"version 1", b"# Common knowledge.", b"ffffffffffff\ta.tex\tIce.", b"# The end."]
    path.write_bytes(newline.join(lines))
    path.chmod(0o660)
    mode = path.stat().st_mode
    for _ in range(2):
        new = dismiss(fresh(tmp_path), tmp_path / "a.tex", BEES)
    assert path.read_bytes().splitlines()[1:] == [*lines[:2], "\t".join(new).encode(), *lines[2:]]
    assert path.stat().st_mode == mode


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_kill_while_saving_loses_nothing(tmp_path, step):
    earlier = dismiss(fresh(tmp_path), tmp_path / "a.tex", BEES)
    script = f"""
import os, pathlib, sys
from citelsp.project.dismissals import dismiss
from citelsp.project.workspace import Workspace
folder = pathlib.Path(sys.argv[1])
os.{step} = lambda *_: os._exit(9)
dismiss(Workspace().project(folder), folder / "a.tex", "Another one.")
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == 9
    assert dismissals(fresh(tmp_path)) == [earlier]
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    untracked = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], cwd=tmp_path, text=True)
    assert untracked.split() == [DISMISSED_FILE]
    dismiss(fresh(tmp_path), tmp_path / "a.tex", ANTS)
    assert len(dismissals(fresh(tmp_path))) == 2
    assert {path.name for path in tmp_path.iterdir()} == {".git", DISMISSED_FILE}


def test_a_full_disk_is_an_error_that_leaves_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CitelspError, match="No space left"):
        dismiss(fresh(tmp_path), tmp_path / "a.tex", BEES)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="no folder lock")
def test_two_writers_lose_nothing(tmp_path):
    project = fresh(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: dismiss(project, tmp_path / "a.tex", f"Sentence {n}."), range(24)))
    assert len(dismissals(fresh(tmp_path))) == 24


def test_a_link_cannot_make_us_write_outside_the_project(tmp_path):
    lay_out(tmp_path, {"paper/.git": "", "profile": "# mine\n"})
    (tmp_path / "paper" / DISMISSED_FILE).symlink_to(tmp_path / "profile")
    dismiss(fresh(tmp_path / "paper"), tmp_path / "paper/a.tex", BEES)
    assert (tmp_path / "profile").read_text() == "# mine\n"


def test_accepting_replaces_only_the_files_that_were_checked(tmp_path):
    accept(fresh(tmp_path), {tmp_path / "a.tex": [BEES], tmp_path / "b.tex": [ANTS]})
    accept(fresh(tmp_path), {tmp_path / "a.tex": []})
    assert accepted(fresh(tmp_path)) == {sentence_id(ANTS)}
    assert dismissals(fresh(tmp_path)) == []
