import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from citelsp.errors import CitelspError
from citelsp.scoring.download import GOLD_SHA256, download_gold

CONTENT = b"Moss grows slowly [1].\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def url(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    (tmp_path / "served.txt").write_bytes(CONTENT)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/served.txt"
        server.shutdown()


def test_it_is_downloaded_once_and_again_when_damaged(tmp_path, url):
    path = download_gold(tmp_path / "cache", url, SHA256)
    assert path.read_bytes() == CONTENT
    assert download_gold(tmp_path / "cache", url + ".gone", SHA256) == path
    path.write_text("Moss")
    assert download_gold(tmp_path / "cache", url, SHA256).read_bytes() == CONTENT


def test_other_content_is_refused_and_not_kept(tmp_path, url):
    with pytest.raises(CitelspError, match="wrong checksum"):
        download_gold(tmp_path / "cache", url, "0" * 64)
    assert not (tmp_path / "cache").exists()


def test_a_failure_says_what_to_do(tmp_path, url):
    with pytest.raises(CitelspError, match=r"404.*--gold"):
        download_gold(tmp_path / "cache", url + ".gone", SHA256)


def test_the_checksum_is_that_of_the_gold_standard(shared_data):
    assert hashlib.sha256((shared_data / "paper/GS.txt").read_bytes()).hexdigest() == GOLD_SHA256
