"""Tiny projects for tests."""

from citelsp.project.selection import Selection, select
from citelsp.project.settings import read_layer
from citelsp.project.workspace import Workspace


def lay_out(folder, files, **settings):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Workspace(folders=(folder,), overrides=read_layer(settings, "test"))


def document(body, preamble="", kind="{article}"):
    return f"\\documentclass{kind}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def names(folder, paths):
    return [path.relative_to(folder).as_posix() for path in paths]


def selected(workspace, *paths):
    (selection,) = select(workspace, paths)
    return selection


def notices(source):
    """Of a manuscript or a selection."""
    manuscript = source.workspace.manuscript if isinstance(source, Selection) else lambda path: source
    return tuple(notice for path in source.paths for notice in manuscript(path).notices_in(path))


def prose(selection):
    manuscript = selection.workspace.manuscript
    return [sentence.text for path in selection.paths for sentence in manuscript(path).sentences(path)]
