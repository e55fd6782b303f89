"""Fetching a file of a public model from the hub, into the hub's own cache."""

import hashlib
import urllib.request
from logging import ERROR
from pathlib import Path

from huggingface_hub import constants, get_hf_file_metadata, get_session, hf_hub_download, hf_hub_url, logging
from huggingface_hub.utils import WeakFileLock, build_hf_headers, disable_progress_bars, httpx  # type: ignore[attr-defined]

from citelsp.errors import CitelspError
from citelsp.offline import is_offline
from citelsp.predict.results import Progress

_LARGE = 5_000_000  # bytes
_SHA256_DIGITS = 64


def download(name: str, file_name: str, revision: str | None, progress: Progress | None) -> Path:
    absent = f"the model {name} is not on this machine"
    if is_offline():
        raise CitelspError(f"{absent}, and CITELSP_OFFLINE forbids downloading it")
    remedy = "Connect to the internet and try again; after that one download citelsp works offline."
    through = " through the proxy that the environment names" * ("https" in urllib.request.getproxies())
    failure = f"{absent}, and there is no network connection to huggingface.co{through}. {remedy}"
    verbosity = logging.get_verbosity()
    logging.set_verbosity(ERROR)
    try:
        # The download itself would retry for half a minute before it admitted that there is no network.
        url = hf_hub_url(name, file_name, revision=revision)
        about = get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        failure = (
            f"the download of the model {name} did not finish: the connection broke or the disk is full. "
            "Try again, and it goes on from where it stopped."
        )
        if about.size and about.size > _LARGE and about.etag and _is_sha256(about.etag):
            _fetch_blob(name, url, about.etag, about.size, progress)
        with disable_progress_bars():
            return Path(str(hf_hub_download(name, file_name, revision=revision)))
    except httpx.ProxyError as error:
        remedy = "Check HTTPS_PROXY, or ask that the proxy allow it."
        raise CitelspError(f"{absent}, and the proxy refused to reach huggingface.co ({error}). {remedy}") from error
    except CitelspError:
        raise
    except Exception as error:
        if (response := getattr(error, "response", None)) is not None:
            refuser = "the proxy" if response.status_code == httpx.codes.PROXY_AUTHENTICATION_REQUIRED else "the hub"
            failure = f"{absent}, and {refuser} refused it (HTTP {response.status_code})"
        raise CitelspError(failure) from error
    finally:
        logging.set_verbosity(verbosity)


def _is_sha256(etag: str) -> bool:
    return len(etag) == _SHA256_DIGITS and etag.isalnum()


def _fetch_blob(name: str, url: str, sha256: str, size: int, progress: Progress | None) -> None:
    """The hub's client starts an interrupted download again from nothing. It does use a blob that it finds whole."""
    blob = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "blobs", sha256)
    part = blob.with_suffix(".part")
    blob.parent.mkdir(parents=True, exist_ok=True)
    with WeakFileLock(blob.with_suffix(".lock")):
        if blob.exists():
            return
        with part.open("a+b") as file:
            if file.tell() < size:
                headers = build_hf_headers() | {"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"}
                timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
                with get_session().stream("GET", url, headers=headers, timeout=timeout, follow_redirects=True) as reply:
                    reply.raise_for_status()
                    if reply.status_code != httpx.codes.PARTIAL_CONTENT:
                        file.truncate(file.seek(0))
                    for chunk in reply.iter_bytes(2**20):
                        file.write(chunk)
                        if progress:
                            progress(f"Downloading {name} ({size / 1e6:.0f} MB, once)", min(1.0, file.tell() / size))
            file.seek(0)
            is_sound = hashlib.file_digest(file, "sha256").hexdigest() == sha256
        if not is_sound:
            part.unlink()
            raise CitelspError(f"the download of the model {name} was damaged on its way; try again")
        part.replace(blob)
