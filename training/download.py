"""Download the data sets from their pinned commits: `python -m training.download DATA [SET ...]`.

training/sources/ has a file for each set. A line `@ REPOSITORY COMMIT FOLDER` says where the files
below it come from; every other line is the start of a file's SHA-256, and its path under that folder.
"""

import argparse
import hashlib
import http.client
import shutil
import sys
import tarfile
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from citelsp.errors import CitelspError

SOURCES = Path(__file__).with_name("sources")
HOST = "https://raw.githubusercontent.com"
DIGITS = 16
# Where each set goes in the data folder: an archive, or a folder for its files.
TARGETS = {
    "gold": "paper",
    "s2orc-9k": "paper/s2orc-9k.tar.xz",
    "arxiv-ml": "corpora/arxiv-ml.tar.xz",
    "arxiv-physics": "corpora/arxiv-physics.tar.xz",
    "elife": "corpora/elife.tar.xz",
    "langsci": "corpora/langsci.tar.xz",
    "plos": "corpora/plos.tar.xz",
    "more/arxiv-physics": "corpora/more/arxiv-physics.tar.xz",
    "more/langsci": "corpora/more/langsci.tar.xz",
    "more/plos": "corpora/more/plos.tar.xz",
    "manuscripts": "manuscripts",
}
MANUSCRIPT_INDEX = "SOURCES.tsv"
_WAITS = (15, 30, 60, 120, 300, 600)  # seconds, unless the host says how long
_LONGEST_WAIT = 3600


class RemoteFile(NamedTuple):
    address: str  # under the host
    path: str  # in the set
    checksum: str


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:DIGITS]


def read_sources(listing: Path) -> list[RemoteFile]:
    """A header may end in `-> FOLDER`, the folder of the set that its files go in."""
    files, origin, destination = [], "", ""
    for line in listing.read_text(encoding="utf-8").splitlines():
        first, rest = line.split(" ", 1)
        if first == "@":
            source, _, destination = rest.partition(" -> ")
            origin = "/".join(source.split(" ", 2))
        else:
            files.append(RemoteFile(f"{origin}/{rest}", f"{destination}/{rest}".lstrip("/"), first))
    return files


def _get(url: str, waits: Sequence[int] = _WAITS) -> bytes:
    """The host limits the rate of requests, and a set has thousands of files."""
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            return bytes(response.read())
    except urllib.error.HTTPError as error:
        if error.code not in {HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE} or not waits:
            raise
        asked = error.headers.get("Retry-After", "")
        error.close()
    seconds = min(int(asked), _LONGEST_WAIT) if asked.isdecimal() else waits[0]
    tqdm.write(f"The host asks for a pause; waiting {seconds} s.", sys.stderr)
    time.sleep(seconds)
    return _get(url, waits[1:])


def _fetch(file: RemoteFile, folder: Path, host: str) -> None:
    target = folder / file.path
    if target.is_file() and checksum(target.read_bytes()) == file.checksum:
        return
    url = f"{host.rstrip('/')}/{urllib.parse.quote(file.address)}"
    try:
        content = _get(url)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise CitelspError(f"Cannot download {url}: {error}. Run the command again to go on from here.") from error
    if (found := checksum(content)) != file.checksum:
        raise CitelspError(f"{url} has the checksum {found}, not {file.checksum}, so it was not kept.")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)


def _fetch_all(files: Sequence[RemoteFile], folder: Path, host: str, title: str) -> None:
    with ThreadPoolExecutor(4) as pool:
        for _ in tqdm(pool.map(lambda file: _fetch(file, folder, host), files), title, len(files), disable=None):
            pass


def _archive_holds(archive: Path, files: Sequence[RemoteFile]) -> bool:
    try:
        with tarfile.open(archive) as opened:
            found = {member.name: checksum(file.read()) for member in opened if (file := opened.extractfile(member))}
    except (OSError, EOFError, tarfile.TarError):
        return False
    return found == {file.path: file.checksum for file in files}


def download(files: Sequence[RemoteFile], target: Path, host: str = HOST) -> None:
    """Fetch what is missing or damaged. An archive appears only once it is whole."""
    if not target.name.endswith(".tar.xz"):
        _fetch_all(files, target, host, target.name)
    elif not _archive_holds(target, files):
        staging = target.with_name(f"{target.name}.partial")
        _fetch_all(files, staging, host, target.name)
        with tarfile.open(staging / target.name, "w:xz") as archive:
            for file in files:
                archive.add(staging / file.path, file.path)
        (staging / target.name).replace(target)
        shutil.rmtree(staging)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m training.download", description="Download and verify the data.")
    parser.add_argument("data", type=Path, help="the data folder to fill")
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--host", default=HOST, help="a mirror that serves HOST/OWNER/REPOSITORY/COMMIT/PATH")
    options = parser.parse_intermixed_args(arguments)
    if unknown := [name for name in options.sets if name not in TARGETS]:
        parser.error(f"no set is called {unknown[0]}; choose from {', '.join(TARGETS)}")
    try:
        for name in options.sets or TARGETS:
            target = options.data / TARGETS[name]
            download(read_sources(SOURCES / f"{name}.txt"), target, options.host)
            if name == "manuscripts" and not (target / MANUSCRIPT_INDEX).exists():
                shutil.copyfile(SOURCES / "manuscripts.tsv", target / MANUSCRIPT_INDEX)
            print(f"{name}: verified in {target}")
    except (CitelspError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
