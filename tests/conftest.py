import os
import shutil
from pathlib import Path

import pytest

SHARED_DATA = Path(os.environ.get("CITELSP_SHARED_DATA") or Path(__file__).resolve().parents[2] / "shared/data")


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the data in ../shared/data or CITELSP_SHARED_DATA, which is not part of the repository")
    return SHARED_DATA.resolve()


@pytest.fixture(scope="session")
def typesetter():
    """Finds pdflatex, bibtex, biber, pandoc or typst by name. Without it the test skips, or fails in CI."""

    def find(name):
        installed = Path(__file__).resolve().parents[1] / ".tools/typesetters/bin"
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        found = shutil.which(name, path=installed) or shutil.which(name)
        return found or give_up(f"needs {name}: run scripts/install-typesetters.sh")

    return find


@pytest.fixture(autouse=True)
def private_result_cache(tmp_path_factory, monkeypatch):
    """No test reads or fills the user's own cache."""
    monkeypatch.setenv("CITELSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
