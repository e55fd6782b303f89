"""Between the client's URIs and paths. pygls cuts a file's name at `;`, and takes `localhost` for a network share."""

import os
import re
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from urllib.parse import unquote

# Not every client escapes `#` and `?` in a file's name, and none means a fragment or a query by them.
_FILE_URI = re.compile(r"file:(?://(?P<host>[^/]*))?(?P<path>/.*)", re.IGNORECASE)
_DRIVE = re.compile(r"/[A-Za-z]:")


def pure_path_of(uri: str, windows: bool) -> PurePath | None:
    """None for what is not a file, such as an unsaved buffer."""
    parts = _FILE_URI.fullmatch(uri)
    if parts is None:
        return None
    path = unquote(parts["path"], errors="surrogateescape")
    if parts["host"] not in (None, "", "localhost"):
        path = f"//{unquote(parts['host'])}{path}"
    elif windows and _DRIVE.match(path):
        path = path[1].upper() + path[2:]  # VS Code writes c%3A, and Neovim C:
    return PureWindowsPath(path) if windows else PurePosixPath(path)


def path_of(uri: str) -> Path | None:
    path = pure_path_of(uri, windows=os.name == "nt")
    return None if path is None else Path(os.path.normpath(path))
