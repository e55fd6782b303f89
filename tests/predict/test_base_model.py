"""First use, against a stand-in for the hub on this machine."""

import json
import os
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from citelsp.errors import CitelspError
from citelsp.predict.base_model import base_for
from citelsp.predict.choice import ModelChoice
from citelsp.predict.model_file import load_model

WEIGHTS_SIZE = 12_000_000
FETCH = """
import json, time
from citelsp.errors import CitelspError
from citelsp.predict.base_model import fetch_base_model
time.sleep = lambda seconds: None  # the hub's pauses between retries
reports = []
try:
    outcome = fetch_base_model("some/model", lambda *report: reports.append(report)).weights.stat().st_size
except CitelspError as error:
    outcome = str(error)
print(json.dumps([outcome, reports]))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        name = self.path.rsplit("/", 1)[-1]
        size = WEIGHTS_SIZE if name == "model.safetensors" else 2
        self.send_response(200)
        for header, value in {"X-Repo-Commit": "a" * 40, "ETag": name.encode().hex(), "Content-Length": size}.items():
            self.send_header(header, str(value))
        self.end_headers()
        return size

    def do_GET(self):
        size = self.do_HEAD()
        self.wfile.write(bytes(100 if self.server.drops and size > 2 else size))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.drops = 0, False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def fetch(hub, home):
    hub_settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(home), "NO_PROXY": "*"}
    environment = os.environ | hub_settings | {"HF_HOME": str(home), "HF_HUB_OFFLINE": "0", "HF_TOKEN": ""}
    done = subprocess.run([sys.executable, "-c", FETCH], env=environment, capture_output=True, text=True, check=True)
    return *json.loads(done.stdout), done.stderr


def test_the_first_use_shows_size_and_progress_and_later_ones_stay_offline(hub, tmp_path):
    size, reports, _ = fetch(hub, tmp_path)
    assert size == WEIGHTS_SIZE
    assert {message for message, _ in reports} == {"Downloading some/model (12 MB, once)"}
    assert (reports[0][1], reports[-1][1]) == (0, 1)
    hub.requests = 0
    assert fetch(hub, tmp_path)[:2] == (WEIGHTS_SIZE, [])
    assert hub.requests == 0


def test_an_interrupted_download_is_reported_and_succeeds_next_time(hub, tmp_path):
    hub.drops = True
    assert "did not finish" in fetch(hub, tmp_path)[0]
    hub.drops = False
    assert fetch(hub, tmp_path)[0] == WEIGHTS_SIZE


def test_without_network_or_model_the_one_message_says_what_to_do(hub, tmp_path):
    hub.shutdown()
    hub.server_close()
    message, _, other_output = fetch(hub, tmp_path)
    assert "is not on this machine, and there is no network" in message
    assert "Connect to the internet" in message
    assert other_output == ""


def test_a_base_model_with_other_weights_is_refused():
    info = load_model(ModelChoice().model_path)[0]
    assert base_for(info).weights.is_file()
    with pytest.raises(CitelspError, match="not the one that the model was trained on"):
        base_for(replace(info, base_hash="0" * 64))
