"""The one switch that stops every download and look-up."""

import os


def is_offline() -> bool:
    return os.environ.get("CITELSP_OFFLINE", "").lower() not in ("", "0", "false", "no")
