from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the data in ../shared, which is not part of the repository")
    return SHARED


@pytest.fixture(autouse=True)
def private_result_cache(tmp_path_factory, monkeypatch):
    """No test reads or fills the user's own cache."""
    monkeypatch.setenv("CITELSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
