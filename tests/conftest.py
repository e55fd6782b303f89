import os
import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[1]
SHARED_DATA = Path(os.environ.get("CITELSP_SHARED_DATA") or REPOSITORY.parent / "shared/data")


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the data in ../shared/data or CITELSP_SHARED_DATA, which is not part of the repository")
    return SHARED_DATA.resolve()


@pytest.fixture(scope="session")
def tool():
    """The path of a program that the scripts/install-*.sh provide."""
    folders = [*REPOSITORY.glob(".tools/*/bin"), REPOSITORY / "clients/vscode/node_modules/.bin", *os.get_exec_path()]

    def find(name):
        if path := shutil.which(name, path=os.pathsep.join(map(str, folders))):
            return path
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{name} is not installed: run the scripts/install-*.sh, which install it or say why they cannot")

    return find


@pytest.fixture(autouse=True)
def private_result_cache(tmp_path_factory, monkeypatch):
    """No test reads or fills the user's own cache."""
    monkeypatch.setenv("CITELSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
