import os
from pathlib import Path

import pytest

SHARED_DATA = Path(os.environ.get("CITELSP_SHARED_DATA") or Path(__file__).resolve().parents[2] / "shared/data")


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the data in ../shared/data or CITELSP_SHARED_DATA, which is not part of the repository")
    return SHARED_DATA.resolve()


@pytest.fixture(autouse=True)
def private_result_cache(tmp_path_factory, monkeypatch):
    """No test reads or fills the user's own cache."""
    monkeypatch.setenv("CITELSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
