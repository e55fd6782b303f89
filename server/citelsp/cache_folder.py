"""Where results that can be made again are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """It may not exist yet, and may not be writable."""
    return Path(os.environ.get("CITELSP_CACHE_DIR") or user_cache_path("citelsp", appauthor=False))
