"""Helix and Eglot, set up as docs/editors.md says: a fix is taken, and no finding outlives a dismissal or a setting."""

import re
import time
from contextlib import closing, suppress
from pathlib import Path

import pexpect
import pyte
import pytest

DRAFT = r"""Debris near Zürich 🏔 slows the melting of ice~\citep{quist2051}.

Lakes grow and then burst~\citep{}.

Snow falls later than it did (ref).
\bibliography{refs}
"""
PATIENCE_S = 240


@pytest.fixture
def draft(paper):
    (paper / "citelsp.toml").write_text('ignore = ["citation-needed"]')  # which spares loading the model
    (paper / "draft.tex").write_text(DRAFT)
    return paper / "draft.tex"


@pytest.fixture
def documented(repository):
    page = (repository / "docs/editors.md").read_text()
    return lambda language: re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


class Terminal:
    def __init__(self, *command, **options):
        self.screen = pyte.Screen(120, 24)
        self._stream = pyte.ByteStream(self.screen)
        self._program = pexpect.spawn(command[0], list(command[1:]), dimensions=(24, 120), **options)
        self.type, self.close = self._program.send, self._program.close

    def shows(self, text, times=1):
        deadline = time.monotonic() + PATIENCE_S
        while (shown := "\n".join(self.screen.display)).count(text) != times:
            assert time.monotonic() < deadline, shown
            with suppress(pexpect.TIMEOUT):
                self._stream.feed(self._program.read_nonblocking(1 << 16, timeout=1))


def test_helix(tool, draft, documented, with_server, tmp_path):
    (tmp_path / "helix").mkdir()
    (tmp_path / "helix/languages.toml").write_text(documented("toml"))
    homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(tmp_path))
    with closing(Terminal(tool("hx"), draft.name, cwd=draft.parent, env=with_server | homes | {"TERM": "xterm"})) as hx:

        def act_on_next_finding(title):
            hx.type("]d a")
            hx.shows(title)
            rows = [row for row in hx.screen.display if re.search("Cite |Change |Choose |Dismiss ", row)]
            hx.type("\t" * next(number for number, row in enumerate(rows) if title in row) + "\r")

        hx.shows("●", 3)
        act_on_next_finding("Change to quist2015")
        hx.shows("●", 2)
        act_on_next_finding("Dismiss this finding")
        hx.shows("●", 1)
        (draft.parent / "citelsp.toml").write_text('select = ["citation-undefined"]')
        hx.type(":write\r")
        hx.shows("written")
        hx.shows("●", 0)
    assert draft.read_text() == DRAFT.replace("2051", "2015")


def test_eglot(tool, run, draft, documented, with_server, tmp_path):
    (tmp_path / "init.el").write_text(documented("elisp"))
    env = with_server | {"LC_ALL": "C.UTF-8"}
    scenario = Path(__file__).with_name("emacs-scenario.el")
    run(tool("emacs"), "--batch", "-l", tmp_path / "init.el", "-l", scenario, cwd=draft.parent, env=env)
    assert draft.read_text() == DRAFT.replace("2051", "2015")
