"""Between the client's URIs and paths. pygls cuts a file's name at `;`, and takes `localhost` for a network share."""

import os
import re
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from urllib.parse import unquote, urlsplit

_DRIVE = re.compile(r"/[A-Za-z]:")


def pure_path_of(uri: str, windows: bool) -> PurePath | None:
    """None for what is not a file, such as an unsaved buffer."""
    parts = urlsplit(uri, allow_fragments=False)
    if parts.scheme != "file":
        return None
    path = unquote(parts.path, errors="surrogateescape")
    if parts.netloc not in ("", "localhost"):
        path = f"//{unquote(parts.netloc)}{path}"
    elif windows and _DRIVE.match(path):
        path = path[1].upper() + path[2:]  # VS Code writes c%3A, and Neovim C:
    return PureWindowsPath(path) if windows else PurePosixPath(path)


def path_of(uri: str) -> Path | None:
    """The one name by which the project knows the file, however the editor came to it."""
    path = pure_path_of(uri, windows=os.name == "nt")
    return None if path is None else Path(os.path.realpath(path))
