import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from tests.lookups.conftest import running_services  # noqa: F401

REPOSITORY = Path(__file__).resolve().parents[2]
PATIENCE_S = 600


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def run():
    """Run a program to its end, leave none of its children behind, and fail with its output if it fails."""

    def run(*command, env=None, cwd=None):
        # A file, not a pipe: a child that outlives the program would hold a pipe open, and us waiting.
        with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            with subprocess.Popen(command, env=env, cwd=cwd, start_new_session=True, **streams) as process:
                try:
                    process.wait(PATIENCE_S)
                finally:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
            log.seek(0)
            output = log.read()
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
