import os
import zipfile

import pytest

from citelsp.errors import CitelspError
from citelsp.formats.latex import LATEX
from citelsp.project import archive, disk, includes
from citelsp.project.bibliography.reading import bibliography
from citelsp.project.files import MANUSCRIPT_LIMIT
from citelsp.project.saving import edit_file
from citelsp.project.selection import select
from tests.project.layouts import document, lay_out, names, notices, prose, selected

TIDES = "Spring tides follow the new moon by two days."
DUNES = "Coastal dunes move inland during dry summers."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TIDES.encode("utf-16"), "not UTF-8 but UTF-16"),
        (b"%PDF\0\1", "not a text file"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_the_others_are_kept(tmp_path, content, message):
    workspace = lay_out(
        tmp_path, {"main.tex": document(r"\input{bad} \input{good}"), "bad.tex": content, "good.tex": TIDES}
    )
    selection = selected(workspace, tmp_path / "main.tex")
    assert prose(selection) == [TIDES]
    assert len(selection.errors) == 1
    with pytest.raises(CitelspError, match=f"bad.tex: {message}"):
        workspace.manuscript(tmp_path / "bad.tex")


def test_latin_1_bytes_are_read_with_one_warning_and_written_back(tmp_path):
    content = b"\xef\xbb\xbfNa\xc3\xafve.\r\n% G\xf6del \x81\r\nThe caf\xe9\x92s tide turns.\\bibliography{a}"
    path, entry = tmp_path / "a.tex", b"% \xa9\n@book{m, title={K\xfcsten}}"
    manuscript = lay_out(tmp_path, {"a.tex": content, "a.bib": entry}).manuscript(path)
    source, entries = manuscript.source(path), bibliography(manuscript)
    assert [sentence.text for sentence in manuscript.sentences(path)] == ["Naïve.", "The café’s tide turns."]
    assert [notice.offset for notice in manuscript.notices_in(path)] == [source.index("ö")]
    assert (entries.references[0].title, [problem.line for problem in entries.problems]) == ("Küsten", [1])
    edit_file(path, source, [(source.index("tide"), source.index(" turns"), "marée")])
    assert path.read_bytes() == content.replace(b"tide", "marée".encode())
    with pytest.raises(CitelspError, match="has changed since it was read"):
        edit_file(path, source, [])


def test_lone_carriage_returns_end_lines_in_a_bibliography_and_the_settings(tmp_path):
    files = {"a.tex": TIDES, "a.bib": "% Mine\r@book{m,\r title={Tides}\r}\r", "citelsp.toml": "# Mine\rwGen = 2\r"}
    manuscript = lay_out(tmp_path, files).manuscript(tmp_path / "a.tex")
    assert ([one.title for one in bibliography(manuscript).references], manuscript.project.settings.w_gen) == (
        ["Tides"],
        2,
    )


def test_size_refuses_a_file_or_buffer(tmp_path):
    path = tmp_path / "huge.tex"
    workspace = lay_out(tmp_path, {"huge.tex": ""})
    os.truncate(path, MANUSCRIPT_LIMIT + 1)
    for holder in (workspace, workspace.with_buffer(path, "a" * (MANUSCRIPT_LIMIT + 1))):
        with pytest.raises(CitelspError, match="limit of 20 MB"):
            holder.manuscript(path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_only_regular_files_are_opened(tmp_path):
    workspace = lay_out(tmp_path, {"main.tex": document(r"\input{pipe}\input{part}"), "part/x": "", "part.tex": TIDES})
    os.mkfifo(tmp_path / "pipe.tex")
    assert prose(selected(workspace, tmp_path / "main.tex")) == [TIDES]
    assert "not a regular file" in selected(workspace, tmp_path / "pipe.tex").errors[0]
    assert "no such file" in selected(workspace, tmp_path / "absent.tex").errors[0]


def test_a_byte_order_mark_crlf_and_odd_names_change_nothing(tmp_path):
    files = {
        "thèse finale.tex": document(r'\input{"première partie"}'),
        "première partie.tex": f"% !TEX root = thèse finale.tex\n{TIDES}\n",
    }
    workspace = lay_out(tmp_path, {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()})
    assert prose(selected(workspace, tmp_path / "thèse finale.tex")) == [TIDES]
    assert notices(workspace.manuscript(tmp_path / "première partie.tex")) == ()


def test_a_buffer_wins_over_the_disk_until_it_is_closed(tmp_path):
    saved = lay_out(tmp_path, {"main.tex": document(r"\input{part}"), "part.tex": TIDES})
    edited = saved.with_buffer(tmp_path / "part.tex", DUNES)
    assert prose(selected(edited, tmp_path / "main.tex")) == [DUNES]
    assert prose(selected(saved, tmp_path / "main.tex")) == [TIDES]
    assert prose(selected(edited.without_buffer(tmp_path / "part.tex"), tmp_path / "main.tex")) == [TIDES]


def test_changes_on_disk_show_after_a_refresh_and_not_before(tmp_path):
    main = tmp_path / "main.tex"
    workspace = lay_out(tmp_path, {"main.tex": document("\\input{one}\n\n\\input{two}"), "one.tex": TIDES})
    assert prose(selected(workspace, main)) == [TIDES]
    lay_out(tmp_path, {"main.aux": "", "main.log": ""})
    assert workspace.refreshed() is workspace
    lay_out(tmp_path, {"one.tex": DUNES, "two.tex": TIDES, "refs.bib": "", "citelsp.toml": "threshold = 0.25"})
    assert prose(selected(workspace, main)) == [TIDES]
    workspace = workspace.refreshed()
    assert prose(selected(workspace, main)) == [DUNES, TIDES]
    assert workspace.project(main).settings.threshold == 0.25
    assert workspace.manuscript(main).bibliography_paths == (tmp_path / "refs.bib",)


def test_typing_prose_neither_touches_the_disk_nor_follows_includes_again(tmp_path, monkeypatch):
    main = tmp_path / "main.tex"
    workspace = lay_out(tmp_path, {"part.tex": DUNES}).with_buffer(main, document(r"\input{part}\input{gone}"))
    before = workspace.manuscript(main)
    assert notices(before) and before.style(LATEX)
    for module, name in ((disk, "_status"), (disk, "_list"), (includes, "_Walk")):
        monkeypatch.delattr(module, name)
    after = workspace.with_buffer(main, document(TIDES + r"\input{part}\input{gone}")).manuscript(main)
    assert notices(after)[0].offset == notices(before)[0].offset + len(TIDES)
    assert after.document(tmp_path / "part.tex") is before.document(tmp_path / "part.tex")


def test_typing_a_macro_or_an_include_in_one_buffer_reaches_the_others(tmp_path):
    main, part = tmp_path / "main.tex", tmp_path / "part.tex"
    workspace = lay_out(
        tmp_path, {"a.tex": document(""), "main.tex": document(""), "part.tex": r"We call the new probe \probe{} here."}
    )
    for name in ("Kestrel", "Merlin"):
        assert workspace.manuscript(part).root == main
        workspace = workspace.with_buffer(main, document(r"\input{part}", rf"\newcommand{{\probe}}{{{name}}}"))
        assert workspace.manuscript(part).sentences(part)[0].text == f"We call the new probe {name} here."


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return path


def test_a_zip_is_read_in_memory_and_sees_nothing_outside_itself(tmp_path):
    workspace = lay_out(tmp_path, {"private.tex": DUNES, "citelsp.toml": "threshold = 0.5"})
    files = {
        "paper/main.tex": document(r"\input{parts/marée}\input{../../private}\bibliography{refs}"),
        "paper/parts/marée.tex": TIDES,
        "paper/refs.bib": "",
        "paper/README.md": DUNES,
        "paper/citelsp.toml": "sensitivity = 'high'\nmodel = 'theirs.safetensors'",
        "__MACOSX/paper/._main.tex": b"\0",
        "../escaped.tex": DUNES,
    }
    path = zipped(tmp_path / "download.zip", files)
    selection = selected(workspace, path)
    assert names(path, selection.paths) == ["paper/main.tex", "paper/parts/marée.tex"]
    assert (prose(selection), selection.errors) == ([TIDES], ())
    manuscript = selection.workspace.manuscript(selection.paths[1])
    assert manuscript.bibliography_paths == (path / "paper/refs.bib",)
    settings = manuscript.project.settings
    assert (settings.sensitivity, settings.threshold, settings.model) == ("high", None, None)
    assert names(tmp_path, sorted(tmp_path.iterdir())) == ["citelsp.toml", "download.zip", "private.tex"]


def test_a_broken_or_oversized_zip_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "TEXT_LIMIT", 1000)
    workspace = lay_out(tmp_path, {"broken.zip": "PK not really"})
    figures = zipped(tmp_path / "figures.zip", {"main.tex": TIDES, "plot.png": "x" * 5000})
    text = zipped(tmp_path / "text.zip", {"main.tex": "x" * 5000})
    broken, figures, text = select(workspace, [tmp_path / "broken.zip", figures, text])
    assert "not a zip file" in broken.errors[0]
    assert prose(figures) == [TIDES]
    assert "more text than the limit" in text.errors[0]
