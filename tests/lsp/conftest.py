"""Two servers with the real model serve most tests, since each start costs seconds.

Their threshold is 0, so every uncited sentence has a finding whatever the model thinks of it.
"""

from contextlib import contextmanager

import pytest

from benchmarks.editor import Editor

OPTIONS = {"threshold": 0, "debounceMs": 0, "device": "cpu"}
ONE_THREAD = {"OMP_NUM_THREADS": "1"}
EVERYTHING = {
    "general": {"positionEncodings": ["utf-8", "utf-16"]},
    "window": {"workDoneProgress": True},
    "workspace": {
        "applyEdit": True,
        "configuration": True,
        "diagnostics": {"refreshSupport": True},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "inlayHint": {"refreshSupport": True},
        "workspaceEdit": {"documentChanges": True},
    },
    "textDocument": {"diagnostic": {}, "hover": {"contentFormat": ["markdown"]}},
    "experimental": {"citelsp": {"placeCursor": True, "summary": True}},
}
BIBLIOGRAPHY = """@article{okafor2019, author = {Okafor, Ada and Lind, Per}, year = 2019,
  title = {GlacierNet: Forecasting Glacier Retreat from Satellite Images}}
@article{brandt2004, author = {Brandt, Ute}, year = 2004, title = {Soil Nitrogen in Alpine Meadows}}
"""


class WritersEditor(Editor):
    """With the steps that the tests take again and again."""

    def __init__(self, folder, environment=None):
        self.log = folder / "server.log"
        self.buffers = []
        with self.log.open("wb") as log:
            super().__init__(folder / "cache", ONE_THREAD | (environment or {}), log)

    def open(self, *arguments, **named):
        self.buffers.append(super().open(*arguments, **named))
        return self.buffers[-1]

    def pull(self, buffer):
        return self.request("textDocument/diagnostic", buffer.identifier)["items"]

    def settled(self, buffer):
        self.settle()
        return self.diagnostics(buffer)

    def at(self, method, buffer, offset):
        return self.request(f"textDocument/{method}", buffer.identifier | {"position": buffer.position(offset)})

    def actions(self, buffer, span, **context):
        params = buffer.identifier | {"range": span, "context": {"diagnostics": [], **context}}
        return {action["title"]: action for action in self.request("textDocument/codeAction", params)}

    def run(self, command):
        return self.command(command["command"], *command["arguments"])

    def apply(self, buffer, edit):
        self.edit(buffer, buffer.offset(edit["range"]["start"]), buffer.offset(edit["range"]["end"]), edit["newText"])

    def messages(self):
        return [params["message"] for params in self.sent("window/showMessage")]


@contextmanager
def running(folder, capabilities):
    with WritersEditor(folder) as editor:
        editor.initialize(OPTIONS, capabilities, rootUri=folder.as_uri())
        editor.open(folder / "first.md", "This sentence makes the server load its model.")
        assert editor.settle()["state"] == "idle"
        editor.at_start = list(editor.received)
        yield editor


@contextmanager
def lent(editor):
    editor.received.clear()
    yield editor
    while editor.buffers:
        editor.close(editor.buffers.pop())
    editor.configuration = None
    editor.configure({})
    editor.settle()
    assert "Traceback" not in editor.log.read_text()


@pytest.fixture(scope="package")
def plain_server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("plain"), {}) as editor:
        yield editor


@pytest.fixture(scope="package")
def capable_server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("capable"), EVERYTHING) as editor:
        yield editor


@pytest.fixture
def plain(plain_server):
    """An editor that declares no capability at all."""
    with lent(plain_server) as editor:
        yield editor


@pytest.fixture
def capable(capable_server):
    """An editor that pulls diagnostics, counts in UTF-8 and can do all else that the server uses."""
    with lent(capable_server) as editor:
        yield editor


@pytest.fixture
def fresh(tmp_path_factory):
    """A server of the test's own, not yet initialized."""
    with WritersEditor(tmp_path_factory.mktemp("fresh")) as editor:
        yield editor
        assert "Traceback" not in editor.log.read_text()


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my thèse"
    folder.mkdir()
    (folder / "citelsp.toml").write_text("")
    (folder / "refs.bib").write_text(BIBLIOGRAPHY)
    return folder
