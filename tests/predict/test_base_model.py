"""First use, against a stand-in for the hub on this machine."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from citelsp.errors import CitelspError
from citelsp.predict.base_model import GPT2, REVISIONS, base_for
from citelsp.predict.choice import ModelChoice
from citelsp.predict.model_file import load_model

WEIGHTS_SIZE = 12_000_000
WEIGHTS = b"weights of a" * (WEIGHTS_SIZE // 12)
FETCH = """
import json, time
from citelsp.errors import CitelspError
from citelsp.predict.base_model import fetch_base_model
time.sleep = lambda seconds: None  # the hub's pauses between retries
reports = []
try:
    outcome = fetch_base_model("openai-community/gpt2", lambda *report: reports.append(report)).weights.stat().st_size
except CitelspError as error:
    outcome = str(error)
print(json.dumps([outcome, reports]))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        content = WEIGHTS if self.path.endswith("model.safetensors") else self.path.encode()
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) * self.server.has_ranges
        self.send_response(206 if start else 200)
        etag = hashlib.sha256(content).hexdigest()
        for header, value in {
            "X-Repo-Commit": REVISIONS[GPT2],
            "ETag": etag,
            "Content-Length": len(content) - start,
        }.items():
            self.send_header(header, str(value))
        self.end_headers()
        return content[start:]

    def do_GET(self):
        content = self.do_HEAD()
        self.server.sent += len(content := self.server.spoil(content) if len(content) > 1000 else content)
        self.wfile.write(content)

    def do_CONNECT(self):
        self.send_error(403)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.sent, server.spoil, server.has_ranges = [], 0, bytes, True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def fetch(hub, home, **settings):
    hub_settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(home), "no_proxy": "*"}
    environment = os.environ | hub_settings | {"HF_HOME": str(home), "HF_HUB_OFFLINE": "0", "HF_TOKEN": ""} | settings
    done = subprocess.run([sys.executable, "-c", FETCH], env=environment, capture_output=True, text=True, check=True)
    return *json.loads(done.stdout), done.stderr


def test_the_first_use_shows_size_and_progress_and_later_ones_stay_offline(hub, tmp_path):
    size, reports, _ = fetch(hub, tmp_path)
    assert size == WEIGHTS_SIZE
    assert {message for message, _ in reports} == {"Downloading openai-community/gpt2 (12 MB, once)"}
    assert reports[0][1] < 0.1 < reports[-1][1] == 1
    assert all(f"/{REVISIONS[GPT2]}/" in path for path in hub.requests if "/resolve/" in path)
    hub.requests = []
    assert fetch(hub, tmp_path)[:2] == (WEIGHTS_SIZE, [])
    assert hub.requests == []


@pytest.mark.parametrize("has_ranges", [True, False])
def test_an_interrupted_download_goes_on_where_it_stopped_and_leaves_no_part(hub, tmp_path, has_ranges):
    hub.spoil, hub.has_ranges = lambda content: content[:9_000_000], has_ranges
    assert "did not finish" in fetch(hub, tmp_path)[0]
    hub.spoil, hub.sent = bytes, 0
    assert fetch(hub, tmp_path)[0] == WEIGHTS_SIZE
    assert (hub.sent < 4_000_000) == has_ranges
    assert not [*tmp_path.rglob("*.part"), *tmp_path.rglob("*.incomplete")]


def test_a_damaged_download_is_not_kept(hub, tmp_path):
    hub.spoil = bytes.upper
    assert "damaged" in fetch(hub, tmp_path)[0]
    hub.spoil = bytes
    assert fetch(hub, tmp_path)[0] == WEIGHTS_SIZE


def test_offline_nothing_is_asked_of_the_hub(hub, tmp_path):
    assert "CITELSP_OFFLINE" in fetch(hub, tmp_path, CITELSP_OFFLINE="1")[0]
    assert hub.requests == []


def test_a_proxys_refusal_is_named(hub, tmp_path):
    address = f"127.0.0.1:{hub.server_port}"
    settings = {"HF_ENDPOINT": f"https://{address}", "https_proxy": f"http://{address}", "no_proxy": "", "NO_PROXY": ""}
    assert "the proxy refused to reach huggingface.co (403" in fetch(hub, tmp_path, **settings)[0]


def test_without_network_or_model_the_one_message_says_what_to_do(hub, tmp_path):
    hub.shutdown()
    hub.server_close()
    message, _, other_output = fetch(hub, tmp_path)
    assert "is not on this machine, and there is no network" in message
    assert "Connect to the internet" in message
    assert other_output == ""


def test_a_base_model_with_other_weights_is_refused():
    info = load_model(ModelChoice("gm-s2orc").model_path)[0]
    assert base_for(info).weights.is_file()
    with pytest.raises(CitelspError, match="not the one that the model was trained on"):
        base_for(replace(info, base_hash="0" * 64))
