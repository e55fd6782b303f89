import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
PATIENCE_S = 900


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def tool():
    """The path of a program that scripts/install-editors.sh provides."""
    folders = [REPOSITORY / ".tools/editors/bin", REPOSITORY / "clients/vscode/node_modules/.bin", *os.get_exec_path()]

    def find(name):
        if path := shutil.which(name, path=os.pathsep.join(map(str, folders))):
            return path
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{name} is not installed: run scripts/install-editors.sh, which installs it or says why it cannot")

    return find


@pytest.fixture(scope="session")
def run():
    """Run a program to its end, leave none of its children behind, and fail with its output if it fails."""

    def run(*command, env=None, cwd=None):
        with subprocess.Popen(
            command,
            env=env,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                output, _ = process.communicate(timeout=PATIENCE_S)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        if process.returncode:
            pytest.fail(output, pytrace=False)
        return output

    return run


@pytest.fixture
def paper(tmp_path):
    return shutil.copytree(Path(__file__).with_name("paper"), tmp_path / "my thèse")


@pytest.fixture
def with_server():
    """An environment that has this checkout's server on PATH."""
    return {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
